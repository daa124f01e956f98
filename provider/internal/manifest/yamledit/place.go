package yamledit

import (
	"strings"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// replace writes value in place of the slot's node, keeping its anchor and its quotes.
func (e *editor) replace(s slot, value any) {
	from, to := e.Start(s.node), e.End(s.node)
	style := e.style
	if e.Is(from, `"'`) && s.node.Kind == yamltree.Scalar && !e.IsEmpty(s.node) {
		style.quote = e.Source[from]
	}
	block := !s.parent.Flow && isCollection(value)
	switch {
	case block && s.key != nil:
		// The value moves to lines of its own, below any comment beside the key.
		column := e.BlockColumn(s.parent)
		e.splice(e.afterKey(s), to, "")
		e.splice(yamltree.LineEnd(e.Source, to), yamltree.LineEnd(e.Source, to), strings.TrimSuffix("\n"+style.block(value, column+style.childIndent(value)), "\n"))
	case block && !e.IsEmpty(s.node) && from == s.node.Offset:
		column := e.Column(from)
		e.splice(from, to, strings.TrimSuffix(style.block(value, column)[column:], "\n"))
	case e.IsEmpty(s.node) && (from == 0 || !e.Is(from-1, yamltree.Blanks)):
		e.splice(from, to, " "+style.flow(value))
	case s.key != nil && !s.node.Flow && len(s.node.Content) > 0:
		e.splice(e.afterKey(s), to, " "+style.flow(value))
	default:
		e.splice(from, to, style.indented(value, e.Indentation(from)))
	}
}

// afterKey is the offset past the key's colon, and past the value's anchor if it has one.
func (e *editor) afterKey(s slot) int {
	if at := e.AfterProperties(s.node); at > s.node.Offset && e.Is(s.node.Offset, "&") {
		return at
	}
	return e.Skip(e.End(s.key), yamltree.Blanks) + len(":")
}

// extend adds a mapping's pairs, or a list's items, after the collection's last.
func (e *editor) extend(node *yamltree.Node, added any) {
	style := e.style
	if node.Kind == yamltree.Sequence {
		style = e.styleOfItem(node.Last())
	}
	if node.Flow {
		e.extendFlow(node, added, style)
		return
	}
	column := e.BlockColumn(node)
	end := e.BlockEnd(node, column)
	// A line break after a block scalar that ends the file would become part of it.
	if node.Kind == yamltree.Mapping && end == len(e.Source) && e.endsInBlockScalar(node) {
		at := node.Content[len(node.Content)-2].Offset
		e.splice(at, at, style.block(added, column)[column:]+strings.Repeat(" ", column))
		return
	}
	e.splice(end, end, strings.TrimSuffix("\n"+style.block(added, column), "\n"))
}

func (e *editor) endsInBlockScalar(node *yamltree.Node) bool {
	for len(node.Content) > 0 {
		node = node.Last()
	}
	return e.Is(e.Start(node), "|>")
}

// styleOfItem makes new items look like the one before them.
func (e *editor) styleOfItem(item *yamltree.Node) style {
	style := e.style
	style.flowItems = item.Flow
	if item.Kind == yamltree.Mapping && len(item.Content) > 0 {
		item = item.Last()
	}
	if at := e.Start(item); item.Kind == yamltree.Scalar && !e.IsEmpty(item) && e.Is(at, `"'`) {
		style.quote = e.Source[at]
	}
	return style
}

func (e *editor) extendFlow(node *yamltree.Node, added any, style style) {
	end := e.End(node.Last())
	previous := node.Last()
	if node.Kind == yamltree.Mapping {
		previous = node.Content[len(node.Content)-2]
	}
	if !e.IsBracketed(node) {
		e.splice(node.Offset, node.Offset, "{")
		e.splice(end, end, style.comma()+strings.Join(style.members(added, style.flow), style.comma())+"}")
		return
	}
	indent := e.Indentation(previous.Offset)
	if len(indent) != e.Column(previous.Offset) {
		e.splice(end, end, style.comma()+strings.Join(style.members(added, style.flow), style.comma()))
		return
	}
	// One member a line. A comment stays with the member that it is beside.
	render := func(value any) string { return style.indented(value, indent) }
	if node.Kind == yamltree.Sequence && yamltree.LineEnd(e.Source, previous.Offset) >= end {
		render = style.flow
	}
	lines := "\n" + indent + strings.Join(style.members(added, render), ",\n"+indent)
	lineEnd := yamltree.LineEnd(e.Source, end)
	switch rest := strings.TrimSpace(string(e.Source[end:lineEnd])); {
	case e.Skip(end, yamltree.Blanks+",") < lineEnd:
		e.splice(end, end, ","+lines)
	case strings.HasPrefix(rest, ","):
		e.splice(lineEnd, lineEnd, lines+",")
	default:
		e.splice(end, end, ",")
		e.splice(lineEnd, lineEnd, lines)
	}
}
