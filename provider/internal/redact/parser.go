package redact

import (
	"errors"
	"regexp"
)

var (
	// ownWords is a parser's message up to where it begins to quote: at a quotation mark, or where it prints a Go value.
	// It may name a file, a field, a mark of the syntax or a Go type on the way.
	ownWords = regexp.MustCompile(`^(?:file "[^"\n]*"|(?:key|field|name) "[\w.\[\]/-]+"|'[^\w\s]'|\[(?:string)?\]|[^"'{\[` + "`" + `])*`)
	// Two messages quote a number with no mark.
	bareValue = regexp.MustCompile(`(?s)(, value: |unmarshal number )\d+`)
)

// ParserError is a YAML or JSON library's error without the text that it quotes. It keeps the line and the cause.
func ParserError(err error) error {
	message := bareValue.ReplaceAllString(err.Error(), "${1}"+Hidden)
	if kept := ownWords.FindString(message); kept != message {
		message = kept + Hidden
	}
	return errors.New(message)
}
