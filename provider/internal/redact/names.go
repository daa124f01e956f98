package redact

import (
	"regexp"
	"strings"
)

// policies/lib/text/redact.rego has these two patterns too, since gator must arrive at the same names in an answers file.
var (
	nameLogin = regexp.MustCompile(`(?s)^(\s*\w+://)?(?:.*@([^@]*/)|[^/]*:.*@([^:@]*(?::\d{1,5})?$))`)
	nameTail  = regexp.MustCompile(`(?s)^(\s*(?:\{\{[\s\w.-]*\}\}|[^\s?={]|\{+[^\s?={])+[\s?=]+)\S.*`)
)

// Name hides what no valid name of an image or an object has, and may be secret: a login, and what follows a space, "?" or "=".
func Name(text string) string {
	return nameTail.ReplaceAllString(nameLogin.ReplaceAllString(text, "${1}"+Hidden+"@${2}${3}"), "${1}"+Hidden)
}

var keyTail = regexp.MustCompile(`(?s)([^\pL\pN_./-]).+`)

// Key hides the value that has run into a mapping's key, as in "password:x" with no space.
func Key(text string) string { return keyTail.ReplaceAllString(text, "${1}"+Hidden) }

var (
	word   = regexp.MustCompile(`[^\s"]+`)
	scheme = regexp.MustCompile(`^[^:@]*\w\w:/+`)
	// A colon before a backslash is that of a Windows drive.
	hasPassword = regexp.MustCompile(`:($|[^\\])`)
	query       = regexp.MustCompile(`(/[^?]*\?)\S*[^\s:;,.')\]]`)
)

// URLs hides the login and the query of each URL and image name in a message.
func URLs(message string) string {
	return word.ReplaceAllStringFunc(message, func(text string) string {
		return query.ReplaceAllString(withoutLogin(text), "${1}"+Hidden)
	})
}

// withoutLogin takes the last "@" that starts no digest, since a password may have "@" and "/" in it.
func withoutLogin(text string) string {
	at := strings.LastIndex(text, "@")
	if at >= 0 && strings.HasPrefix(text[at:], "@sha") && !strings.Contains(text[at:], "/") {
		at = strings.LastIndex(text[:at], "@")
	}
	if at < 0 {
		return text
	}
	start := scheme.FindString(text[:at])
	first, _, hasPath := strings.Cut(text[len(start):at], "/")
	if hasPassword.MatchString(first) || start != "" && !hasPath {
		return start + Hidden + text[at:]
	}
	return text
}
