package redact

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Printable escapes control and formatting characters, so that text from a manifest or a
// registry cannot send commands to a terminal, start a new line or reorder what is shown.
// It also breaks up what a CI runner would take for a command to itself.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case unicode.IsControl(r), unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	escapeFirst := func(command string) string {
		blanks := len(command) - len(strings.TrimLeftFunc(command, unicode.IsSpace))
		return fmt.Sprintf(`%s\u%04x%s`, command[:blanks], command[blanks], command[blanks+1:])
	}
	return runnerCommand.ReplaceAllStringFunc(out.String(), escapeFirst)
}

// runnerCommand starts a workflow command of GitHub's or a logging command of Azure's.
var runnerCommand = regexp.MustCompile(`^[\s\p{Zs}]*::|##(vso)?\[`)
