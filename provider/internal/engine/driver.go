package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/reviews"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// driver stands in for the Rego driver of frameworks, which compiles the library once for each template and
// builds the pods once for each constraint. Here constraints with the same parameters share one evaluation.
type driver struct {
	program *program
	// parameters holds an ast.Value for each drivers.ConstraintKey.
	parameters sync.Map
}

// batch is the constraints that have the same parameters.
type batch struct {
	parameters  ast.Value
	constraints []*unstructured.Unstructured
}

// Query implements drivers.Driver. The objects under review come with ctx.
func (d *driver) Query(
	ctx context.Context, _ string, constraints []*unstructured.Unstructured, request any, _ ...reviews.ReviewOpt,
) (*drivers.QueryResponse, error) {
	review, err := withObjectsOf(ctx, request)
	if err != nil {
		return nil, err
	}
	response := &drivers.QueryResponse{}
	for _, b := range d.batches(constraints) {
		violations, err := d.program.violations(ctx, review, b)
		if err != nil {
			return nil, err
		}
		for _, v := range violations {
			response.Results = append(response.Results, &types.Result{
				Msg: v.Message, Metadata: map[string]any{"details": v.Details}, Constraint: b.constraints[v.Constraint],
			})
		}
	}
	return response, nil
}

func (d *driver) batches(constraints []*unstructured.Unstructured) []batch {
	var all []batch
	for _, constraint := range constraints {
		stored, _ := d.parameters.Load(drivers.ConstraintKeyFrom(constraint))
		parameters, known := stored.(ast.Value)
		if !known {
			continue
		}
		i := slices.IndexFunc(all, func(b batch) bool { return b.parameters.Compare(parameters) == 0 })
		if i < 0 {
			i, all = len(all), append(all, batch{parameters: parameters})
		}
		all[i].constraints = append(all[i].constraints, constraint)
	}
	return all
}

func (d *driver) AddConstraint(_ context.Context, constraint *unstructured.Unstructured) error {
	written, _, err := unstructured.NestedFieldNoCopy(constraint.Object, "spec", "parameters")
	if err != nil {
		return err
	}
	var parameters ast.Value = ast.NewObject()
	if written != nil {
		if parameters, err = ast.InterfaceToValue(written); err != nil {
			return err
		}
	}
	d.parameters.Store(drivers.ConstraintKeyFrom(constraint), parameters)
	return nil
}

func (d *driver) RemoveConstraint(_ context.Context, constraint *unstructured.Unstructured) error {
	d.parameters.Delete(drivers.ConstraintKeyFrom(constraint))
	return nil
}

// AddTemplate accepts only what the program was compiled from.
func (d *driver) AddTemplate(_ context.Context, template *templates.ConstraintTemplate) error {
	if kind := template.Spec.CRD.Spec.Names.Kind; d.program.packages[kind] == nil {
		return fmt.Errorf("%s is not an embedded template", kind)
	}
	return nil
}

func (*driver) Name() string { return schema.Name }

// The templates are fixed and read no inventory, so the rest of the interface has no use.

func (*driver) RemoveTemplate(context.Context, *templates.ConstraintTemplate) error {
	return errors.ErrUnsupported
}
func (*driver) AddData(context.Context, string, storage.Path, any) error {
	return errors.ErrUnsupported
}
func (*driver) RemoveData(context.Context, string, storage.Path) error { return errors.ErrUnsupported }
func (*driver) Dump(context.Context) (string, error)                   { return "", errors.ErrUnsupported }
func (*driver) GetDescriptionForStat(string) (string, error)           { return "", errors.ErrUnsupported }
