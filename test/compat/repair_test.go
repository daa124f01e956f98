package compat_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

func TestStoredRepairsAreReplayed(t *testing.T) {
	s := e2e.Start(t, stack.Options{OpenShift: true})
	forEachRelease(t, func(t *testing.T, r release) { r.applyAgain(t, s) })
}

func (r release) objects(t *testing.T, name string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := stack.Decode(r.read(t, name))
	e2e.Must(t, errors.Join(err, e2e.Want(len(objects) > 0, "%s holds no object", name)))
	return objects
}

// applyAgain stores the repaired objects unseen by raygate, as an upgrade finds them, and applies their manifests.
// The namespace lacks the Secrets and the stream that the repairs came from, so only the record can restore them.
func (r release) applyAgain(t *testing.T, s *stack.Stack) {
	ns := e2e.NewUngovernedTenant(t, s)
	released := map[string]*unstructured.Unstructured{}
	for _, object := range r.objects(t, "repairs/stored.yaml") {
		object.SetNamespace(ns.Name)
		object.SetResourceVersion("")
		e2e.Must(t, s.Client.Create(t.Context(), object.DeepCopy()))
		released[object.GetName()] = ns.Get(object)
	}
	ns.ApplyYAML("apiVersion: v1\nkind: Namespace\nmetadata: {name: $NS}")
	awaitAdmission(t, ns)

	for _, manifest := range r.objects(t, "repairs/manifests.yaml") {
		manifest.SetNamespace(ns.Name)
		ns.ExpectSteady(manifest)
		want, got := released[manifest.GetName()], ns.Get(manifest)
		e2e.Must(t, e2e.SameSpec(want, got))
		if diff := cmp.Diff(repairRecord(t, want), repairRecord(t, got)); diff != "" {
			t.Errorf("%s's record (-released +today):\n%s", manifest.GetName(), diff)
		}
	}
}

// awaitAdmission waits until both the webhook and Gatekeeper act in the namespace.
func awaitAdmission(t *testing.T, ns *e2e.Tenant) {
	t.Helper()
	ns.Secret("probe", "private.test")
	ns.Secret("probe-unrelated", "hub.test")
	ns.Link("probe", "probe")
	ns.AwaitRepair(workload.Ray{Head: workload.Pod{Image: workload.Private, Account: "probe", Secrets: []string{"probe-unrelated"}}})
	e2e.Eventually(t, "a denial", func() error {
		if !ns.Judge(workload.With(workload.Missing)).Denied {
			return errors.New("a missing image is admitted")
		}
		return nil
	})
}

func repairRecord(t *testing.T, object *unstructured.Unstructured) any {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(object.GetAnnotations()[e2e.RepairRecord]), &value); err != nil {
		t.Fatalf("%s has no readable %s: %v", object.GetName(), e2e.RepairRecord, err)
	}
	return value
}
