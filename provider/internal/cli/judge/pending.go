package judge

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
)

// pendingRules finds what the files would change about the rules for pods, since a dry run meets only the stored ones.
type pendingRules struct {
	files  []*unstructured.Unstructured
	client dynamic.Interface
}

// in names the first such object that bears on a namespace, or is "".
func (p pendingRules) in(ctx context.Context, namespace string) string {
	for _, object := range p.files {
		kind, home := object.GetKind(), ""
		switch {
		case kind == "Namespace" && object.GetName() == namespace:
		case slices.Contains([]string{"PriorityClass", "RuntimeClass", "MutatingWebhookConfiguration"}, kind):
		case slices.Contains([]string{"LimitRange", "ResourceQuota"}, kind) && object.GetNamespace() == namespace:
			home = namespace
		default:
			continue
		}
		resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
		stored, err := p.client.Resource(resource).Namespace(home).Get(ctx, object.GetName(), metav1.GetOptions{})
		if err != nil || !isPartOf(object, stored) {
			return fmt.Sprintf("%s %q", kind, object.GetName())
		}
	}
	return ""
}

// isPartOf compares typed objects, in which 0.5 and 500m are the same.
func isPartOf(written, stored *unstructured.Unstructured) bool {
	var typed [2]runtime.Object
	for i, object := range []*unstructured.Unstructured{written, stored} {
		object = object.DeepCopy()
		labels := object.GetLabels()
		delete(object.Object, "metadata")
		object.SetLabels(labels)
		var err error
		if typed[i], err = scheme.Scheme.New(object.GroupVersionKind()); err != nil || runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed[i]) != nil {
			return false
		}
	}
	return equality.Semantic.DeepDerivative(typed[0], typed[1])
}
