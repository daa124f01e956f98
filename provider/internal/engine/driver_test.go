package engine_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/templates"
)

// A copy of a template under another kind counts as a user's own, and so runs on Gatekeeper's driver.
func TestEmbeddedTemplatesGiveWhatGatekeepersDriverGives(t *testing.T) {
	broken := withWorkers(t, "gone", 2, 1)
	mixed := cluster(t, "rayproject/ray:2.52.0", "gone", "private-a", "stream")
	if err := unstructured.SetNestedField(mixed.Object, "2.9.0", "spec", "rayVersion"); err != nil {
		t.Fatal(err)
	}
	requests := []engine.Request{{Object: broken}, {Object: mixed}, {Object: mixed, OldObject: cluster(t, "gone")}, {Object: mixed, Audit: true}}

	// Each kind has the spec of its constraint. Two of the five can share an evaluation, and one cannot.
	for name, specs := range map[string]map[string]string{
		"no parameters": {"RayGate": `{}`},
		"RayGate":       {"RayGate": `{parameters: {report: all, severities: {version-skew: error}}}`},
		"the five": {
			"RayImagePull":    `{parameters: {report: all, exemptImages: [private-a]}}`,
			"RayImageStreams": `{parameters: {report: all}}`,
			"RayVersions":     `{parameters: {report: all}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := must(engine.New(t.Context(), engine.Options{Answerer: &world{}, Constraints: []*unstructured.Unstructured{}}))
			for _, file := range must(fs.Glob(templates.FS, "*.yaml")) {
				template := decoded(t, must(fs.ReadFile(templates.FS, file)))
				kind, _, _ := unstructured.NestedString(template.Object, "spec", "crd", "spec", "names", "kind")
				if specs[kind] != "" {
					addWithCopy(t, e, template, kind, specs[kind])
				}
			}
			seen := map[string]bool{}
			for i, request := range requests {
				var got, want []string
				for _, found := range must(e.Review(t.Context(), request)) {
					if message, stock := strings.CutPrefix(found.Message, "copy-"); stock {
						want = append(want, message)
					} else {
						got, seen[found.Constraint] = append(got, found.Constraint+": "+found.Message), true
					}
				}
				if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
					t.Errorf("request %d (-Gatekeeper's driver +raygate's):\n%s", i, diff)
				}
			}
			if len(seen) != len(specs) {
				t.Errorf("only %v gave findings", seen)
			}
		})
	}
}

func addWithCopy(t *testing.T, e *engine.Engine, template *unstructured.Unstructured, kind, spec string) {
	t.Helper()
	constraint := decoded(t, []byte(`{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: `+kind+`, spec: `+spec+`}`))
	constraint.SetName(strings.ToLower(kind))
	copied := constraint.DeepCopy()
	copied.SetKind("Copy" + kind)
	copied.SetName("copy-" + constraint.GetName())
	template.SetName(strings.ToLower(copied.GetKind()))
	if err := errors.Join(
		e.AddConstraint(t.Context(), constraint),
		unstructured.SetNestedField(template.Object, copied.GetKind(), "spec", "crd", "spec", "names", "kind"),
		e.AddOwn(t.Context(), template, []*unstructured.Unstructured{copied}),
	); err != nil {
		t.Fatal(err)
	}
}
