package compat_test

import (
	"path"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

func TestChart(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		rendered, err := stack.Decode(r.run(t, 0, tools.Helm, "template", "raygate", inCheckout(t, "deploy/chart"),
			"--namespace", stack.ProviderNamespace, "--values", "chart/values.yaml"))
		e2e.Must(t, err)
		var constraints []*unstructured.Unstructured
		today := map[string]any{}
		for _, object := range rendered {
			parseEmbeddedFiles(t, object)
			constraints = append(constraints, takeConstraints(object)...)
			dropReleaseDetails(object)
			today[identity(object)] = object.Object
		}
		r.record(t, "constraints.yaml", e2e.Manifest(t, constraints...))
		r.record(t, "chart/rendered.yaml", e2e.Manifest(t, rendered...))

		// Constraints must be equal, since one more constraint, kind or parameter would change verdicts.
		if diff := cmp.Diff(r.objects(t, "constraints.yaml"), constraints); diff != "" {
			t.Errorf("constraints (-released +today):\n%s", diff)
		}
		for _, released := range r.objects(t, "chart/rendered.yaml") {
			expectKept(t, identity(released), released.Object, today[identity(released)])
		}
	})
}

func identity(object *unstructured.Unstructured) string {
	return path.Join(object.GetKind(), object.GetNamespace(), object.GetName())
}

// parseEmbeddedFiles replaces the YAML files in a ConfigMap by their values, so that each setting is compared alone.
func parseEmbeddedFiles(t *testing.T, object *unstructured.Unstructured) {
	t.Helper()
	files, _ := object.Object["data"].(map[string]any)
	for name, content := range files {
		if text, ok := content.(string); ok && path.Ext(name) == ".yaml" {
			var values map[string]any
			e2e.Must(t, yaml.Unmarshal([]byte(text), &values))
			files[name] = values
		}
	}
}

// takeConstraints removes and returns the constraints that the installation's ConfigMap asks raygate to create.
func takeConstraints(object *unstructured.Unstructured) []*unstructured.Unstructured {
	field := []string{"data", "installation.yaml", "constraints", "items"}
	list, _, _ := unstructured.NestedFieldNoCopy(object.Object, field...)
	unstructured.RemoveNestedField(object.Object, field...)
	var constraints []*unstructured.Unstructured
	for _, item := range items(list) {
		constraints = append(constraints, &unstructured.Unstructured{Object: item})
	}
	return constraints
}

// dropReleaseDetails removes what each release may change: its version, and the content of its rules, rights and alerts.
func dropReleaseDetails(object *unstructured.Unstructured) {
	if slices.Contains([]string{"ConstraintTemplate", "Assign", "Role", "ClusterRole", "PrometheusRule"}, object.GetKind()) {
		delete(object.Object, "spec")
		delete(object.Object, "rules")
		object.SetAnnotations(nil)
	}
	const version = "app.kubernetes.io/version"
	unstructured.RemoveNestedField(object.Object, "metadata", "labels", version)
	unstructured.RemoveNestedField(object.Object, "spec", "template", "metadata", "labels", version)
	unstructured.RemoveNestedField(object.Object, "spec", "template", "metadata", "annotations", "raygate.io/config-digest")
}
