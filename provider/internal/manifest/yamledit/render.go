package yamledit

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// A value to be written is a mapping, a []any, an alias or a scalar.
type (
	mapping []pair
	pair    struct{ key, value any }
	key     string
	alias   string
	merge   struct{}
)

// ordered turns each map in value into a mapping with name first, then image, then the other keys sorted.
func ordered(value any) any {
	switch value := value.(type) {
	case map[string]any:
		pairs := mapping{}
		for _, name := range keyOrder(value) {
			pairs = append(pairs, pair{key(name), ordered(value[name])})
		}
		return pairs
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = ordered(item)
		}
		return items
	}
	return value
}

func keyOrder(fields map[string]any) []string {
	rank := func(name string) int { return -slices.Index([]string{"image", "name"}, name) }
	return slices.SortedFunc(maps.Keys(fields), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) })
}

func isCollection(value any) bool {
	pairs, _ := value.(mapping)
	items, _ := value.([]any)
	return len(pairs)+len(items) > 0
}

// style is how a document is written.
type style struct {
	newline string
	// step is how far a mapping is indented under its key, dash how far a list is, and
	// item how far an item is from its dash.
	step, dash, item int
	json             bool
	// compact JSON has no space after commas and colons.
	compact bool
	// jsonIndent is one level of indentation, and is empty for JSON on one line.
	jsonIndent string
	// quote is the character around strings, or 0 to quote only where needed.
	quote byte
	// flowItems writes a list's items in braces, as in "- {name: a}".
	flowItems bool
}

// detectStyle follows the document's line ends, and the indentation that it uses most often.
func detectStyle(text string, tree *yamltree.Document) style {
	s := yamltree.Source(text)
	found := style{newline: "\n", json: tree.JSON}
	if end := yamltree.LineEnd(s, 0); end < len(s) {
		found.newline = text[end:yamltree.NextLine(s, 0)]
	}
	if root := tree.Root; tree.JSON && len(root.Content) > 0 {
		first := root.Content[0]
		found.compact = s.End(first)+len(":") == root.Content[1].Offset
		if yamltree.LineEnd(s, root.Offset) < first.Offset {
			found.jsonIndent = strings.TrimPrefix(s.Indentation(first.Offset), s.Indentation(root.Offset))
		}
	}
	steps, dashes, items := map[int]int{}, map[int]int{}, map[int]int{}
	tree.Root.Walk(func(node *yamltree.Node) {
		for i := 1; node.Kind == yamltree.Mapping && !node.Flow && i < len(node.Content); i += 2 {
			switch value := node.Content[i]; {
			case value.Flow:
			case value.Kind == yamltree.Mapping:
				steps[s.BlockColumn(value)-s.BlockColumn(node)]++
			case value.Kind == yamltree.Sequence:
				dashes[s.BlockColumn(value)-s.BlockColumn(node)]++
				items[max(s.Column(value.Content[0].Offset)-s.BlockColumn(value), 2)]++
			}
		}
	})
	found.step, found.dash, found.item = max(commonest(steps, 2), 1), commonest(dashes, 0), commonest(items, 2)
	return found
}

func commonest(counts map[int]int, otherwise int) int {
	for _, width := range slices.Sorted(maps.Keys(counts)) {
		if counts[width] > counts[otherwise] {
			otherwise = width
		}
	}
	return max(otherwise, 0)
}

func (s style) childIndent(value any) int {
	if _, isList := value.([]any); isList {
		return s.dash
	}
	return s.step
}

// block writes a collection as whole lines, starting in the given column.
func (s style) block(value any, column int) string {
	var out strings.Builder
	indent := strings.Repeat(" ", column)
	pairs, _ := value.(mapping)
	for _, p := range pairs {
		out.WriteString(indent + s.flow(p.key) + ":")
		if isCollection(p.value) {
			out.WriteString("\n" + s.block(p.value, column+s.childIndent(p.value)))
		} else {
			out.WriteString(" " + s.flow(p.value) + "\n")
		}
	}
	items, _ := value.([]any)
	for _, item := range items {
		if isCollection(item) && !s.flowItems {
			out.WriteString(indent + "-" + s.block(item, column+s.item)[column+1:])
		} else {
			out.WriteString(indent + "-" + strings.Repeat(" ", s.item-1) + s.flow(item) + "\n")
		}
	}
	return out.String()
}

// indented writes a value over several lines if the document is indented JSON, and otherwise on one.
func (s style) indented(value any, indent string) string {
	if s.jsonIndent == "" || !isCollection(value) {
		return s.flow(value)
	}
	inner := indent + s.jsonIndent
	members := s.members(value, func(member any) string { return s.indented(member, inner) })
	return bracket(value, "\n"+inner+strings.Join(members, ",\n"+inner)+"\n"+indent)
}

// flow writes a value on one line.
func (s style) flow(value any) string {
	switch value := value.(type) {
	case mapping, []any:
		return bracket(value, strings.Join(s.members(value, s.flow), s.comma()))
	case merge:
		return "<<"
	case alias:
		return "*" + string(value)
	case key:
		s.quote = 0
		return s.text(string(value))
	case string:
		return s.text(value)
	}
	return jsonText(value)
}

func (s style) members(value any, render func(any) string) []string {
	colon := ": "
	if s.compact {
		colon = ":"
	}
	var members []string
	pairs, _ := value.(mapping)
	for _, p := range pairs {
		members = append(members, s.flow(p.key)+colon+render(p.value))
	}
	items, _ := value.([]any)
	for _, item := range items {
		members = append(members, render(item))
	}
	return members
}

func (s style) comma() string {
	if s.compact {
		return ","
	}
	return ", "
}

func bracket(value any, inside string) string {
	if _, isList := value.([]any); isList {
		return "[" + inside + "]"
	}
	return "{" + inside + "}"
}

func (s style) text(text string) string {
	switch {
	case s.json, s.quote == '"':
	case s.quote == 0 && isPlain(text):
		return text
	case (s.quote == '\'' || strings.Contains(text, `"`)) && regexp.MustCompile(`^[ -~]*$`).MatchString(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return jsonText(text)
}

// isPlain reports whether text reads back as itself with no quotes, in any position.
// "1:30" is a number to other YAML 1.1 parsers.
func isPlain(text string) bool {
	if !regexp.MustCompile(`^\w([\w./@:+-]*[\w/])?$`).MatchString(text) || strings.Trim(text, "0123456789:.-") == "" {
		return false
	}
	tree, err := yamltree.Parse(text)
	return err == nil && tree.Root.Value() == text
}

func jsonText(scalar any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(scalar) // It came from JSON.
	return strings.TrimSpace(out.String())
}
