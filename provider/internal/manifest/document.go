package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

const (
	// A document longer than longBytes is too long for the API server, so it is a List or no object at all.
	longBytes = 2 << 20
	// maxDocumentBytes bounds a syntax tree, which takes some fifty times the text.
	maxDocumentBytes = 16 << 20
)

// sourceComment is how Helm names the template that a document came from.
var sourceComment = regexp.MustCompile(`\A\s*# Source: (.*\S)`)

// Document is the text between two lines of "---", one JSON value, or one item of a long List.
type Document struct {
	yamltree.Span
	File *File
	// Objects are those that some check may read. A List's items and a Template's objects are among them.
	Objects []*Object

	// parsed is Text with its variables filled in or masked. It has the same lines.
	parsed string
	// tree parses it again, since only a document with findings needs its positions.
	tree func() *yamltree.Node
	// list is the type of the List that the document is an item of.
	list       *schema.GroupVersionKind
	isTemplate bool
	hasObjects bool

	err *yamltree.Error
	// unrendered says that err comes from a template's syntax.
	unrendered bool
	notes      []Note
	// secrets are the offsets between which a Secret is written, whose lines no report may show.
	secrets       [][2]int
	kustomization *kustomization
}

// documentsIn leaves a long document alone unless it is a List or about Ray.
func (f *File) documentsIn(span yamltree.Span) (documents []*Document) {
	if len(span.Text) <= longBytes {
		return []*Document{{File: f, Span: span}}
	}
	if rest, items := yamltree.SplitList(span); len(items) > 0 && len(rest) <= longBytes {
		if tree, err := yamltree.Parse(rest); err == nil && strings.HasSuffix(tree.Root.String("kind"), "List") {
			list := schema.FromAPIVersionAndKind(tree.Root.String("apiVersion"), tree.Root.String("kind"))
			for _, item := range items {
				documents = append(documents, &Document{File: f, Span: item, list: &list})
			}
			return documents
		}
	}
	if f.HasObjects = f.HasObjects || strings.Contains(span.Text, "apiVersion"); isAboutRay(span.Text) {
		return []*Document{{File: f, Span: span}}
	}
	return nil
}

// IsAsWritten says that the objects are what the text says, so that an edit of the one can be made in the other.
func (d *Document) IsAsWritten() bool { return d.parsed == d.Text }

// isTolerant says that a placeholder is no mistake: the user did not point at this file, or it is a Template.
func (d *Document) isTolerant() bool { return d.isTemplate || !d.File.isStrict() }

func (d *Document) parse() {
	if len(d.Text) > maxDocumentBytes {
		d.err = &yamltree.Error{Cause: fmt.Sprintf("the document is larger than the limit of %d MiB. Split it", maxDocumentBytes>>20)}
		return
	}
	tree := d.parseText()
	if tree == nil {
		return
	}
	d.tree = sync.OnceValue(func() *yamltree.Node {
		again, _ := yamltree.Parse(d.parsed) // It has been parsed before.
		return again.Root
	})
	root := tree.Root
	if isKustomization(d.File.Name) {
		d.kustomization = readKustomization(d.File.Name, root, d.Text)
	}
	switch {
	case d.list != nil && tree.JSONError == nil && root.Kind == yamltree.Sequence:
		d.collect(tree, root.Content[0], "/0", itemOf(*d.list))
	case d.list != nil && tree.JSONError == nil:
		d.collect(tree, root, "", itemOf(*d.list))
	case root.Kind == yamltree.Sequence && slices.ContainsFunc(root.Content, mentionsRay):
		d.err = &yamltree.Error{Offset: root.Offset, Cause: "kubectl does not read a bare list of objects. Make it the items of a v1 List, or separate the objects with ---"}
	case d.list == nil && !isObject(root) && !mentionsRay(root):
		if d.err = d.checkMistypedKeys(root); d.err == nil && d.kustomization == nil {
			d.noteHiddenRay(schema.GroupVersionKind{}, d.parsed)
		}
	case tree.JSONError != nil:
		d.err = tree.JSONError
	default:
		d.collect(tree, root, "", schema.GroupVersionKind{})
	}
}

// parseText fills in the variables, and returns nil if the result does not parse.
func (d *Document) parseText() *yamltree.Document {
	reading := d.File.reading
	d.parsed = fill(d.Text, reading.Set, reading.noteUse)
	tree, err := yamltree.Parse(d.parsed)
	if (err != nil || tree.JSONError != nil) && d.isTolerant() {
		if d.unrendered = directive.MatchString(d.parsed); !d.unrendered && inlineTemplate.MatchString(d.parsed) {
			d.parsed = inlineTemplate.ReplaceAllLiteralString(d.parsed, masked)
			tree, err = yamltree.Parse(d.parsed)
			d.unrendered = err != nil || tree.JSONError != nil
		}
	}
	if err == nil && tree.Root.String("kind") == "Template" && tree.JSONError == nil {
		d.isTemplate, d.parsed = true, fill(d.parsed, defaultsOf(tree.Root), func(string) {})
		tree, err = yamltree.Parse(d.parsed)
	}
	if err != nil {
		errors.As(err, &d.err)
	}
	return tree
}

// defaultsOf returns those of an OpenShift Template's parameters that have a value, and that no YAML around them can change.
func defaultsOf(template *yamltree.Node) map[string]string {
	values := map[string]string{}
	eachAt(template, "parameters[]", "", func(parameter *yamltree.Node, _ string) {
		if value := parameter.String("value"); value != "" && !strings.ContainsAny(value, "\r\n\"'#{}[], ") {
			values[parameter.String("name")] = value
		}
	})
	return values
}

