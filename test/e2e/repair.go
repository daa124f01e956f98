package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// RepairMark starts the warning that tells of a repair.
const RepairMark = "raygate repair: "

// RepairRecord is the annotation that records repairs.
const RepairRecord = "raygate.io/repairs"

// SameSpec returns an error that shows how two objects' specs differ, if they do.
func SameSpec(want, got *unstructured.Unstructured) error {
	if diff := cmp.Diff(want.Object["spec"], got.Object["spec"]); diff != "" {
		return fmt.Errorf("spec (-want +got):\n%s", diff)
	}
	return nil
}

// Repaired returns an error unless admission let the object in with a note and a record of a repair.
func Repaired(verdict stack.Verdict, object *unstructured.Unstructured) error {
	noted := slices.ContainsFunc(verdict.Notes, func(note string) bool { return strings.HasPrefix(note, RepairMark) })
	if verdict.Denied || !noted || object.GetAnnotations()[RepairRecord] == "" {
		return fmt.Errorf("want a repair, but it was %s\nwith annotations %v", verdict, object.GetAnnotations())
	}
	return nil
}

// Untouched returns an error unless admission let the object in with neither a finding nor a repair.
func Untouched(verdict stack.Verdict, object *unstructured.Unstructured) error {
	if len(verdict.Notes) > 0 || object.GetAnnotations()[RepairRecord] != "" {
		return fmt.Errorf("want no repair, but it was %s\nwith annotations %v", verdict, object.GetAnnotations())
	}
	return Is(verdict)
}

// AwaitRepair waits until the webhook, which follows the cluster by watches, would repair a workload.
func (n *Tenant) AwaitRepair(ray workload.Ray) {
	n.t.Helper()
	Eventually(n.t, "a repair", func() error { return Repaired(n.Try(ray)) })
}

// ExpectRepair stores a broken workload, which must come out as its mended twin, and returns it. It also checks what holds
// for every repair: a dry run gives the same, a second repair changes nothing, and neither does applying the original again.
func (n *Tenant) ExpectRepair(broken, mended workload.Ray) *unstructured.Unstructured {
	n.t.Helper()
	verdict, want := n.Try(mended)
	Must(n.t, Untouched(verdict, want))

	verdict, trial := n.Try(broken)
	Must(n.t, errors.Join(Is(verdict), Repaired(verdict, trial), SameSpec(want, trial)))

	manifest := broken.In(n.Name)
	Mentions(n.t, n.KubectlApply(manifest), "Warning: "+RepairMark)
	stored := n.Get(manifest)
	Must(n.t, SameSpec(want, stored))
	if dry, wet := trial.GetAnnotations()[RepairRecord], stored.GetAnnotations()[RepairRecord]; dry != wet {
		n.t.Errorf("the dry run recorded %s, and the real one %s", dry, wet)
	}

	twice := stored.DeepCopy()
	twice.SetName("twice")
	twice.SetResourceVersion("")
	verdict, err := n.s.Create(n.t.Context(), twice, client.DryRunAll)
	Must(n.t, errors.Join(err, Is(verdict), SameSpec(want, twice)))
	if len(verdict.Notes) > 0 || !maps.Equal(twice.GetAnnotations(), stored.GetAnnotations()) {
		n.t.Errorf("a second repair was not idle: %s\n%v", verdict, twice.GetAnnotations())
	}
	n.ExpectSteady(manifest)
	return stored
}

// ExpectSteady applies a stored object's original manifest again in every way, and expects the same spec and generation after each.
func (n *Tenant) ExpectSteady(manifest *unstructured.Unstructured) {
	n.t.Helper()
	before := n.Get(manifest)
	for _, way := range []struct {
		name  string
		apply func()
	}{
		{"client-side apply", func() { n.KubectlApply(manifest) }},
		{"server-side apply", func() { n.mustApplyAs("kubectl", manifest) }},
		{"Argo CD's apply", func() { n.mustApplyAs("argocd-controller", manifest) }},
		{"client-side apply after those", func() { n.KubectlApply(manifest) }},
		{"replace", func() {
			replacement := manifest.DeepCopy()
			replacement.SetResourceVersion(n.Get(manifest).GetResourceVersion())
			Must(n.t, n.s.Client.Update(n.t.Context(), replacement))
		}},
	} {
		way.apply()
		after := n.Get(manifest)
		if err := SameSpec(before, after); err != nil || after.GetGeneration() != before.GetGeneration() {
			n.t.Fatalf("%s took the generation from %d to %d: %v", way.name, before.GetGeneration(), after.GetGeneration(), err)
		}
	}
}

func (n *Tenant) mustApplyAs(manager client.FieldOwner, manifest *unstructured.Unstructured) {
	n.t.Helper()
	Must(n.t, n.s.Client.Apply(n.t.Context(), client.ApplyConfigurationFromUnstructured(manifest.DeepCopy()), manager, client.ForceOwnership))
}

// KubectlApply runs `kubectl apply`, which must succeed, and returns what it printed.
func (n *Tenant) KubectlApply(manifest *unstructured.Unstructured, flags ...string) string {
	n.t.Helper()
	// Reading KubeRay's schemas takes kubectl seconds, and a custom resource's patch is the same without them.
	output, err := n.Kubectl(manifest, append([]string{"apply", "--validate=false", "--openapi-patch=false", "-f", "-"}, flags...)...)
	Must(n.t, err)
	return output
}

// ServerSideApply applies a workload as a deployment tool does, and returns what is stored if it is admitted.
func (n *Tenant) ServerSideApply(ray workload.Ray) (stack.Verdict, *unstructured.Unstructured) {
	n.t.Helper()
	object := ray.In(n.Name)
	return n.Observe(func(ctx context.Context) error {
		return n.s.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), stack.FieldOwner, client.ForceOwnership)
	}), object
}

// Field returns the value of a field given as in a finding, or nil.
func Field(object *unstructured.Unstructured, field string) any {
	var value any = object.Object
	for part := range strings.FieldsFuncSeq(field, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		index, err := strconv.Atoi(part)
		if list, _ := value.([]any); err == nil && index < len(list) {
			value = list[index]
		} else {
			fields, _ := value.(map[string]any)
			value = fields[part]
		}
	}
	return value
}

// Holds fails the test unless a field has a value, written as compact JSON.
func Holds(t testing.TB, object *unstructured.Unstructured, field, want string) {
	t.Helper()
	got, err := json.Marshal(Field(object, field))
	Must(t, err)
	if string(got) != want {
		t.Errorf("%s is %s, want %s", field, got, want)
	}
}
