package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/opa/v1/ast"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// driver is Gatekeeper's Rego driver, except for the embedded templates. Gatekeeper's compiles a library again for
// each template and a query for each review, and shares nothing between constraints.
type driver struct {
	drivers.Driver
	// programs holds a *program for each embedded constraint kind that has been compiled.
	programs sync.Map
}

// batch is the constraints that one evaluation serves.
type batch struct {
	program     *program
	parameters  ast.Value
	constraints []*unstructured.Unstructured
}

func (d *driver) AddTemplate(ctx context.Context, template *templates.ConstraintTemplate) error {
	if _, compiled := d.programs.Load(template.Spec.CRD.Spec.Names.Kind); compiled {
		return nil
	}
	return d.Driver.AddTemplate(ctx, template)
}

func (d *driver) Query(
	ctx context.Context, target string, constraints []*unstructured.Unstructured, request any, options ...reviews.ReviewOpt,
) (*drivers.QueryResponse, error) {
	batches, others, err := d.batches(constraints)
	if err != nil {
		return nil, err
	}
	response := &drivers.QueryResponse{}
	if len(others) > 0 {
		if response, err = d.Driver.Query(ctx, target, others, request, options...); err != nil {
			return nil, err
		}
	}
	review, err := ast.InterfaceToValue(request)
	if err != nil {
		return nil, err
	}
	for _, b := range batches {
		results, err := b.program.evaluate(ctx, review, b.parameters, b.constraints)
		if err != nil {
			return nil, fmt.Errorf("constraint %s: %w", b.constraints[0].GetName(), err)
		}
		response.Results = append(response.Results, results...)
	}
	return response, nil
}

// batches groups the constraints of embedded templates by program and parameters. The others are of users' own templates.
func (d *driver) batches(constraints []*unstructured.Unstructured) (all []batch, others []*unstructured.Unstructured, err error) {
	for _, constraint := range constraints {
		compiled, embedded := d.programs.Load(constraint.GetKind())
		if !embedded {
			others = append(others, constraint)
			continue
		}
		// A constraint with no parameters gives a nil map, which Rego sees as an empty object.
		written, _, _ := unstructured.NestedMap(constraint.Object, "spec", "parameters")
		parameters, err := ast.InterfaceToValue(written)
		if err != nil {
			return nil, nil, err
		}
		i := slices.IndexFunc(all, func(b batch) bool { return b.program == compiled && b.parameters.Compare(parameters) == 0 })
		if i < 0 {
			i, all = len(all), append(all, batch{program: compiled.(*program), parameters: parameters})
		}
		all[i].constraints = append(all[i].constraints, constraint)
	}
	return all, others, nil
}
