// Package templates holds the generated ConstraintTemplates.
package templates

import "embed"

// FS holds the rendering that calls the provider, one file for each template.
//
//go:embed *.yaml
var FS embed.FS
