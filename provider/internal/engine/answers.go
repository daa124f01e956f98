package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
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
	items    map[string]externaldata.Item
}

type answersKey struct{}

func withAnswers(ctx context.Context, answerer Answerer) context.Context {
	return context.WithValue(ctx, answersKey{}, &answers{answerer: answerer, items: map[string]externaldata.Item{}})
}

func externalData(builtin rego.BuiltinContext, request *ast.Term) (*ast.Term, error) {
	known, ok := builtin.Context.Value(answersKey{}).(*answers)
	if !ok {
		return nil, errors.New("external_data was called outside a review")
	}
	var asked struct {
		Provider string   `json:"provider"`
		Keys     []string `json:"keys"`
	}
	if err := ast.As(request.Value, &asked); err != nil {
		return nil, err
	}
	if asked.Provider != "raygate" {
		return nil, fmt.Errorf("raygate answers for provider \"raygate\" only, not %q", asked.Provider)
	}
	limits, isOwn := builtin.Context.Value(limitsKey{}).(*limits)
	if isOwn {
		limits.hasAsked.Store(true)
	}
	response := externaldata.Response{Items: known.to(builtin.Context, asked.Keys)}
	// RayGate reports a key that was refused. Another template may only see that it has no answer.
	for _, item := range response.Items {
		if isOwn && item.Error != "" {
			return nil, fmt.Errorf("raygate refuses a key: %s", item.Error)
		}
	}
	reply, err := json.Marshal(externaldata.NewRegoResponse(http.StatusOK, &externaldata.ProviderResponse{Response: response}))
	if err != nil {
		return nil, err
	}
	value, err := ast.ValueFromReader(bytes.NewReader(reply))
	return ast.NewTerm(value), err
}

// to returns an item for each key, and asks only for those that are new.
func (a *answers) to(ctx context.Context, keys []string) []externaldata.Item {
	missing := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { _, known := a.items[key]; return known })
	if len(missing) > 0 {
		for _, item := range a.answerer.Answer(ctx, missing) {
			a.items[item.Key] = item
		}
	}
	var items []externaldata.Item
	for _, key := range keys {
		if item, answered := a.items[key]; answered {
			items = append(items, item)
		}
	}
	return items
}
