package yamledit

import (
	"strings"
	"unicode/utf8"

	"github.com/raygate/raygate/provider/internal/yamltree"
)

const blanks = " \t\r\n"

// source is a document's text. It finds what the parser does not tell: where nodes end.
type source string

func (s source) lineStart(at int) int { return yamltree.LineStart(string(s), at) }
func (s source) lineEnd(at int) int   { return yamltree.LineEnd(string(s), at) }
func (s source) nextLine(at int) int  { return yamltree.NextLine(string(s), at) }
func (s source) column(at int) int    { return at - s.lineStart(at) }

func (s source) is(at int, anyOf string) bool {
	return at < len(s) && strings.IndexByte(anyOf, s[at]) >= 0
}

// indentation is the blank space that the line starts with.
func (s source) indentation(at int) string {
	line := string(s[s.lineStart(at):s.lineEnd(at)])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// skip passes comments and any of the given characters.
func (s source) skip(at int, anyOf string) int {
	for {
		switch {
		case s.is(at, anyOf):
			at++
		case s.is(at, "#"):
			at = s.lineEnd(at)
		default:
			return at
		}
	}
}

// afterProperties passes the node's anchor and tag.
func (s source) afterProperties(node *yamltree.Node) int {
	at := node.Offset
	for next := at; s.is(next, "&!"); next = s.skip(at, blanks) {
		for at = next; at < len(s) && !s.is(at, blanks+",]}"); {
			at++
		}
	}
	return at
}

// start is where the node's value starts: its quote, bracket, dash or first character.
func (s source) start(node *yamltree.Node) int {
	if s.isEmpty(node) {
		return s.afterProperties(node)
	}
	return s.skip(s.afterProperties(node), blanks)
}

// isEmpty is true of a null that is written as nothing.
func (s source) isEmpty(node *yamltree.Node) bool {
	return node.Kind == yamltree.Scalar && node.Text == "" && node.Value() == nil
}

// isBracketed is false for a block collection, and for the lone pair in [name: x].
func (s source) isBracketed(node *yamltree.Node) bool {
	return node.Flow && s.is(s.start(node), "[{")
}

// end is the offset just past the node's last character.
func (s source) end(node *yamltree.Node) int {
	at := s.start(node)
	switch {
	case node.Kind == yamltree.Alias:
		return at + len("*") + len(node.Text)
	case s.isBracketed(node) && len(node.Content) == 0:
		return s.skip(at+1, blanks) + 1
	case s.isBracketed(node):
		return s.skip(s.end(last(node)), blanks+",:") + 1
	case node.Kind != yamltree.Scalar:
		return s.end(last(node))
	case s.isEmpty(node):
		return at
	case s.is(at, `"'`):
		return yamltree.QuoteEnd(string(s), at)
	case s.is(at, "|>"):
		return s.blockScalarEnd(at, node.Text)
	}
	return s.consume(at, node.Text)
}

func (s source) blockScalarEnd(header int, text string) int {
	end := s.consume(s.lineEnd(header), text)
	indicators := strings.Fields(string(s[header:s.lineEnd(header)]))[0]
	end = s.lineEnd(end)
	// With "+", the blank lines that follow are part of the value.
	for next := s.nextLine(end); strings.Contains(indicators, "+") && next < len(s); next = s.nextLine(end) {
		if strings.TrimSpace(string(s[next:s.lineEnd(next)])) != "" {
			break
		}
		end = s.lineEnd(next)
	}
	return end
}

// consume passes an unquoted scalar, whose source differs from its text only in blanks.
func (s source) consume(at int, text string) int {
	for _, r := range text {
		if strings.ContainsRune(blanks, r) {
			continue
		}
		for s.is(at, blanks) {
			at++
		}
		_, size := utf8.DecodeRuneInString(string(s[at:]))
		at += size
	}
	return at
}

// blockEnd is the end of a block collection's last line. Comments below it that are
// indented further than column belong to its last entry.
func (s source) blockEnd(node *yamltree.Node, column int) int {
	end := s.lineEnd(s.end(node))
	for next := s.nextLine(end); next < len(s); next = s.nextLine(end) {
		indent := len(s.indentation(next))
		if indent <= column || !s.is(next+indent, "#") {
			break
		}
		end = s.lineEnd(next)
	}
	return end
}

// blockColumn is the column of a block collection's keys or dashes.
func (s source) blockColumn(node *yamltree.Node) int {
	if node.Kind == yamltree.Mapping {
		return s.column(node.Content[0].Offset)
	}
	return s.column(s.start(node))
}

func last(node *yamltree.Node) *yamltree.Node { return node.Content[len(node.Content)-1] }
