package engine

import (
	"context"
	"fmt"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/util"
)

// violationsQuery gives a result for each violation of each constraint, whose template's package is in the input.
const violationsQuery = `found := data[input.packages[i]].violation[_]
{"constraint": i, "msg": found.msg, "details": object.get(found, "details", {})}`

// program is all templates compiled together, with one copy of the library that each of them carries.
type program struct {
	query rego.PreparedEvalQuery
	// packages holds the name of each kind's Rego package.
	packages map[string]*ast.Term
}

type violation struct {
	// Constraint is an index into the batch.
	Constraint int    `json:"constraint"`
	Message    string `json:"msg"`
	Details    any    `json:"details"`
}

func compile(ctx context.Context, all []*templates.ConstraintTemplate) (*program, error) {
	p := &program{packages: map[string]*ast.Term{}}
	options := []func(*rego.Rego){rego.Query(violationsQuery)}
	parsed := map[string]*ast.Module{}
	for _, template := range all {
		source, err := schema.GetSource(template.Spec.Targets[0].Code[0])
		if err != nil {
			return nil, fmt.Errorf("template %s: %w", template.Name, err)
		}
		for i, text := range append([]string{source.Rego}, source.Libs...) {
			if parsed[text] != nil {
				continue
			}
			if parsed[text], err = ast.ParseModule(fmt.Sprintf("%s/%d", template.Name, i), text); err != nil {
				return nil, err
			}
			options = append(options, rego.ParsedModule(parsed[text]))
		}
		p.packages[template.Spec.CRD.Spec.Names.Kind] = parsed[source.Rego].Package.Path[1]
	}
	var err error
	p.query, err = rego.New(options...).PrepareForEval(ctx)
	return p, err
}

func (p *program) violations(ctx context.Context, review ast.Value, b batch) ([]violation, error) {
	packages := make([]*ast.Term, len(b.constraints))
	for i, constraint := range b.constraints {
		packages[i] = p.packages[constraint.GetKind()]
	}
	results, err := p.query.Eval(ctx, rego.EvalParsedInput(ast.NewObject(
		ast.Item(ast.StringTerm("review"), ast.NewTerm(review)),
		ast.Item(ast.StringTerm("parameters"), ast.NewTerm(b.parameters)),
		ast.Item(ast.StringTerm("packages"), ast.ArrayTerm(packages...)),
	)))
	if err != nil {
		return nil, err
	}
	found := make([]violation, len(results))
	for i, result := range results {
		if err := util.UnmarshalJSON(util.MustMarshalJSON(result.Expressions[1].Value), &found[i]); err != nil {
			return nil, err
		}
	}
	return found, nil
}
