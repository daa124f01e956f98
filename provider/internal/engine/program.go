package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/frameworks/constraint/pkg/types"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/sourcegraph/conc/iter"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// violationsQuery evaluates several templates at once, so that they share what their library computes.
const violationsQuery = `violation := data[input.packages[name]].violation[_]; msg := violation.msg; details := object.get(violation, "details", {})`

// program is the templates of one layout, compiled with one copy of the library that each of them carries.
type program struct {
	query rego.PreparedEvalQuery
	// packages holds the name of each constraint kind's Rego package.
	packages map[string]*ast.Term
}

func compile(ctx context.Context, layout []*templates.ConstraintTemplate) (*program, error) {
	var entries, libraries []string
	for _, template := range layout {
		source, err := schema.GetSource(template.Spec.Targets[0].Code[0])
		if err != nil {
			return nil, err
		}
		entries, libraries = append(entries, source.Rego), append(libraries, source.Libs...)
	}
	slices.Sort(libraries)
	parsing := ast.ParserOptions{Capabilities: ast.CapabilitiesForThisVersion()}
	parsed, err := iter.MapErr(slices.Concat(entries, slices.Compact(libraries)), func(text *string) (*ast.Module, error) {
		return ast.ParseModuleWithOpts("template", *text, parsing)
	})
	if err != nil {
		return nil, err
	}
	modules := map[string]*ast.Module{}
	for i, module := range parsed {
		modules[fmt.Sprint(i)] = module
	}
	compiler := ast.NewCompiler().WithCapabilities(parsing.Capabilities).WithSkipStages(needlessStages()...)
	if compiler.Compile(modules); compiler.Failed() {
		return nil, compiler.Errors
	}
	p := &program{packages: map[string]*ast.Term{}}
	for i, template := range layout {
		p.packages[template.Spec.CRD.Spec.Names.Kind] = parsed[i].Package.Path[1]
	}
	p.query, err = rego.New(rego.Compiler(compiler), rego.Query(violationsQuery)).PrepareForEval(ctx)
	return p, err
}

// needlessStages take time at each start, and have nothing to do in templates that pass `make lint`.
func needlessStages() []ast.StageID {
	return []ast.StageID{
		// They look for mistakes.
		ast.StageCheckKeywordOverrides, ast.StageCheckVoidCalls, ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs, ast.StageCheckSafetyRuleHeads,
		ast.StageSetGraph, ast.StageCheckRecursion, ast.StageCheckTypes, ast.StageCheckUnsafeBuiltins, ast.StageBuildRequiredCapabilities,
		// They rewrite what it forbids.
		ast.StageRewriteTemplateStrings, ast.StageRewritePrintCalls, ast.StageRewriteWithValues,
		ast.StageParseMetadataBlocks, ast.StageSetAnnotationSet, ast.StageRewriteRegoMetadataCalls,
	}
}

// evaluate returns the violations of constraints that all have these parameters.
func (p *program) evaluate(ctx context.Context, review, parameters ast.Value, constraints []*unstructured.Unstructured) ([]*types.Result, error) {
	byName, packages := map[string]*unstructured.Unstructured{}, ast.NewObject()
	for _, constraint := range constraints {
		name := constraint.GetKind() + "/" + constraint.GetName()
		byName[name] = constraint
		packages.Insert(ast.StringTerm(name), p.packages[constraint.GetKind()])
	}
	found, err := p.query.Eval(ctx, rego.EvalParsedInput(ast.NewObject(
		ast.Item(ast.StringTerm("review"), ast.NewTerm(review)),
		ast.Item(ast.StringTerm("parameters"), ast.NewTerm(parameters)),
		ast.Item(ast.StringTerm("packages"), ast.NewTerm(packages)),
	)))
	var results []*types.Result
	for _, one := range found {
		results = append(results, &types.Result{
			Msg:        fmt.Sprint(one.Bindings["msg"]),
			Metadata:   map[string]any{"details": one.Bindings["details"]},
			Constraint: byName[fmt.Sprint(one.Bindings["name"])],
		})
	}
	return results, err
}
