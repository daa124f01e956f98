package property

import (
	"maps"
	"math/rand/v2"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Fields lists the path of every field below spec. A path has no step for a list: it leads to the first item.
func (k Kind) Fields() [][]string {
	return fieldsBelow(new(k.schema.Properties["spec"]), []string{"spec"})
}

func fieldsBelow(s *schema.Structural, path []string) (paths [][]string) {
	if s.Items != nil {
		return fieldsBelow(s.Items, path)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field := append(slices.Clone(path), name)
		paths = append(append(paths, field), fieldsBelow(new(s.Properties[name]), field)...)
	}
	return paths
}

// With returns a copy of the object in which one of Fields has the value of a seed. Parents that it lacks are generated too.
func (k Kind) With(object *unstructured.Unstructured, path []string, seed uint64) *unstructured.Unstructured {
	changed := object.DeepCopy()
	generator{outline: rand.New(rand.NewPCG(seed, 0))}.plant(changed.Object, k.schema, "", path)
	return changed
}

func (g generator) plant(object map[string]any, s *schema.Structural, parent string, path []string) {
	name, field := path[0], new(s.Properties[path[0]])
	if len(path) == 1 || object[name] == nil {
		object[name] = g.value(field, parent, name)
	}
	if len(path) == 1 {
		return
	}
	child := object[name]
	if list, isList := child.([]any); isList {
		if len(list) == 0 {
			list = append(list, g.value(field.Items, parent, name))
		}
		object[name], child, field = list, list[0], field.Items
	}
	g.plant(child.(map[string]any), field, name, path[1:])
}
