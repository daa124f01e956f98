package property

import (
	"maps"
	"math/rand/v2"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Generate returns the object of a seed, without defaults. With edit 0 that is the original.
// Any other edit keeps its outline and changes some of its values, as an UPDATE would.
// Most objects are valid; Stored tells.
func (k Kind) Generate(seed, edit uint64) *unstructured.Unstructured {
	g := generator{outline: rand.New(rand.NewPCG(seed, 0))}
	object := &unstructured.Unstructured{Object: map[string]any{}}
	object.SetAPIVersion(k.APIVersion)
	object.SetKind(k.Name)
	object.SetNamespace("ml")
	object.SetName(Pick(g.outline, objectNames()...))
	if edit != 0 {
		g.edits = rand.New(rand.NewPCG(seed, edit))
	}
	for _, field := range []string{"spec", "status"} {
		if g.outline.IntN(100) < likelihood(field) {
			object.Object[field] = g.value(new(k.schema.Properties[field]), "", field)
		}
	}
	return object
}

type generator struct {
	outline, edits *rand.Rand
}

// leaf draws from outline whether or not it edits, so that all that follows stays the same.
func leaf[T any](g generator, choices ...T) T {
	original := Pick(g.outline, choices...)
	if g.edits != nil && g.edits.IntN(6) == 0 {
		return Pick(g.edits, choices...)
	}
	return original
}

func (g generator) value(s *schema.Structural, parent, field string) any {
	rules := s.ValueValidation
	if rules == nil {
		rules = &schema.ValueValidation{}
	}
	switch {
	case len(rules.Enum) > 0:
		return leaf(g, rules.Enum...).Object
	case s.XIntOrString:
		return int64(1)
	case rules.Format == "date-time":
		return "2026-01-02T03:04:05Z"
	}
	switch s.Type {
	case "object":
		return g.object(s, rules.Required, field)
	case "array":
		length := Pick(g.outline, 0, 1, 1, 1, 1, 2, 2, 3)
		if field == "containers" && g.outline.IntN(5) > 0 {
			length = max(1, length-1)
		}
		list := make([]any, length)
		for i := range list {
			list[i] = g.value(s.Items, parent, field)
		}
		return list
	case "boolean":
		return leaf(g, true, true, false)
	case "integer", "number":
		return leaf(g, integers()...)
	default:
		return leaf(g, texts(parent, field)...)
	}
}

func (g generator) object(s *schema.Structural, required []string, field string) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if slices.Contains(required, name) || g.outline.IntN(100) < likelihood(name) {
			object[name] = g.value(new(s.Properties[name]), field, name)
		}
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil {
		for range Pick(g.outline, 0, 1, 1, 2) {
			key := Pick(g.outline, keys(field)...)
			object[key] = g.value(s.AdditionalProperties.Structural, field, key)
		}
	}
	return object
}
