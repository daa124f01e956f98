// Package pairs reasons about the two constraints that share a template's findings. A Gatekeeper constraint
// has one action, so one of the two reports the errors and its twin the warnings.
package pairs

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// constraint is as much of one as decides what it reports.
type constraint struct {
	Kind     string `json:"kind"`
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		Match      map[string]any `json:"match"`
		Scoped     []any          `json:"scopedEnforcementActions"`
		Parameters struct {
			Report     string            `json:"report"`
			Severities map[string]string `json:"severities"`
			FailClosed bool              `json:"failClosed"`
		} `json:"parameters"`
	} `json:"spec"`
}

func (c constraint) reports() string { return cmp.Or(c.Spec.Parameters.Report, "errors") }

// decode fails for a constraint that does not fit its template's schema. That is reported when it is loaded.
func decode(object *unstructured.Unstructured) (constraint, bool) {
	var c constraint
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &c)
	return c, err == nil
}

// Gaps describes each code that the two constraints of a pair leave to each other, so that neither reports it.
// A pair is two constraints of one kind and match, one for errors and one for warnings.
func Gaps(objects []*unstructured.Unstructured) []string {
	var all []constraint
	for _, object := range objects {
		if c, ok := decode(object); ok {
			all = append(all, c)
		}
	}
	var gaps []string
	for _, errs := range all {
		for _, warnings := range all {
			if errs.Kind == warnings.Kind && errs.reports() == "errors" && warnings.reports() == "warnings" &&
				reflect.DeepEqual(errs.Spec.Match, warnings.Spec.Match) {
				gaps = slices.Concat(gaps, leftTo(errs, warnings, "warning"), leftTo(warnings, errs, "error"), failClosedGap(errs, warnings))
			}
		}
	}
	return gaps
}

// leftTo describes the codes that c gives the severity that only its twin reports, unknown to the twin.
func leftTo(c, twin constraint, severity string) []string {
	var gaps []string
	for _, code := range slices.Sorted(maps.Keys(c.Spec.Parameters.Severities)) {
		if other := twin.Spec.Parameters.Severities[code]; c.Spec.Parameters.Severities[code] == severity && other != severity && other != "ignore" {
			gaps = append(gaps, fmt.Sprintf("%s %s sets %s to %s and %s does not, so neither may report it. Give both the same severities.",
				c.Kind, c.Metadata.Name, code, severity, twin.Metadata.Name))
		}
	}
	return gaps
}

func failClosedGap(errs, warnings constraint) []string {
	if !warnings.Spec.Parameters.FailClosed || errs.Spec.Parameters.FailClosed {
		return nil
	}
	return []string{fmt.Sprintf("%s %s sets failClosed and %s does not, so neither reports provider-unavailable. Set it on both.",
		warnings.Kind, warnings.Metadata.Name, errs.Metadata.Name)}
}
