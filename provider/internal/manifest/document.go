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
	"github.com/raygate/raygate/provider/internal/manifest/kustomize"
	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

const (
	// A document longer than longBytes is too long for the API server, so it is a List or no object at all.
	longBytes = 2 << 20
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
	f.HasObjects = f.HasObjects || strings.Contains(span.Text, "apiVersion")
	if isAboutRay(span.Text) {
		return []*Document{{File: f, Span: span}}
	}
	return nil
}

// IsAsWritten says that the objects are what the text says, so that an edit of the one can be made in the other.
func (d *Document) IsAsWritten() bool { return d.parsed == d.Text }

// allowsPlaceholders says that a placeholder is no mistake: the user did not point at this file, or it is a Template.
func (d *Document) allowsPlaceholders() bool { return d.isTemplate || !d.File.isStrict() }

// parse finds the document's objects, or sets err.
func (d *Document) parse() {
	if len(d.Text) > yamltree.MaxDocumentBytes {
		d.err = yamltree.TooLarge(0)
		return
	}
	tree, err := d.parseText()
	if err != nil {
		errors.As(err, &d.err)
		return
	}
	d.tree = sync.OnceValue(func() *yamltree.Node {
		again, _ := yamltree.Parse(d.parsed) // It has been parsed before.
		return again.Root
	})
	_, hasMetadata := tree.Root.Field("metadata")
	mustBeObject := mentionsRay(tree.Root) || hasMetadata && d.File.reading.RequireType && !kustomize.IsKustomization(d.File.Name)
	switch {
	case d.list == nil && !isObject(tree.Root) && !mustBeObject:
		d.inspectNonObject(tree.Root)
	case tree.JSONError != nil:
		d.err = tree.JSONError
	case d.list != nil:
		d.collectItem(tree)
	default:
		d.collect(tree, tree.Root, "", schema.GroupVersionKind{})
	}
}

// inspectNonObject passes over YAML that is not for Kubernetes, unless a Ray object is lost in it.
func (d *Document) inspectNonObject(root *yamltree.Node) {
	switch {
	case root.Kind == yamltree.Sequence && slices.ContainsFunc(root.Content, mentionsRay):
		d.err = &yamltree.Error{Offset: root.Offset, Cause: "kubectl does not read a bare list of objects. Make it the items of a v1 List, or separate the objects with ---"}
	case hasMistypedKeys(root):
		d.err = &yamltree.Error{Offset: root.Offset, Cause: `this looks like a Ray object but has no "apiVersion: " and "kind: " keys`}
	case !kustomize.IsKustomization(d.File.Name):
		d.noteHiddenRay(schema.GroupVersionKind{}, d.parsed)
	}
}

// collectItem reads one item of a long List. A YAML item has kept its dash, and so is a list of one.
func (d *Document) collectItem(tree *yamltree.Document) {
	node, pointer := tree.Root, ""
	if node.Kind == yamltree.Sequence {
		node, pointer = node.Content[0], "/0"
	}
	d.collect(tree, node, pointer, itemOf(*d.list))
}

// parseText fills in the variables that --set names, and an OpenShift Template's own.
func (d *Document) parseText() (*yamltree.Document, error) {
	reading := d.File.reading
	d.parsed = fill(d.Text, reading.Set, reading.noteUse)
	tree, err := yamltree.Parse(d.parsed)
	if !isSendable(tree, err) && d.allowsPlaceholders() {
		switch {
		case directive.MatchString(d.parsed):
			d.unrendered = true
		case inlineTemplate.MatchString(d.parsed):
			d.parsed = mask(d.parsed)
			tree, err = yamltree.Parse(d.parsed)
			d.unrendered = !isSendable(tree, err)
		}
	}
	if !isSendable(tree, err) || tree.Root.String("kind") != "Template" {
		return tree, err
	}
	d.isTemplate = true
	d.parsed = fill(d.parsed, defaultsOf(tree.Root), func(string) {})
	return yamltree.Parse(d.parsed)
}

// isSendable says whether a parse gave what kubectl could send as JSON.
func isSendable(tree *yamltree.Document, err error) bool { return err == nil && tree.JSONError == nil }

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