// isUnrelatedJSON reports whether the file is JSON that was found in a folder and is no manifest.
// Such files may not parse: tsconfig.json, for one, may have comments.
func (d *Document) isUnrelatedJSON() bool {
	return !d.File.Named && strings.EqualFold(filepath.Ext(d.File.Name), ".json") && !strings.Contains(d.Text, "apiVersion") && !strings.Contains(d.Text, "kind")
}

// checkMistypedKeys catches a Ray object that would be skipped for having no apiVersion and kind,
// as when every key lacks the space after its colon, or has a capital.
func (d *Document) checkMistypedKeys(root *yamltree.Node) *yamltree.Error {
	mistyped := root.Kind == yamltree.Scalar && strings.Contains(root.Text, kinds.RayGroup+"/")
	for _, entry := range root.Entries() {
		mistyped = mistyped || strings.EqualFold(strings.TrimSpace(entry.Name), "kind") && slices.Contains(kinds.KubeRays().Names(), entry.Value.Text)
	}
	if !mistyped {
		return nil
	}
	return &yamltree.Error{Offset: root.Offset, Cause: `this looks like a Ray object but has no "apiVersion: " and "kind: " keys`}
}

func isObject(node *yamltree.Node) bool {
	return node.String("apiVersion") != "" && node.String("kind") != ""
}

func mentionsRay(node *yamltree.Node) bool {
	return slices.Contains(kinds.KubeRays().Names(), node.String("kind")) || strings.HasPrefix(node.String("apiVersion"), kinds.RayGroup+"/")
}

// itemOf is the type of an item that names none. As in kubectl, an item of a RayClusterList need not repeat its kind.
func itemOf(list schema.GroupVersionKind) schema.GroupVersionKind {
	return list.GroupVersion().WithKind(strings.TrimSuffix(list.Kind, "List"))
}

func (d *Document) noteHiddenRay(gvk schema.GroupVersionKind, text string) {
	if !isWorkload(gvk) && hidesRay(gvk, text) {
		place, holder := cmp.Or(d.source(), d.File.Name), cmp.Or(gvk.Kind, "document with no apiVersion or kind")
		d.notes = append(d.notes, Note{"hidden", place, fmt.Sprintf("%s has a Ray workload inside a %s, which was not checked. Render it and pipe it in.", place, holder)})
	}
}

// collect adds the object at a JSON pointer, or those that a List or a Template holds.
func (d *Document) collect(tree *yamltree.Document, node *yamltree.Node, pointer string, gvk schema.GroupVersionKind) {
	if node.String("kind") != "" || node.String("apiVersion") != "" {
		gvk = schema.FromAPIVersionAndKind(node.String("apiVersion"), node.String("kind"))
	}
	holder := "items"
	if d.isTemplate && pointer == "" {
		holder = "objects"
	}
	if items, ok := node.Field(holder); ok && (holder == "objects" || strings.HasSuffix(gvk.Kind, "List")) {
		if value := items.Value.Resolve(); value.Kind != yamltree.Sequence && (value.Kind != yamltree.Scalar || value.Value() != nil) {
			d.err = &yamltree.Error{Offset: items.Key.Offset, Cause: fmt.Sprintf("a %s's %s must be a list", gvk.Kind, holder)}
			return
		}
		for i, item := range items.Value.Resolve().Content {
			d.collect(tree, item, fmt.Sprintf("%s/%s/%d", pointer, holder, i), itemOf(gvk))
		}
		return
	}
	listed := pointer != "" || d.list != nil
	if node.Resolve().Kind != yamltree.Mapping || listed && gvk.Kind == "" {
		d.err = &yamltree.Error{Offset: node.Offset, Cause: "an item of the List is not an object with a kind"}
		return
	}
	d.hasObjects = true
	text := d.parsed
	if listed {
		text = text[node.Resolve().Offset:yamltree.Source(text).End(node.Resolve())]
	}
	d.noteHiddenRay(gvk, text)
	// An object that a missing --- has swallowed is reported by the one that is left.
	if !isWorkload(gvk) && !isState(gvk, text) && (!hasTwoKinds(node) || !d.File.isStrict() && !isAboutRay(text)) {
		return
	}
	if err := d.File.reading.expand(tree, len(d.Text)); err != nil {
		d.err = err
		return
	}
	d.Objects = append(d.Objects, newObject(d, node, pointer, gvk, listed))
}

// source is the file that a rendered document came from, or "".
func (d *Document) source() string {
	if match := sourceComment.FindStringSubmatch(d.Text[:min(len(d.Text), 1024)]); match != nil && (d.File.Stdin || d.File.rendered) {
		return match[1]
	}
	return ""
}

// inFile turns an offset in the parsed text into one in the file.
func (d *Document) inFile(offset int) int {
	if d.IsAsWritten() {
		return d.Offset + offset
	}
	parsed, written := 0, 0
	for next := yamltree.NextLine(d.parsed, 0); next <= offset && next < len(d.parsed); next = yamltree.NextLine(d.parsed, next) {
		parsed, written = next, yamltree.NextLine(d.Text, written)
	}
	return d.Offset + min(written+offset-parsed, yamltree.LineEnd(d.Text, written))
}
