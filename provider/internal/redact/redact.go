// Package redact makes messages safe to show: it keeps out what users write into variables, commands and URLs,
// which may be secret, and escapes what a terminal would obey.
package redact

import (
	"regexp"
	"slices"
	"strings"
)

// Hidden stands where such text was.
const Hidden = "***"

const maxMessage = 2000

// fields hold free text, themselves or in all that lies below them.
var fields = []string{
	"value", "command", "args", "entrypoint", "runtimeEnvYAML", "serveConfigV2", "rayStartParams", "annotations",
	"data", "stringData", "binaryData", "options", "volumeAttributes",
}

// IsField says whether a field of that name holds free text.
func IsField(name string) bool { return slices.Contains(fields, name) }

var publicField = regexp.MustCompile(`^(kind|name|namespace|image|reference|serviceAccount|protocol|cpu|memory|replicas|numOfHosts|` +
	`\w+(Name|Policy|Version|Mode|Replicas|Port|Seconds|Limit)|ttlSecondsAfterFinished|mountPath|[\w.]+/gpu)$`)

// IsPublic says whether a field of that name, outside free text, holds a name or a setting and so may be shown.
func IsPublic(name string) bool { return publicField.MatchString(name) }

// Clip makes a message from the cluster fit to repeat. It hides the secrets in URLs and options, and cuts a long message at a space.
// It also cuts the one in which KubeRay goes on to quote runtimeEnvYAML, whole and in pieces.
func Clip(message string) string {
	const unparsable = "failed to unmarshal RuntimeEnvYAML"
	if before, _, found := strings.Cut(message, unparsable); found {
		message = before + unparsable
	}
	message = secretOption.ReplaceAllString(URLs(message), "${1}"+Hidden)
	if len(message) <= maxMessage {
		return message
	}
	return message[:max(strings.LastIndex(message[:maxMessage], " "), 0)] + "..."
}

// secretOption finds what a storage driver fills in from a Secret, which no workload's spec reveals.
var secretOption = regexp.MustCompile(`(?i)((?:passw(?:or)?d|secret|token|key)=)[^\s"',]+`)
