package manifest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/report"
	"github.com/raygate/raygate/provider/internal/yamltree"
)

// Object is a Kubernetes object as kubectl would send it, with its namespace filled in.
type Object struct {
	*unstructured.Unstructured
	Document *Document
	// Items holds its index in each List around it, outermost first.
	Items []int
	// Invalid says that the API server would refuse it, so it is not judged.
	Invalid bool

	node   *yamltree.Node
	faults []fault
}

// fault is a finding that has no line or excerpt yet. It gets them once the whole file is parsed,
// because an excerpt must not show a line that holds a Secret.
type fault struct {
	finding report.Finding
	at      *yamltree.Node
}

func (o *Object) isRay() bool { return o.GroupVersionKind().Group == kinds.RayGroup }

// Subject starts the object's part of a report, with what is wrong in its text.
func (o *Object) Subject() report.Subject {
	file := o.Document.File
	subject := report.Subject{
		Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName(),
		File: file.Name, Line: file.line(o.Document.Offset + o.node.Offset), Unjudged: o.Invalid,
	}
	if subject.Name == "" {
		subject.Name = o.GetGenerateName()
	}
	for _, fault := range o.faults {
		subject.Add(file.place(fault.finding, o.Document.Offset+fault.at.Offset))
	}
	return subject
}

// Place gives a finding the position of its field, such as spec.containers[0].image,
// or of the nearest parent that is written. Through an alias, that is in the anchor.
func (o *Object) Place(finding report.Finding) report.Finding {
	at, node := o.node, o.node
	for step := range strings.FieldsFuncSeq(finding.Field, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		node = node.Resolve()
		if entry, ok := node.Field(step); ok {
			at, node = entry.Key, entry.Value
		} else if i, err := strconv.Atoi(step); err == nil && node.Kind == yamltree.Sequence && i >= 0 && i < len(node.Content) {
			at, node = node.Content[i], node.Content[i]
		} else {
			break
		}
	}
	return o.Document.File.place(finding, o.Document.Offset+at.Offset)
}

func (o *Object) flag(code string, at *yamltree.Node, field, format string, args ...any) {
	finding := report.Finding{Severity: report.Warning, Code: code, Field: field}
	finding.Message = fmt.Sprintf("%s: %s. [%s]", code, fmt.Sprintf(format, args...), field)
	if code == report.FieldInvalid {
		finding.Severity, o.Invalid = report.Error, true
	}
	o.faults = append(o.faults, fault{finding, at})
}

func (o *Object) inspect(shapes *shapes) {
	gvk, check := o.GroupVersionKind(), &shapeCheck{shapes: shapes, object: o}
	o.checkType(o.node, gvk, "")
	if shape := shapes.of(gvk, o.node); shape != nil {
		check.value(o.node, o.node, shape, "")
	} else if keys := slices.DeleteFunc(o.node.Entries(), func(e yamltree.Entry) bool { return e.Name != "kind" || e.Merged }); len(keys) > 1 {
		o.flag(report.KeyDuplicate, keys[1].Key, "kind", twoKinds)
	}
	if kind, judged := o.Document.File.kinds.Find(gvk); judged {
		check.parts(kind)
	}
	if o.GetNamespace() == "" && !o.isClusterScoped() {
		if o.Object["metadata"] == nil {
			delete(o.Object, "metadata")
		}
		o.SetNamespace(o.Document.File.namespace)
	}
}

const twoKinds = "kind is set twice, so the object above is lost. Put a line of --- between the two"

// checkType catches a Ray object that would otherwise pass as some other kind, unjudged.
// The node is the object's own, or that of one which it wraps at the field `parent`.
func (o *Object) checkType(node *yamltree.Node, gvk schema.GroupVersionKind, parent string) {
	flag := func(code, key, format string, args ...any) {
		at := node
		if entry, ok := node.Field(key); ok {
			at = entry.Key
		}
		o.flag(code, at, join(parent, key), format, args...)
	}
	names, inRayGroup := kinds.KubeRays().Names(), gvk.Group == kinds.RayGroup
	switch kind, named := gvk.Kind, slices.Contains(names, gvk.Kind); {
	case named && inRayGroup:
		if known, _ := kinds.KubeRays().Find(gvk); !slices.Contains(known.Versions, gvk.Version) {
			flag(report.FieldUnknown, "apiVersion", "raygate knows no %s in %s, and the constraints may not match it. Write ray.io/v1", kind, gvk.GroupVersion())
		}
	case named && (gvk.Group == "" || nearest(gvk.Group, []string{kinds.RayGroup}) != ""):
		flag(report.FieldInvalid, "apiVersion", "a %s needs apiVersion: ray.io/v1", kind)
	case named:
		flag(report.FieldUnknown, "apiVersion", "this %s is not KubeRay's and was not checked. KubeRay's has apiVersion: ray.io/v1", kind)
	case inRayGroup && kind == "":
		flag(report.FieldInvalid, "kind", "the object has no kind. Add one of %s", strings.Join(names, ", "))
	case inRayGroup && nearest(kind, names) != "":
		flag(report.FieldInvalid, "kind", "KubeRay has no kind %q. Write %s", kind, nearest(kind, names))
	case inRayGroup:
		flag(report.FieldUnknown, "kind", "raygate knows no kind %q, so this object was not checked", kind)
	}
}

// isClusterScoped need only be right for the kinds that lookups and constraints read.
func (o *Object) isClusterScoped() bool {
	switch o.GroupVersionKind().Group {
	case "config.openshift.io", "operator.openshift.io", "imageregistry.operator.openshift.io",
		"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "node.k8s.io",
		"constraints.gatekeeper.sh", "templates.gatekeeper.sh", "raygate.io":
		return true
	}
	return slices.Contains([]string{"Namespace", "Node", "ClusterRole", "ClusterRoleBinding"}, o.GetKind())
}
