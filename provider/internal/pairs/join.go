package pairs

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// WarningsName is the annotation of a joined constraint that names the twin whose warnings it also reports.
const WarningsName = "raygate.io/warnings-of"

// Join makes one constraint of two that differ only in their action and in reporting errors or warnings, so that
// the rules run once. It keeps the name and action of the one for errors, which alone decides about repairs.
func Join(constraints []*unstructured.Unstructured) []*unstructured.Unstructured {
	joined := slices.Clone(constraints)
	for i, errs := range constraints {
		twin := slices.IndexFunc(joined, func(warnings *unstructured.Unstructured) bool { return warnings != nil && areTwins(errs, warnings) })
		if twin >= 0 {
			whole := reporting(errs, "all")
			whole.SetAnnotations(map[string]string{WarningsName: joined[twin].GetName()})
			joined[i], joined[twin] = whole, nil
		}
	}
	return slices.DeleteFunc(joined, func(c *unstructured.Unstructured) bool { return c == nil })
}

func areTwins(errs, warnings *unstructured.Unstructured) bool {
	first, firstOK := decode(errs)
	second, secondOK := decode(warnings)
	return firstOK && secondOK && first.Kind == second.Kind && first.reports() == "errors" && second.reports() == "warnings" &&
		first.Spec.Scoped == nil && reflect.DeepEqual(sharedSpec(errs), sharedSpec(warnings))
}

func sharedSpec(c *unstructured.Unstructured) any {
	shared := reporting(c, "all")
	unstructured.RemoveNestedField(shared.Object, "spec", "enforcementAction")
	return shared.Object["spec"]
}

func reporting(c *unstructured.Unstructured, report string) *unstructured.Unstructured {
	c = c.DeepCopy()
	_ = unstructured.SetNestedField(c.Object, report, "spec", "parameters", "report") // Only a null in the way fails, and the engine refuses that.
	return c
}
