// Package engine runs the embedded templates as Gatekeeper does, with the lookups in process.
package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	coretemplates "github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
	mutationtypes "github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	"github.com/sourcegraph/conc/iter"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// Answerer answers the keys that templates ask, one item for each.
type Answerer interface {
	Answer(ctx context.Context, keys []string) []externaldata.Item
}

// Options configures an Engine.
type Options struct {
	Answerer Answerer
	// Constraints are of raygate's kinds. Nil means DefaultConstraints.
	Constraints []*unstructured.Unstructured
}

// Engine judges and repairs workloads. It is safe for concurrent use.
type Engine struct {
	client   *client.Client
	driver   *driver
	answerer Answerer
	// compile holds a function for each constraint kind that adds its layout's templates once, when a constraint first needs one.
	compile map[string]func() error
}

// Request is one object to judge.
type Request struct {
	Object *unstructured.Unstructured
	// OldObject makes it an UPDATE.
	OldObject *unstructured.Unstructured
	// Namespace is what namespace selectors are matched against. Nil stands for one without labels.
	Namespace *corev1.Namespace
	// Audit judges a stored object as Gatekeeper's audit does.
	Audit bool
	// ByName also makes the repairs that only the names of secrets speak for.
	ByName bool

	// UID, DryRun and FieldManager come from an admission request.
	UID          types.UID
	DryRun       bool
	FieldManager string
}

// New adds the constraints, and compiles the templates that they need.
func New(ctx context.Context, options Options) (*Engine, error) {
	// With no externs, a user's template cannot read data.inventory. Gatekeeper's chart turns http.send off too.
	stock, err := rego.New(rego.Externs(), rego.DisableBuiltins("http.send"))
	if err != nil {
		return nil, err
	}
	e := &Engine{driver: &driver{Driver: stock}, answerer: options.Answerer, compile: map[string]func() error{}}
	e.client, err = client.NewClient(
		client.Targets(&target.K8sValidationTarget{}),
		client.Driver(e.driver),
		client.EnforcementPoints(util.WebhookEnforcementPoint, util.AuditEnforcementPoint, util.GatorEnforcementPoint),
	)
	if err != nil {
		return nil, err
	}
	all, err := layouts()
	if err != nil {
		return nil, err
	}
	for _, files := range all {
		once := sync.OnceValue(func() error { return e.addLayout(context.WithoutCancel(ctx), files) })
		for kind := range files {
			e.compile[kind] = once
		}
	}
	constraints := options.Constraints
	if constraints == nil {
		if constraints, err = DefaultConstraints(); err != nil {
			return nil, err
		}
	}
	for _, constraint := range constraints {
		if err := e.AddConstraint(ctx, constraint); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e *Engine) addLayout(ctx context.Context, files layout) error {
	templates, err := iter.MapErr(slices.Collect(maps.Values(files)), func(file *string) (*coretemplates.ConstraintTemplate, error) {
		return embeddedTemplate(*file)
	})
	if err != nil {
		return err
	}
	compiled, err := compile(ctx, templates)
	if err != nil {
		return err
	}
	for _, template := range templates {
		e.driver.programs.Store(template.Spec.CRD.Spec.Names.Kind, compiled)
		if _, err := e.client.AddTemplate(ctx, template); err != nil {
			return err
		}
	}
	return nil
}

// AddConstraint adds a constraint, or replaces the one of that kind and name.
func (e *Engine) AddConstraint(ctx context.Context, constraint *unstructured.Unstructured) error {
	if compile, embedded := e.compile[constraint.GetKind()]; embedded {
		if err := compile(); err != nil {
			return fmt.Errorf("template %s: %w", constraint.GetKind(), err)
		}
	}
	if _, err := e.client.AddConstraint(ctx, constraint); err != nil {
		return fmt.Errorf("constraint %s %q: %w", constraint.GetKind(), constraint.GetName(), err)
	}
	return nil
}

// RemoveConstraint removes the constraint of that kind and name, if there is one.
func (e *Engine) RemoveConstraint(ctx context.Context, constraint *unstructured.Unstructured) error {
	_, err := e.client.RemoveConstraint(ctx, constraint)
	return err
}

// Review returns the findings for one object, errors first.
func (e *Engine) Review(ctx context.Context, request Request) ([]Finding, error) {
	ctx, _ = withAnswers(ctx, e.answerer)
	return e.review(ctx, request, "")
}

// options is what the templates see as input.review.options.
type options struct {
	FieldManager string `json:"fieldManager,omitempty"`
	Repair       Mode   `json:"raygateRepair,omitempty"`
	ByName       bool   `json:"raygateByName,omitempty"`
}

func (e *Engine) review(ctx context.Context, request Request, mode Mode) ([]Finding, error) {
	admission := &admissionv1.AdmissionRequest{
		UID:       request.UID,
		Kind:      metav1.GroupVersionKind(request.Object.GroupVersionKind()),
		Name:      request.Object.GetName(),
		Namespace: request.Object.GetNamespace(),
		DryRun:    &request.DryRun,
	}
	var err error
	if admission.Object.Raw, err = request.Object.MarshalJSON(); err != nil {
		return nil, err
	}
	switch {
	case request.OldObject != nil:
		admission.Operation = admissionv1.Update
		if admission.OldObject.Raw, err = request.OldObject.MarshalJSON(); err != nil {
			return nil, err
		}
	case !request.Audit:
		admission.Operation = admissionv1.Create
	}
	if admission.Options.Raw, err = json.Marshal(options{FieldManager: request.FieldManager, Repair: mode, ByName: request.ByName}); err != nil {
		return nil, err
	}
	namespace := request.Namespace
	if namespace == nil {
		namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
			Name:   admission.Namespace,
			Labels: map[string]string{corev1.LabelMetadataName: admission.Namespace},
		}}
	}
	var at []reviews.ReviewOpt
	if mode == ForAdmission {
		at = append(at, reviews.EnforcementPoint(util.WebhookEnforcementPoint))
	}
	responses, err := e.client.Review(ctx, &target.AugmentedReview{
		AdmissionRequest: admission, Namespace: namespace, Source: mutationtypes.SourceTypeOriginal,
	}, at...)
	if err != nil {
		return nil, err
	}
	return e.findings(responses.Results())
}
