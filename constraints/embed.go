// Package constraints holds the generated constraints and the Assign mutators.
package constraints

import _ "embed"

// Enforce is the pair of constraints that denies errors and shows warnings, in YAML.
//
//go:embed raygate/enforce.yaml
var Enforce string
