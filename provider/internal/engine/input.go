package engine

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Gatekeeper's target decodes a request's objects anew to match each constraint. So the request
// holds only what a match reads, and the whole objects reach the driver through the context.
type objects struct{ object, old *unstructured.Unstructured }

type objectsKey struct{}

func (o objects) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, objectsKey{}, o)
}

// matchable is the JSON of as much of an object as a constraint's match reads.
func matchable(object *unstructured.Unstructured) ([]byte, error) {
	return json.Marshal(metav1.PartialObjectMetadata{
		TypeMeta: metav1.TypeMeta{APIVersion: object.GetAPIVersion(), Kind: object.GetKind()},
		ObjectMeta: metav1.ObjectMeta{
			Name: object.GetName(), GenerateName: object.GetGenerateName(), Namespace: object.GetNamespace(), Labels: object.GetLabels(),
		},
	})
}

// withObjectsOf returns input.review: the request, with the whole objects back in it.
func withObjectsOf(ctx context.Context, request any) (ast.Value, error) {
	value, err := ast.InterfaceToValue(request)
	if err != nil {
		return nil, err
	}
	review, isObject := value.(ast.Object)
	whole, given := ctx.Value(objectsKey{}).(objects)
	if !isObject || !given {
		return nil, errors.New("the driver was queried outside a review")
	}
	for field, object := range map[string]*unstructured.Unstructured{"object": whole.object, "oldObject": whole.old} {
		if object == nil {
			continue
		}
		value, err := ast.InterfaceToValue(object.Object)
		if err != nil {
			return nil, err
		}
		review.Insert(ast.StringTerm(field), ast.NewTerm(value))
	}
	return review, nil
}
