package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	regoschema "github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// ownDriver evaluates users' templates itself, and leaves the rest to Gatekeeper's driver. That one has no limits,
// takes a built-in function that fails for a rule that does not apply, and drops a violation that has no msg.
type ownDriver struct {
	drivers.Driver
	// templates are by kind.
	templates map[string]*ownTemplate
}

type ownTemplate struct {
	OwnTemplate
	violations rego.PreparedEvalQuery
	// exceeded is a limit that it has met once, so that the other objects need not wait as long.
	exceeded atomic.Pointer[limitError]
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
	if exceeded := t.exceeded.Load(); exceeded != nil {
		return nil, exceeded
	}
	ctx, stop := withLimits(ctx, t.Timeout, t.MaxMemory)
	defer stop()

	parameters := specField(constraint, "parameters")
	if parameters == nil {
		parameters = map[string]any{}
	}
	found, err := t.violations.Eval(ctx, rego.EvalInput(map[string]any{"review": review, "parameters": parameters}))
	if exceeded, ok := errors.AsType[*limitError](context.Cause(ctx)); ok {
		t.exceeded.Store(exceeded)
		return nil, exceeded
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
