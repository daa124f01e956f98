// Package templates holds the generated ConstraintTemplate.
package templates

import _ "embed"

// RayGate is the rendering that calls the provider, in YAML.
//
//go:embed raygate.yaml
var RayGate string
