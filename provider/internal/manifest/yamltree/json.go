package yamltree

import (
	"encoding/json"
	"strings"
)

// jsonReader walks text that is known to be valid JSON. The YAML parser cannot be used,
// because it refuses some valid JSON: surrogate pairs and long keys.
type jsonReader struct {
	text     string
	at       int
	document *Document
}

func parseJSON(text string) (*Document, error) {
	reader := jsonReader{text: text, document: &Document{JSON: true}}
	reader.document.Root = reader.node()
	return reader.document, nil
}

// peek skips to the next value or closing bracket.
func (r *jsonReader) peek() byte {
	for strings.IndexByte(" \t\r\n,:", r.text[r.at]) >= 0 {
		r.at++
	}
	return r.text[r.at]
}

func (r *jsonReader) node() *Node {
	first := r.peek()
	node := &Node{Offset: r.at}
	switch first {
	case '{', '[':
		node.Kind, node.Flow = Sequence, true
		if first == '{' {
			node.Kind = Mapping
		}
		for r.at++; r.peek() != '}' && r.peek() != ']'; {
			node.Content = append(node.Content, r.node())
		}
		r.at++
		return node
	case '"':
		r.at = QuoteEnd(r.text, r.at)
	default:
		r.at += strings.IndexAny(r.text[r.at:], " \t\r\n,]}")
	}
	node.Text = r.text[node.Offset:r.at]
	var whole int64
	if first != '"' && first != 'n' && json.Unmarshal([]byte(node.Text), &whole) == nil {
		node.scalar = whole
	} else if json.Unmarshal([]byte(node.Text), &node.scalar) != nil {
		r.document.JSONError = &Error{Offset: node.Offset, Cause: "the number is out of range"}
	}
	switch value := node.scalar.(type) {
	case string:
		node.Text = value
	case float64:
		node.scalar = number(value)
	}
	return node
}

// QuoteEnd is the offset just past the quoted scalar that starts at offset at.
func QuoteEnd(text string, at int) int {
	quote := text[at]
	for at++; at < len(text); at++ {
		switch {
		case quote == '"' && text[at] == '\\', quote == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == quote:
			return at + 1
		}
	}
	return len(text)
}
