package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/types"
)

// OPA's builtins are global, so this one finds its Answerer in the evaluation's context.
func init() {
	rego.RegisterBuiltin1(&rego.Function{
		Name:    "external_data",
		Decl:    types.NewFunction(types.Args(types.A), types.A),
		Memoize: true,
	}, externalData)
}

// answers holds one review's answers, so that every template sees the same facts and only the first asks.
type answers struct {
	answerer Answerer
	values   map[string]*ast.Term
	errors   map[string]*ast.Term
}

type answersKey struct{}

func withAnswers(ctx context.Context, answerer Answerer) context.Context {
	return context.WithValue(ctx, answersKey{}, &answers{
		answerer: answerer, values: map[string]*ast.Term{}, errors: map[string]*ast.Term{},
	})
}

func externalData(builtin rego.BuiltinContext, request *ast.Term) (*ast.Term, error) {
	known, ok := builtin.Context.Value(answersKey{}).(*answers)
	if !ok {
		return nil, errors.New("external_data was called outside a review")
	}
	var asked struct {
		Keys []string `json:"keys"`
	}
	if err := ast.As(request.Value, &asked); err != nil {
		return nil, err
	}
	if err := known.fetch(builtin.Context, asked.Keys); err != nil {
		return nil, err
	}
	return ast.ObjectTerm(
		ast.Item(ast.StringTerm("responses"), pairs(asked.Keys, known.values)),
		ast.Item(ast.StringTerm("errors"), pairs(asked.Keys, known.errors)),
		ast.Item(ast.StringTerm("status_code"), ast.IntNumberTerm(http.StatusOK)),
		ast.Item(ast.StringTerm("system_error"), ast.StringTerm("")),
	), nil
}

func (a *answers) fetch(ctx context.Context, keys []string) error {
	var missing []string
	for _, key := range keys {
		if a.values[key] == nil && a.errors[key] == nil {
			missing = append(missing, key)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	for _, item := range a.answerer.Answer(ctx, missing) {
		if item.Error != "" {
			a.errors[item.Key] = ast.StringTerm(item.Error)
			continue
		}
		text, err := json.Marshal(item.Value)
		if err != nil {
			return err
		}
		value, err := ast.ValueFromReader(bytes.NewReader(text))
		if err != nil {
			return err
		}
		a.values[item.Key] = ast.NewTerm(value)
	}
	return nil
}

func pairs(keys []string, terms map[string]*ast.Term) *ast.Term {
	var found []*ast.Term
	for _, key := range keys {
		if term := terms[key]; term != nil {
			found = append(found, ast.ArrayTerm(ast.StringTerm(key), term))
		}
	}
	return ast.ArrayTerm(found...)
}
