package judge

import (
	"fmt"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/kinds"
)

// builtInConstraints are the enforcing ones, made to match the kinds that were asked for.
func builtInConstraints(asked kinds.List) ([]*unstructured.Unstructured, error) {
	constraints, err := engine.DefaultConstraints()
	if err != nil || asked == nil {
		return constraints, err
	}
	var rules []any
	for _, kind := range asked {
		rules = append(rules, map[string]any{"apiGroups": []any{kind.Group}, "kinds": []any{kind.Name}})
	}
	for _, constraint := range constraints {
		if err := unstructured.SetNestedSlice(constraint.Object, rules, "spec", "match", "kinds"); err != nil {
			return nil, err
		}
	}
	return constraints, nil
}

// judgedKinds leaves out the kinds that were not asked for, and those beyond KubeRay's that no constraint would judge.
func judgedKinds(asked kinds.List, constraints []*unstructured.Unstructured) kinds.List {
	if asked == nil {
		asked = kinds.All()
	}
	return asked.Where(func(kind kinds.Kind) bool {
		return kind.IsKubeRays() || slices.ContainsFunc(constraints, func(constraint *unstructured.Unstructured) bool {
			return constraint.GetKind() == engine.Kind && kind.IsMatchedBy(matchOf(constraint).Kinds)
		})
	})
}

func matchOf(constraint *unstructured.Unstructured) (rules match.Match) {
	written, _, _ := unstructured.NestedMap(constraint.Object, "spec", "match")
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(written, &rules) // The engine refuses a malformed one, and says why.
	return rules
}

// WasAskedFor reports whether --kinds names the kind.
func (j *Judge) WasAskedFor(kind kinds.Kind) bool {
	return slices.Contains(j.options.Kinds.Names(), kind.Name)
}

// skippedKinds says which objects in the files raygate could judge, but did not.
func (j *Judge) skippedKinds() []string {
	all, skipped := kinds.All(), map[string]int{}
	for _, object := range j.Files.Objects() {
		if gvk := object.GroupVersionKind(); all.Has(gvk) && !j.Kinds.Has(gvk) {
			skipped[gvk.Kind]++
		}
	}
	var notes []string
	for _, kind := range all {
		remedy := "Name that kind in --kinds."
		if j.options.Constraints != "" && (j.options.Kinds == nil || j.WasAskedFor(kind)) {
			remedy = "That needs a RayGate constraint that matches the kind."
		}
		if skipped[kind.Name] > 0 {
			notes = append(notes, fmt.Sprintf("Not checked: %s. %s", report.Count(skipped[kind.Name], kind.Name), remedy))
		}
	}
	return notes
}
