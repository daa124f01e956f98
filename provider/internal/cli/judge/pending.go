package judge

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/raygate/raygate/provider/internal/facts"
)

// pendingRules finds what the files would change about the rules for pods, since a dry run meets only the stored ones.
type pendingRules struct {
	files  []*unstructured.Unstructured
	client dynamic.Interface
}

// in names the first such object that bears on a namespace, or none.
func (p pendingRules) in(ctx context.Context, namespace string) facts.ObjectName {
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
			return facts.ObjectName{Kind: kind, Name: object.GetName()}
		}
	}
	return facts.ObjectName{}
}

// isPartOf compares typed objects, in which 0.5 and 500m are the same.
func isPartOf(written, stored *unstructured.Unstructured) bool {
	part, err := asTyped(written)
	if err != nil {
		return false
	}
	whole, err := asTyped(stored)
	return err == nil && equality.Semantic.DeepDerivative(part, whole)
}

// asTyped is the typed object, with only the labels of its metadata.
func asTyped(object *unstructured.Unstructured) (runtime.Object, error) {
	bare := object.DeepCopy()
	delete(bare.Object, "metadata")
	bare.SetLabels(object.GetLabels())
	typed, err := scheme.Scheme.New(bare.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	return typed, runtime.DefaultUnstructuredConverter.FromUnstructured(bare.Object, typed)
}
