package engine

import (
	"context"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// AddOwn adds a user's ConstraintTemplate and its constraints. They are evaluated on the same lookups.
func (e *Engine) AddOwn(ctx context.Context, written *unstructured.Unstructured, constraints []*unstructured.Unstructured) error {
	// The earlier versions have the same fields.
	var template templatesv1.ConstraintTemplate
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(written.Object, &template); err != nil {
		return err
	}
	if err := e.addTemplate(ctx, &template); err != nil {
		return err
	}
	for _, constraint := range constraints {
		if err := e.addConstraint(ctx, constraint); err != nil {
			return err
		}
	}
	return nil
}
