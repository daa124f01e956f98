package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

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
	versionless, err := template.ToVersionless()
	if err != nil {
		return err
	}
	if _, err := e.client.AddTemplate(ctx, versionless); err != nil {
		return err
	}
	for _, constraint := range constraints {
		if err := e.AddConstraint(ctx, constraint); err != nil {
			return err
		}
	}
	return nil
}

// Codes returns those that an embedded template's parameter `severities` takes, sorted.
func Codes(kind string) ([]string, error) {
	files, err := templateFiles()
	if err != nil {
		return nil, err
	}
	template, err := embeddedTemplate(files[kind])
	if err != nil {
		return nil, fmt.Errorf("template %s: %w", kind, err)
	}
	return slices.Sorted(maps.Keys(template.Spec.CRD.Spec.Validation.OpenAPIV3Schema.Properties["severities"].Properties)), nil
}
