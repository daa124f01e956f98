package manifest

import (
	"regexp"
	"strings"

	"github.com/raygate/raygate/provider/internal/redact"
)

var (
	// braced is a variable that nobody writes by chance. What follows its name is a default or a filter.
	braced    = regexp.MustCompile(`(?s)^(\$\{+ *[\w.]*|\{\{-? *[\w.]*).*?( *\}+)$`)
	endOfWord = regexp.MustCompile(`\w$`)
)

// quotePlaceholder is as much as may be shown of a placeholder in a field's text. A password can have what looks like one.
func quotePlaceholder(name, field, text string) string {
	before, _, visible := strings.Cut(redact.Name(text), name)
	switch {
	case visible && redact.IsPublic(field[strings.LastIndex(field, ".")+1:]):
		return name
	case braced.MatchString(name):
		return braced.ReplaceAllString(name, "$1$2")
	case visible && !endOfWord.MatchString(before):
		return name
	}
	return redact.Hidden
}
