// Package reference holds the pages that raygate quotes in its reports.
package reference

import _ "embed"

// Findings is findings.md, which has a section for each code.
//
//go:embed findings.md
var Findings string
