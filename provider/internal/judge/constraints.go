package judge

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// readConstraints takes raygate's kinds from a file or folder, which may hold other policies too.
func readConstraints(options Options) ([]*unstructured.Unstructured, error) {
	path := options.Constraints
	if path == "" {
		return builtInConstraints(options.Kinds)
	}
	if path == manifest.Stdin {
		return nil, errors.New("--constraints needs a file or a folder, not standard input")
	}
	kinds, err := engine.Kinds()
	if err != nil {
		return nil, err
	}
	set, err := manifest.Read([]string{path}, manifest.Options{})
	if err != nil {
		return nil, err
	}
	var constraints []*unstructured.Unstructured
	files := map[string]string{}
	for _, file := range set.Files {
		if subject, faulty := file.Faults(); faulty {
			return nil, fmt.Errorf("--constraints: %s: %s", subject.Findings[0].Place(), subject.Findings[0].Sentence())
		}
		for _, object := range file.Objects() {
			if !slices.Contains(kinds, object.GetKind()) {
				continue
			}
			title := object.GetKind() + " " + object.GetName()
			if other, again := files[title]; again {
				return nil, fmt.Errorf("--constraints: %s is in both %s and %s; name one set, such as constraints/raygate/enforce.yaml", title, other, file.Name)
			}
			files[title] = file.Name
			constraints = append(constraints, object.Unstructured)
		}
	}
	if len(constraints) == 0 {
		return nil, fmt.Errorf("--constraints: %s holds no constraint of kind %s, so nothing would be checked", path, strings.Join(kinds, ", "))
	}
	return constraints, nil
}

// joinPairs makes one constraint of two that differ only in reporting errors or warnings.
// Gatekeeper needs two for their actions; a command has no action, and evaluates half as much.
func joinPairs(constraints []*unstructured.Unstructured) []*unstructured.Unstructured {
	type entry struct {
		original, whole *unstructured.Unstructured
		reports         string
	}
	var entries []entry
	for _, constraint := range constraints {
		reports, _, err := unstructured.NestedString(constraint.Object, "spec", "parameters", "report")
		whole := constraint.DeepCopy()
		unstructured.RemoveNestedField(whole.Object, "spec", "enforcementAction")
		_, scoped, _ := unstructured.NestedSlice(whole.Object, "spec", "scopedEnforcementActions")
		if err != nil || scoped || unstructured.SetNestedField(whole.Object, "all", "spec", "parameters", "report") != nil {
			entries = append(entries, entry{original: constraint})
			continue
		}
		reports = cmp.Or(reports, "errors")
		twin := slices.IndexFunc(entries, func(other entry) bool {
			opposite := reports == "errors" && other.reports == "warnings" || reports == "warnings" && other.reports == "errors"
			return opposite && other.whole.GetKind() == whole.GetKind() && reflect.DeepEqual(other.whole.Object["spec"], whole.Object["spec"])
		})
		if twin >= 0 {
			entries[twin] = entry{original: entries[twin].whole}
		} else {
			entries = append(entries, entry{constraint, whole, reports})
		}
	}
	var joined []*unstructured.Unstructured
	for _, entry := range entries {
		joined = append(joined, entry.original)
	}
	return joined
}
