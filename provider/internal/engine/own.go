package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

// ofOwnTemplate grades a violation of a user's template, whose details may be anything. Only its constraint's action
// says how grave it is, and only its message can show that it is about a value that rendering will replace.
func ofOwnTemplate(found Finding, unrendered facts.Unrendered) Finding {
	quotesOpenValue := slices.ContainsFunc(unrendered.Fields, func(open facts.PlaceholderField) bool {
		return strings.Contains(found.Message, cmp.Or(open.Placeholder, open.Value))
	})
	found.Code, found.Message = found.Constraint, found.Constraint+": "+found.Message
	switch {
	case !found.Denies:
		found.Severity = Warning
	case quotesOpenValue || unrendered.PatchedBy != "":
		found.Severity, found.ErrorAsWritten = Warning, true
		found.Message += " Only a warning: the object is yet to be rendered or patched."
	default:
		found.Severity = Error
	}
	return found
}
