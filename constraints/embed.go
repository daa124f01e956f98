// Package constraints holds the generated default Constraints and the Assign mutators.
package constraints

import "embed"

// FS holds the folders raygate, enforce, warn, audit-only and mutators.
//
//go:embed */*.yaml
var FS embed.FS
