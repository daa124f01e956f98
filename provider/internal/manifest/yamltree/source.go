package yamltree

import (
	"strings"
	"unicode/utf8"
)

// Blanks are the white space that separates tokens.
const Blanks = " \t\r\n"

// Source is a document's text. Its methods find where nodes end, which the parser does not report.
type Source string

// Column counts the bytes before offset at on its line.
func (s Source) Column(at int) int { return at - LineStart(s, at) }

// Is reports whether the byte at offset at is one of those given.
func (s Source) Is(at int, anyOf string) bool {
	return at < len(s) && strings.IndexByte(anyOf, s[at]) >= 0
}

// Indentation is the blank space that the line starts with.
func (s Source) Indentation(at int) string {
	line := string(s[LineStart(s, at):LineEnd(s, at)])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Skip returns the first offset from at that is neither in a comment nor one of the given characters.
func (s Source) Skip(at int, anyOf string) int {
	for {
		switch {
		case s.Is(at, anyOf):
			at++
		case s.Is(at, "#"):
			at = LineEnd(s, at)
		default:
			return at
		}
	}
}

// AfterProperties is the offset just past the node's anchor and tag.
func (s Source) AfterProperties(node *Node) int {
	at := node.Offset
	for next := at; s.Is(next, "&!"); next = s.Skip(at, Blanks) {
		for at = next; at < len(s) && !s.Is(at, Blanks+",]}"); {
			at++
		}
	}
	return at
}

// Start is where the node's value starts: its quote, bracket, dash or first character.
func (s Source) Start(node *Node) int {
	if s.IsEmpty(node) {
		return s.AfterProperties(node)
	}
	return s.Skip(s.AfterProperties(node), Blanks)
}

// IsEmpty reports whether the node is a value that was left out, as in "key:".
func (s Source) IsEmpty(node *Node) bool {
	return node.Kind == Scalar && node.Text == "" && node.Value() == nil
}

// IsBracketed is false for a block collection, and for the lone pair in [name: x].
func (s Source) IsBracketed(node *Node) bool {
	return node.Flow && s.Is(s.Start(node), "[{")
}

// End is the offset just past the node's last character.
func (s Source) End(node *Node) int {
	at := s.Start(node)
	switch {
	case node.Kind == Alias:
		return at + len("*") + len(node.Text)
	case s.IsBracketed(node) && len(node.Content) == 0:
		return s.Skip(at+1, Blanks) + 1
	case s.IsBracketed(node):
		return s.Skip(s.End(node.Last()), Blanks+",:") + 1
	case node.Kind != Scalar:
		return s.End(node.Last())
	case s.IsEmpty(node):
		return at
	case s.Is(at, `"'`):
		return QuoteEnd(string(s), at)
	case s.Is(at, "|>"):
		return s.blockScalarEnd(at, node.Text)
	}
	return s.unquotedEnd(at, node.Text)
}

func (s Source) blockScalarEnd(header int, text string) int {
	end := s.unquotedEnd(LineEnd(s, header), text)
	indicators := strings.Fields(string(s[header:LineEnd(s, header)]))[0]
	end = LineEnd(s, end)
	// With "+", the blank lines that follow are part of the value.
	for next := NextLine(s, end); strings.Contains(indicators, "+") && next < len(s); next = NextLine(s, end) {
		if strings.TrimSpace(string(s[next:LineEnd(s, next)])) != "" {
			break
		}
		end = LineEnd(s, next)
	}
	return end
}

// unquotedEnd is the offset just past an unquoted scalar. It matches the scalar's text against the
// source, which differs only in white space.
func (s Source) unquotedEnd(at int, text string) int {
	for _, r := range text {
		if strings.ContainsRune(Blanks, r) {
			continue
		}
		for s.Is(at, Blanks) {
			at++
		}
		_, size := utf8.DecodeRuneInString(string(s[at:]))
		at += size
	}
	return at
}

// BlockEnd is the end of a block collection's last line. Comments below it that are
// indented further than column belong to its last entry.
func (s Source) BlockEnd(node *Node, column int) int {
	end := LineEnd(s, s.End(node))
	for next := NextLine(s, end); next < len(s); next = NextLine(s, end) {
		indent := len(s.Indentation(next))
		if indent <= column || !s.Is(next+indent, "#") {
			break
		}
		end = LineEnd(s, next)
	}
	return end
}

// BlockColumn is the column of a block collection's keys or dashes.
func (s Source) BlockColumn(node *Node) int {
	if node.Kind == Mapping {
		return s.Column(node.Content[0].Offset)
	}
	return s.Column(s.Start(node))
}

// Last is a collection's last item or value.
func (n *Node) Last() *Node { return n.Content[len(n.Content)-1] }
