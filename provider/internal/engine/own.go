package engine

import (
	"context"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/raygate/raygate/provider/internal/facts"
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

// ofOwnTemplate grades a violation of a user's template, whose details may be anything. Only its constraint's
// action says how grave it is, and nothing says which fields it read, so it is no proof in an unrendered object.
func ofOwnTemplate(found Finding, unrendered facts.Unrendered) Finding {
	found.Code, found.Message = found.Constraint, found.Constraint+": "+found.Message
	switch {
	case !found.Denies:
		found.Severity = Warning
	case unrendered.IsZero():
		found.Severity = Error
	default:
		found.Severity, found.ErrorAsWritten = Warning, true
		found.Message += " Only a warning: the object is yet to be rendered or patched."
	}
	return found
}
