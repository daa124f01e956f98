package judge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/raygate/raygate/provider/internal/cluster"
)

// namespaces finds the labels that namespace selectors match.
type namespaces struct {
	// needed is false if no constraint has a selector.
	needed bool
	files  map[string]map[string]string
	live   dynamic.ResourceInterface
	// found holds a function for each name, which gives nil if its labels are unknown.
	found sync.Map
}

func newNamespaces(constraints, state []*unstructured.Unstructured, live *cluster.Clients) *namespaces {
	n := &namespaces{files: map[string]map[string]string{}}
	n.needed = slices.ContainsFunc(constraints, func(constraint *unstructured.Unstructured) bool {
		selector, _, _ := unstructured.NestedMap(constraint.Object, "spec", "match", "namespaceSelector")
		return len(selector) > 0
	})
	for _, object := range state {
		if object.GetKind() == "Namespace" && object.GetAPIVersion() == "v1" {
			n.files[object.GetName()] = object.GetLabels()
		}
	}
	if live != nil {
		n.live = live.Dynamic.Resource(corev1.SchemeGroupVersion.WithResource("namespaces"))
	}
	return n
}

func (n *namespaces) get(ctx context.Context, name string) *corev1.Namespace {
	if !n.needed {
		return nil
	}
	find, _ := n.found.LoadOrStore(name, sync.OnceValue(func() *corev1.Namespace { return n.find(ctx, name) }))
	return find.(func() *corev1.Namespace)()
}

// find lays the files' labels over the cluster's, as applying them would.
func (n *namespaces) find(ctx context.Context, name string) *corev1.Namespace {
	labels := map[string]string{corev1.LabelMetadataName: name}
	written, known := n.files[name]
	if n.live != nil {
		if stored, err := n.live.Get(ctx, name, metav1.GetOptions{}); err == nil {
			maps.Copy(labels, stored.GetLabels())
			known = true
		}
	}
	if !known {
		return nil
	}
	maps.Copy(labels, written)
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
}

func (j *Judge) unknownNamespaces() []string {
	var unknown []string
	for _, s := range j.scopes.all {
		for name, find := range s.namespaces.found.Range {
			if find.(func() *corev1.Namespace)() == nil && !slices.Contains(unknown, name.(string)) {
				unknown = append(unknown, name.(string))
			}
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	slices.Sort(unknown)
	return []string{fmt.Sprintf("A constraint selects namespaces by label, and these were taken to have no labels: %s. Add their Namespace objects to the files.", strings.Join(unknown, ", "))}
}
