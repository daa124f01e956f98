package stack

import (
	"regexp"
	"slices"
	"strings"
)

// codesOfTheFive never grows: new checks go into RayGate alone.
var codesOfTheFive = strings.Fields(`image-invalid image-not-found registry-blocked pull-unauthorized secret-not-inherited platform-mismatch
	pull-unverified short-name-ambiguous secret-undecodable secret-not-mountable codeflare-restart-loop account-missing secret-missing
	secret-ignored imagestream-unresolved imagestream-tag-missing imagestream-import-failed imagestream-pull-forbidden finalizer-forbidden
	operator-not-found version-skew provider-unavailable workload-too-large answer-missing repair-undone`)

var offerToIgnore = regexp.MustCompile(`, or annotate the \w+ with raygate\.io/ignore: [a-z-]+`)

// AsTheFiveSayIt returns a message of RayGate's as the templates of one topic give it, or "" if they lack its rule.
func AsTheFiveSayIt(code, message string) string {
	if !slices.Contains(codesOfTheFive, code) || strings.Contains(message, "Unless the image is public") {
		return ""
	}
	return offerToIgnore.ReplaceAllString(message, "")
}
