package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	templatesv1alpha1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1alpha1"
	templatesv1beta1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1beta1"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego"
	clienterrors "github.com/open-policy-agent/frameworks/constraint/pkg/client/errors"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/redact"
)

// OwnTemplate is a ConstraintTemplate that a user wrote.
type OwnTemplate struct {
	*unstructured.Unstructured
	// Place is where it is written. An evaluation that fails names it.
	Place string
	// Timeout and MaxMemory, in bytes, bound one evaluation.
	Timeout   time.Duration
	MaxMemory uint64
}

// AddTemplate adds a user's template, which is evaluated on the same lookups. No review may run meanwhile.
func (e *Engine) AddTemplate(ctx context.Context, own OwnTemplate) error {
	template, err := compile(ctx, e.client, own.Unstructured)
	if err != nil {
		return err
	}
	return e.driver.add(ctx, template, own)
}

// CheckTemplate says why Gatekeeper could not compile a template. As it is never run, it may read data.inventory.
func CheckTemplate(ctx context.Context, written *unstructured.Unstructured) error {
	driver, err := rego.New()
	if err != nil {
		return err
	}
	scratch, err := newClient(driver)
	if err != nil {
		return err
	}
	_, err = compile(ctx, scratch, written)
	return err
}

func compile(ctx context.Context, into *client.Client, written *unstructured.Unstructured) (*templates.ConstraintTemplate, error) {
	template, err := versionless(written)
	if err != nil {
		return nil, err
	}
	_, err = into.AddTemplate(ctx, template)
	if errors.Is(err, clienterrors.ErrNoDriver) {
		return nil, errors.New("it has no Rego, which is the only language that raygate runs")
	}
	return template, err
}

// versionless applies the defaults of the template's own version. Only v1 demands a structural schema.
func versionless(written *unstructured.Unstructured) (*templates.ConstraintTemplate, error) {
	template, known := map[string]interface {
		ToVersionless() (*templates.ConstraintTemplate, error)
	}{
		templatesv1.SchemeGroupVersion.String():       &templatesv1.ConstraintTemplate{},
		templatesv1beta1.SchemeGroupVersion.String():  &templatesv1beta1.ConstraintTemplate{},
		templatesv1alpha1.SchemeGroupVersion.String(): &templatesv1alpha1.ConstraintTemplate{},
	}[written.GetAPIVersion()]
	if !known || written.GetKind() != "ConstraintTemplate" {
		return nil, fmt.Errorf("write apiVersion: %s and kind: ConstraintTemplate", templatesv1.SchemeGroupVersion)
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(written.Object, template); err != nil {
		return nil, err
	}
	return template.ToVersionless()
}

// AddConstraint adds a constraint of a template that was added. RayGate's go through SetConstraints.
func (e *Engine) AddConstraint(ctx context.Context, constraint *unstructured.Unstructured) error {
	_, err := e.client.AddConstraint(ctx, constraint)
	return err
}

// ValidateConstraint says why Gatekeeper would refuse a constraint, or why raygate would never evaluate it.
func (e *Engine) ValidateConstraint(constraint *unstructured.Unstructured) error {
	if err := e.client.ValidateConstraint(constraint); err != nil {
		return err
	}
	written, _ := specField(constraint, "enforcementAction").(string)
	action := cmp.Or(util.EnforcementAction(written), util.Deny)
	if err := util.ValidateEnforcementAction(action, constraint.Object); err != nil || action != util.Scoped {
		return err
	}
	for _, point := range enforcementPoints() {
		if actions, err := util.ScopedActionForEP(point, constraint); err != nil || len(actions) > 0 {
			return err
		}
	}
	return fmt.Errorf("it has no action at an enforcement point that raygate stands for: %s", strings.Join(enforcementPoints(), ", "))
}

// HideParameters blanks a constraint's parameters in a message. Those of a user's template are free text.
func HideParameters(constraint *unstructured.Unstructured, message string) string {
	return redact.Hider(redact.In(map[string]any{"value": specField(constraint, "parameters")}))(message)
}

// ofOwnTemplate grades a violation of a user's template, whose details may be anything. Only its constraint's action
// says how grave it is, and only its message can show that it is about a value that rendering will replace.
func ofOwnTemplate(found Finding, unrendered facts.Unrendered) Finding {
	quotesOpenValue := slices.ContainsFunc(unrendered.Fields, func(open facts.PlaceholderField) bool {
		return strings.Contains(found.Message, open.Placeholder)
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
