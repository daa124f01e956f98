package manifest

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/yamltree"
)

// Document is the text between two lines of "---", or one JSON value.
type Document struct {
	yamltree.Span
	File *File
	// Objects is empty for a document that is not for Kubernetes, and holds a List's items.
	Objects []*Object

	err *yamltree.Error
	// secrets are the document's Secrets, whose lines no report may show.
	secrets []*yamltree.Node
	// patches are the real paths of the patch files that the document lists, if it is a kustomization.
	patches []string
}

func (d *Document) parse(shapes *shapes) {
	tree, err := yamltree.Parse(d.Text)
	if err != nil {
		if !d.isUnrelatedJSON() {
			errors.As(err, &d.err)
		}
		return
	}
	root := tree.Root
	if strings.HasPrefix(strings.ToLower(filepath.Base(d.File.Name)), "kustomization.") {
		d.findPatches(root)
	}
	switch {
	case root.Kind == yamltree.Sequence && slices.ContainsFunc(root.Content, mentionsRay):
		d.err = &yamltree.Error{Offset: root.Offset, Cause: "kubectl does not read a bare list of objects. Make it the items of a v1 List, or separate the objects with ---"}
	case !isObject(root) && !mentionsRay(root):
		d.err = d.checkMistypedKeys(root)
	case tree.JSONError != nil:
		d.err = tree.JSONError
	default:
		d.collect(root, nil, "", "")
	}
	for _, object := range d.Objects {
		object.inspect(shapes)
	}
}

// isUnrelatedJSON reports whether the file is JSON that was found in a folder and is no manifest.
// Such files may not parse: tsconfig.json, for one, may have comments.
func (d *Document) isUnrelatedJSON() bool {
	return !d.File.Named && strings.EqualFold(filepath.Ext(d.File.Name), ".json") &&
		!strings.Contains(d.File.Text, "apiVersion") && !strings.Contains(d.File.Text, "kind")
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

// collect adds the object, or a List's items. As in kubectl, an item of a
// RayClusterList need not repeat its kind.
func (d *Document) collect(node *yamltree.Node, path []int, apiVersion, kind string) {
	if node.String("kind") != "" || node.String("apiVersion") != "" {
		apiVersion, kind = node.String("apiVersion"), node.String("kind")
	}
	if items, ok := node.Field("items"); ok && strings.HasSuffix(kind, "List") {
		if value := items.Value.Resolve(); value.Kind != yamltree.Sequence && value.Value() != nil {
			d.err = &yamltree.Error{Offset: items.Key.Offset, Cause: "a List's items must be a list"}
			return
		}
		for i, item := range items.Value.Resolve().Content {
			d.collect(item, append(slices.Clone(path), i), apiVersion, strings.TrimSuffix(kind, "List"))
		}
		return
	}
	fields, ok := node.Value().(map[string]any)
	if !ok || len(path) > 0 && kind == "" {
		d.err = &yamltree.Error{Offset: node.Offset, Cause: "an item of the List is not an object with a kind"}
		return
	}
	object := &Object{Unstructured: &unstructured.Unstructured{Object: fields}, Document: d, Items: path, node: node}
	if len(path) > 0 {
		object.SetAPIVersion(apiVersion)
		object.SetKind(kind)
	}
	if kind == "Secret" {
		d.secrets = append(d.secrets, node)
	}
	d.Objects = append(d.Objects, object)
}

func (d *Document) findPatches(root *yamltree.Node) {
	for _, list := range []string{"patches", "patchesStrategicMerge"} {
		entry, ok := root.Field(list)
		if !ok {
			continue
		}
		for _, item := range entry.Value.Resolve().Content {
			if name := item.String("path") + item.Resolve().Text; name != "" {
				d.patches = append(d.patches, RealPath(filepath.Join(filepath.Dir(d.File.Name), name)))
			}
		}
	}
}
