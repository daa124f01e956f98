// Package redact makes messages safe to show: it keeps out what users write into variables and
// commands, which may be secret, and escapes what a terminal would obey.
package redact

import (
	"slices"
	"strconv"
	"strings"
)

// Hidden stands where such text was.
const Hidden = "***"

const (
	maxMessage = 2000
	// A shorter value, such as "true" or "1", is too common to tell from the words around it.
	minLiteral = 6
)

// fields hold free text, themselves or in all that lies below them.
var fields = []string{"value", "command", "args", "entrypoint", "runtimeEnvYAML", "serveConfigV2", "rayStartParams", "annotations"}

// IsField says whether a field of that name holds free text.
func IsField(name string) bool { return slices.Contains(fields, name) }

// In returns the free text in decoded JSON.
func In(value any) []string { return collect(value, false) }

func collect(value any, free bool) (literals []string) {
	switch typed := value.(type) {
	case string:
		if free {
			return []string{typed}
		}
	case []any:
		for _, item := range typed {
			literals = append(literals, collect(item, free)...)
		}
	case map[string]any:
		for field, item := range typed {
			literals = append(literals, collect(item, free || IsField(field))...)
		}
	}
	return literals
}

// Hider returns a function that blanks the literals, also where a message has them in quotes with escapes.
func Hider(literals []string) func(message string) string {
	// The longest first, in case one value starts with another.
	literals = slices.SortedFunc(slices.Values(literals), func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, literal := range literals {
		if quoted := strconv.Quote(literal); len(literal) >= minLiteral {
			pairs = append(pairs, literal, Hidden, quoted[1:len(quoted)-1], Hidden)
		}
	}
	return strings.NewReplacer(pairs...).Replace
}

// Clip cuts a long message at a space, so that no part of a value is left that a Hider would not know.
// It also cuts the one in which KubeRay goes on to quote runtimeEnvYAML, whole and in pieces.
func Clip(message string) string {
	const unparsable = "failed to unmarshal RuntimeEnvYAML"
	if before, _, found := strings.Cut(message, unparsable); found {
		message = before + unparsable
	}
	if len(message) <= maxMessage {
		return message
	}
	return message[:max(strings.LastIndex(message[:maxMessage], " "), 0)] + "..."
}
