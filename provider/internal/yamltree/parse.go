package yamltree

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Document is one parsed Span.
type Document struct {
	Root *Node
	JSON bool
	// Aliases says whether any are used.
	Aliases bool
	// Unsendable is set on valid YAML that JSON cannot express, such as a key that
	// is a list. That is a fault only in a document meant for Kubernetes.
	Unsendable *Error
}

// Error is a fault in a document. It never quotes the document, which may be a Secret.
type Error struct {
	Offset int
	Cause  string
}

func (e *Error) Error() string { return e.Cause }

// Parse reads the text of one Span. Its error is an *Error.
func Parse(text string) (*Document, error) {
	if looksLikeJSON(text) && json.Valid([]byte(text)) {
		return parseJSON(text)
	}
	root, err := parseYAML(text)
	if err != nil {
		return nil, locate(text, err)
	}
	return build(text, root)
}

// parseYAML puts a line break first, without which the parser's errors leave out
// the line of anything that starts on the first.
func parseYAML(text string) (*yaml.Node, error) {
	if !utf8.ValidString(text) {
		text = string([]rune(text)) // As kubectl does: one U+FFFD for each stray byte.
	}
	decoder := yaml.NewDecoder(strings.NewReader("\n" + text))
	var document yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(new(yaml.Node)); err == nil {
		return nil, errors.New("a second document starts without a line of ---")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return document.Content[0], nil
}

// locate finds the first line by which the document fails in the same way. The
// parser's own line number is that of the enclosing block, or is missing.
func locate(text string, err error) *Error {
	var syntax *json.SyntaxError
	if looksLikeJSON(text) && strings.HasPrefix(strings.TrimSpace(strings.TrimSpace(text)[1:]), `"`) &&
		errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		cause := regexp.MustCompile(`character '.*'`).ReplaceAllString(syntax.Error(), "character")
		return &Error{Offset: max(int(syntax.Offset)-1, 0), Cause: "not valid JSON: " + cause}
	}
	var starts []int
	for at := 0; at < len(text); at = NextLine(text, at) {
		starts = append(starts, at)
	}
	line := sort.Search(len(starts)-1, func(i int) bool {
		_, early := parseYAML(text[:starts[i+1]])
		return early != nil && early.Error() == err.Error()
	})
	written := text[starts[line]:LineEnd(text, starts[line])]
	content := strings.TrimLeft(written, " \t")
	indent := written[:len(written)-len(content)]

	cause := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(err.Error(), "")
	switch {
	case strings.HasPrefix(cause, "unknown anchor"):
		cause = "an alias names no anchor above it in this document. Quote a value that starts with *"
	case strings.Contains(indent, "\t"):
		cause = "the line is indented with a tab. Use spaces"
	case strings.Contains(written, "{{"):
		cause += ". " + renderFirst
	case strings.HasPrefix(content, "<<<<<<<"), strings.HasPrefix(content, "======="):
		cause = "the file has an unresolved merge conflict"
	case strings.HasPrefix(content, "```"):
		cause = "the line is a Markdown fence. Remove it"
	case strings.HasPrefix(strings.TrimSpace(text), "//"):
		cause = "a comment starts with #, not //"
	case strings.ContainsRune(text[starts[max(line-1, 0)]:LineEnd(text, starts[line])], '\u00a0'):
		cause = "this line or the one above has a no-break space. Use ordinary spaces"
	case strings.Contains(cause, "expected key"), strings.Contains(cause, "'-' indicator"):
		cause += ". Check the indentation"
	case strings.Contains(cause, "mapping values are not allowed"):
		cause += `. Check the indentation, and quote a value that holds ": "`
	case strings.Contains(cause, "end of stream"):
		cause = "a quote is never closed"
	}
	return &Error{Offset: starts[line] + len(indent), Cause: "not valid YAML: " + cause}
}

const renderFirst = "If this is a template, render it first, as in: helm template . | raygate check -"
