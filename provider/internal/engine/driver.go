package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	regoschema "github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// ownDriver evaluates users' templates itself, and leaves the rest to Gatekeeper's driver. That one has no time limit,
// takes a built-in function that fails for a rule that does not apply, and drops a violation that has no msg.
type ownDriver struct {
	drivers.Driver
	// templates are by kind.
	templates map[string]*ownTemplate
}

type ownTemplate struct {
	OwnTemplate
	violations rego.PreparedEvalQuery
	// endless says that it has run out of time once, so that the other objects need not wait as long.
	endless atomic.Bool
}

// add takes a template that Gatekeeper's driver has accepted, and that so has Rego with no forbidden function or data.
func (d *ownDriver) add(ctx context.Context, template *templates.ConstraintTemplate, own OwnTemplate) error {
	code := template.Spec.Targets[0].Code
	source, err := regoschema.GetSource(code[slices.IndexFunc(code, func(c templates.Code) bool { return c.Engine == regoschema.Name })])
	if err != nil {
		return err
	}
	parsing := ast.ParserOptions{RegoVersion: ast.RegoV0}
	if source.Version == "v1" {
		parsing.RegoVersion = ast.RegoV1
	}
	entry, err := ast.ParseModuleWithOpts("template", source.Rego, parsing)
	if err != nil {
		return err
	}
	entry.Package.Path = ast.MustParseRef("data.template")
	options := []func(*rego.Rego){rego.ParsedModule(entry), rego.Query("data.template.violation[violation]"), rego.StrictBuiltinErrors(true)}
	for i, text := range source.Libs {
		library, err := ast.ParseModuleWithOpts(fmt.Sprintf("libs[%d]", i), text, parsing)
		if err != nil {
			return err
		}
		options = append(options, rego.ParsedModule(library))
	}
	violations, err := rego.New(options...).PrepareForEval(ctx)
	if err != nil {
		return err
	}
	d.templates[template.Spec.CRD.Spec.Names.Kind] = &ownTemplate{OwnTemplate: own, violations: violations}
	return nil
}

// Query gives a failure as Gatekeeper's driver does: as a violation without details.
func (d *ownDriver) Query(
	ctx context.Context, target string, constraints []*unstructured.Unstructured, review any, options ...reviews.ReviewOpt,
) (*drivers.QueryResponse, error) {
	builtIn := slices.DeleteFunc(slices.Clone(constraints), func(c *unstructured.Unstructured) bool { return d.templates[c.GetKind()] != nil })
	response, err := d.Driver.Query(ctx, target, builtIn, review, options...)
	if err != nil {
		return nil, err
	}
	if response == nil {
		response = &drivers.QueryResponse{}
	}
	for _, constraint := range constraints {
		template := d.templates[constraint.GetKind()]
		if template == nil {
			continue
		}
		results, err := template.evaluate(ctx, constraint, review)
		if err != nil {
			results = []*types.Result{{Constraint: constraint, Msg: fmt.Sprintf("its template (%s) failed: %s", template.Place, HideParameters(constraint, err.Error()))}}
		}
		response.Results = append(response.Results, results...)
	}
	return response, nil
}

func (t *ownTemplate) evaluate(ctx context.Context, constraint *unstructured.Unstructured, review any) (results []*types.Result, err error) {
	tooLong := fmt.Errorf("it does not finish within --timeout (%s)", t.Timeout)
	if t.endless.Load() {
		return nil, tooLong
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	run := &ownRun{timer: time.AfterFunc(t.Timeout, func() { stop(tooLong) }), latest: time.Now().Add(2 * t.Timeout)}
	defer run.timer.Stop()

	parameters := specField(constraint, "parameters")
	if parameters == nil {
		parameters = map[string]any{}
	}
	found, err := t.violations.Eval(context.WithValue(ctx, ownRunKey{}, run), rego.EvalInput(map[string]any{"review": review, "parameters": parameters}))
	if errors.Is(context.Cause(ctx), tooLong) {
		t.endless.Store(true)
		return nil, tooLong
	}
	for _, one := range found {
		violation, _ := one.Bindings["violation"].(map[string]any)
		message, isText := violation["msg"].(string)
		if !isText {
			return nil, errors.New(`a violation must be an object with a string in "msg"`)
		}
		results = append(results, &types.Result{Constraint: constraint, Msg: message, Metadata: map[string]any{"details": struct{}{}}})
	}
	return results, err
}

// ownRun is one evaluation of a user's template. external_data finds it in the context.
type ownRun struct {
	timer  *time.Timer
	latest time.Time
}

type ownRunKey struct{}

// allowForLookups doubles the evaluation's time, since a lookup may take a whole timeout before it is unknown.
func (r *ownRun) allowForLookups() { r.timer.Reset(time.Until(r.latest)) }
