package yamltree

import "strconv"

// Kind is what a Node is.
type Kind uint8

// The kinds of Node.
const (
	Scalar Kind = iota
	Mapping
	Sequence
	Alias
)

// Node is a scalar, collection or alias, with its place in the text.
type Node struct {
	Kind Kind
	// Flow is set on a collection in, or inside, brackets or braces.
	Flow bool
	// merge marks the key "<<".
	merge bool
	// Offset is where the node starts in its document, anchor and tag included.
	Offset int
	// Text is a scalar's text without quotes, or an alias's name.
	Text string
	// Content is a sequence's items, or a mapping's keys and values in turn.
	Content []*Node
	// Target is what an alias stands for.
	Target *Node

	scalar any
}

// Resolve follows an alias.
func (n *Node) Resolve() *Node {
	if n.Kind == Alias {
		return n.Target
	}
	return n
}

// Entry is one field of a mapping.
type Entry struct {
	Name       string
	Key, Value *Node
	// Merged says that the entry comes through a "<<" key.
	Merged bool
}

// Entries lists a mapping's fields in the order kubectl sets them, so the last of a
// name wins. Unlike in the YAML specification, a merge overrides the keys above it.
func (n *Node) Entries() []Entry {
	n = n.Resolve()
	if n.Kind != Mapping {
		return nil
	}
	entries := make([]Entry, 0, len(n.Content)/2)
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if !key.merge {
			entries = append(entries, Entry{Name: keyName(key.Resolve()), Key: key, Value: value})
			continue
		}
		sources := mergeSources(value)
		for j := len(sources) - 1; j >= 0; j-- {
			for _, entry := range sources[j].Entries() {
				entry.Merged = true
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func mergeSources(value *Node) []*Node {
	if value.Kind == Sequence {
		return value.Content
	}
	return []*Node{value}
}

func keyName(key *Node) string {
	switch value := key.scalar.(type) {
	case bool:
		return strconv.FormatBool(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return strconv.FormatFloat(value, 'g', -1, 32)
	}
	return key.Text
}

// Field finds the entry that gives a mapping's field its value.
func (n *Node) Field(name string) (Entry, bool) {
	entries := n.Entries()
	for i := len(entries) - 1; i >= 0; i-- {
		if entries[i].Name == name {
			return entries[i], true
		}
	}
	return Entry{}, false
}

// String is the value of a mapping's field if that is a string, else empty.
func (n *Node) String(name string) string {
	entry, ok := n.Field(name)
	if !ok {
		return ""
	}
	text, _ := entry.Value.Resolve().scalar.(string)
	return text
}

// Value builds what kubectl would send, in the types of an unstructured object.
func (n *Node) Value() any {
	n = n.Resolve()
	switch n.Kind {
	case Mapping:
		fields := make(map[string]any, len(n.Content)/2)
		for _, entry := range n.Entries() {
			fields[entry.Name] = entry.Value.Value()
		}
		return fields
	case Sequence:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = item.Value()
		}
		return items
	default:
		return n.scalar
	}
}

// Set gives a scalar another value. Its text stays.
func (n *Node) Set(value any) { n.scalar = value }

// Walk visits n and the nodes inside it, in order. It does not follow aliases.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Content {
		child.Walk(visit)
	}
}