// hasMistypedKeys catches a Ray object that would be skipped for having no apiVersion and kind,
// as when every key lacks the space after its colon, or has a capital.
func hasMistypedKeys(root *yamltree.Node) bool {
	mistyped := root.Kind == yamltree.Scalar && strings.Contains(root.Text, kinds.RayGroup+"/")
	for _, entry := range root.Entries() {
		mistyped = mistyped || strings.EqualFold(strings.TrimSpace(entry.Name), "kind") && slices.Contains(kinds.KubeRays().Names(), entry.Value.Text)
	}
	return mistyped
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
		place, container := cmp.Or(d.source(), d.File.Name), cmp.Or(gvk.Kind, "document with no apiVersion or kind")
		d.notes = append(d.notes, Note{topicHidden, place, fmt.Sprintf("%s has a Ray workload inside a %s, which was not checked. Render it and pipe it in.", place, container)})
	}
}

// collect adds the object at a JSON pointer, or those that a List or a Template holds.
func (d *Document) collect(tree *yamltree.Document, node *yamltree.Node, pointer string, gvk schema.GroupVersionKind) {
	if node.String("kind") != "" || node.String("apiVersion") != "" {
		gvk = schema.FromAPIVersionAndKind(node.String("apiVersion"), node.String("kind"))
	}
	items, isContainer := d.itemsIn(node, pointer, gvk)
	if !isContainer {
		d.addObject(tree, node, pointer, gvk)
		return
	}
	list := items.Value.Resolve()
	isNull := list.Kind == yamltree.Scalar && list.Value() == nil
	if list.Kind != yamltree.Sequence && !isNull {
		d.err = &yamltree.Error{Offset: items.Key.Offset, Cause: fmt.Sprintf("a %s's %s must be a list", gvk.Kind, items.Name)}
		return
	}
	for i, item := range list.Content {
		d.collect(tree, item, fmt.Sprintf("%s/%s/%d", pointer, items.Name, i), itemOf(gvk))
	}
}

// itemsIn finds the field in which a List or a Template holds its objects.
func (d *Document) itemsIn(node *yamltree.Node, pointer string, gvk schema.GroupVersionKind) (yamltree.Entry, bool) {
	switch {
	case d.isTemplate && pointer == "":
		return node.Field("objects")
	case strings.HasSuffix(gvk.Kind, "List"):
		return node.Field("items")
	}
	return yamltree.Entry{}, false
}

// addObject keeps the object if some check may read it.
func (d *Document) addObject(tree *yamltree.Document, node *yamltree.Node, pointer string, gvk schema.GroupVersionKind) {
	listed := pointer != "" || d.list != nil
	if node.Resolve().Kind != yamltree.Mapping || listed && gvk.Kind == "" {
		d.err = &yamltree.Error{Offset: node.Offset, Cause: "an item of the List is not an object with a kind"}
		return
	}
	if d.File.reading.RequireType && (gvk.Version == "" || gvk.Kind == "") {
		d.err = &yamltree.Error{Offset: node.Offset, Cause: "this object needs both an apiVersion and a kind"}
		return
	}
	d.hasObjects = true
	text := d.parsed
	if listed {
		text = text[node.Resolve().Offset:yamltree.Source(text).End(node.Resolve())]
	}
	d.noteHiddenRay(gvk, text)
	// Where a missing --- has merged two objects, the one that is left must report the other's loss.
	hasLostOne := hasTwoKinds(node) && (d.File.isStrict() || isAboutRay(text))
	if !isWorkload(gvk) && !isState(gvk, text) && !hasLostOne {
		return
	}
	if err := d.File.reading.aliases.Spend(tree, len(d.Text)); err != nil {
		d.err = err
		return
	}
	d.Objects = append(d.Objects, newObject(d, node, pointer, gvk, listed))
}

// source is the file that a rendered document came from, or "".
func (d *Document) source() string {
	if r := d.File.rendering; r != nil && r.sources[d.Offset] != "" {
		return r.nameOf(r.sources[d.Offset])
	}
	if match := sourceComment.FindStringSubmatch(d.Text[:min(len(d.Text), 1024)]); match != nil && d.File.Stdin {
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
