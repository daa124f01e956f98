# METADATA
# description: Keeps secrets out of messages and answers files, by the same patterns as package redact in Go.
package lib.redact

# Hides what no valid name has, and may be secret: a login, and what follows a space, "?" or "=".
name(text) := regex.replace(regex.replace(text, _login, "${1}***@${2}${3}"), _tail, "${1}***")

_login := `(?s)^(\s*\w+://)?(?:.*@([^@]*/)|[^/]*:.*@([^:@]*(?::\d{1,5})?$))`

_tail := `(?s)^(\s*(?:\{\{[\s\w.-]*\}\}|[^\s?={]|\{+[^\s?={])+[\s?=]+)\S.*`
