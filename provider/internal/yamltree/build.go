package yamltree

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// MaxAliasBytes is how much a document's aliases may add to it, counting each value
// as its text and nodeWeight more. etcd stores no object above 1.5 MiB.
const MaxAliasBytes = 16 << 20

const nodeWeight = 16

// builder turns the parser's nodes into Nodes, in the order they are written.
type builder struct {
	document *Document
	cursor   cursor
	anchors  map[*yaml.Node]*anchored
	// size is the weight of all that was built, with aliases expanded; added is the aliases' part.
	size, added int
}

type anchored struct {
	node *Node
	size int
}

func build(text string, root *yaml.Node) (*Document, error) {
	b := builder{
		document: &Document{},
		cursor:   cursor{text: text, line: 2, column: 1},
		anchors:  map[*yaml.Node]*anchored{},
	}
	var err error
	if b.document.Root, err = b.node(root, false); err != nil {
		return nil, err
	}
	return b.document, nil
}

func (b *builder) node(parsed *yaml.Node, flow bool) (*Node, error) {
	node := &Node{Offset: b.cursor.seek(parsed.Line, parsed.Column), Text: parsed.Value}
	before := b.size
	b.size += nodeWeight + len(parsed.Value)
	switch parsed.Kind {
	case yaml.AliasNode:
		return node, b.alias(node, b.anchors[parsed.Alias])
	case yaml.ScalarNode:
		b.scalar(node, parsed)
	default:
		node.Kind, node.Flow = Sequence, flow || parsed.Style&yaml.FlowStyle != 0
		node.Content = make([]*Node, len(parsed.Content))
		for i, child := range parsed.Content {
			var err error
			if node.Content[i], err = b.node(child, node.Flow); err != nil {
				return nil, err
			}
		}
		if parsed.Kind == yaml.MappingNode {
			node.Kind = Mapping
			b.checkKeys(node)
		}
	}
	if parsed.Anchor != "" {
		b.anchors[parsed] = &anchored{node: node, size: b.size - before}
	}
	return node, nil
}

func (b *builder) alias(node *Node, target *anchored) error {
	if target == nil {
		return &Error{Offset: node.Offset, Cause: "an alias is inside the anchor that it names"}
	}
	node.Kind, node.Target = Alias, target.node
	b.document.Aliases = true
	b.size += target.size
	if b.added += target.size; b.added > MaxAliasBytes {
		return &Error{Offset: node.Offset, Cause: fmt.Sprintf("aliases expand the document by more than the limit of %d MiB", MaxAliasBytes>>20)}
	}
	return nil
}

func (b *builder) refuse(node *Node, cause string) {
	if b.document.Unsendable == nil {
		b.document.Unsendable = &Error{Offset: node.Offset, Cause: cause}
	}
}

func (b *builder) checkKeys(mapping *Node) {
	for i := 0; i < len(mapping.Content); i += 2 {
		switch key := mapping.Content[i]; {
		case key.merge:
			for _, source := range mergeSources(mapping.Content[i+1]) {
				if source.Resolve().Kind != Mapping {
					b.refuse(key, "<< can only merge mappings")
				}
			}
		case key.Resolve().Kind != Scalar:
			b.refuse(key, "a key is not text. "+renderFirst)
		case key.Resolve().scalar == nil:
			b.refuse(key, "a key is empty or null. Quote it")
		}
	}
}

// scalar gives a node the value it has in YAML 1.1, which Kubernetes reads.
func (b *builder) scalar(node *Node, parsed *yaml.Node) {
	node.scalar = parsed.Value
	switch parsed.Tag {
	case "!!merge":
		node.merge = true
	case "!!null":
		node.scalar = nil
	case "!!str", "!!bool":
		if parsed.Tag == "!!str" && parsed.Style != 0 {
			return
		}
		switch parsed.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
			node.scalar = true
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
			node.scalar = false
		}
	case "!!int", "!!float", "!!binary":
		if parsed.Decode(&node.scalar) != nil {
			b.refuse(node, "the value is not what its tag says")
		}
		switch value := node.scalar.(type) {
		case int:
			node.scalar = int64(value)
		case uint64:
			node.scalar = float64(value)
		case float64:
			if node.scalar = number(value); math.IsInf(value, 0) || math.IsNaN(value) {
				b.refuse(node, "JSON has no infinity or NaN. Quote the value")
			}
		}
	}
}

// number is what a float becomes on its way through JSON, where 2.0 is 2.
func number(value float64) any {
	if value == math.Trunc(value) && math.Abs(value) < 1<<63 {
		return int64(value)
	}
	return value
}

// cursor turns the parser's lines and columns, met in rising order, into offsets.
type cursor struct {
	text                 string
	offset, line, column int
}

func (c *cursor) seek(line, column int) int {
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		switch r {
		case '\r', '\n', '\u0085', '\u2028', '\u2029':
			if r == '\r' && strings.HasPrefix(c.text[c.offset:], "\n") {
				c.offset++
			}
			c.line, c.column = c.line+1, 1
		}
	}
	return c.offset
}
