package admission

import (
	"slices"
	"strconv"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// broken stores a cluster and then deletes the Secret that its pods need.
func broken(t *testing.T) (*e2e.Tenant, *unstructured.Unstructured) {
	t.Helper()
	ns := e2e.NewTenant(t, s)
	secret := ns.Secret("team-registry", "private.test")
	pod := workload.Pod{Image: workload.Private, Secrets: []string{"team-registry"}}
	ray := workload.Ray{Head: pod, Workers: []workload.Pod{pod}}
	object := ns.Store(ray)
	ns.Delete(secret)

	ray.Name = "twin"
	if verdict, _ := ns.Create(ray); !verdict.Denied {
		t.Fatalf("the cluster is not broken: its twin was %s", verdict)
	}
	return ns, object
}

func TestBrokenClusterCanBeManagedWithoutALookup(t *testing.T) {
	ns, object := broken(t)
	calls := e2e.Metric(t, s, stack.LookupCalls)
	for _, operation := range []string{
		e2e.Set("spec.workerGroupSpecs[0].replicas", "5"),
		e2e.Set("spec.workerGroupSpecs[0].scaleStrategy", `{"workersToDelete": ["worker-1"]}`),
		e2e.Set("spec.workerGroupSpecs[0].suspend", "true"),
		e2e.Set("spec.workerGroupSpecs[0].suspend", "false"),
		e2e.Set("spec.suspend", "true"),
		e2e.Set("spec.suspend", "false"),
		e2e.Set("metadata.labels", `{"team": "vision"}`),
		e2e.Set("metadata.finalizers", `["ray.io/gcs-ft-redis-cleanup-finalizer", "ray.openshift.ai/oauth-finalizer"]`),
		e2e.Set("metadata.finalizers", `["ray.io/gcs-ft-redis-cleanup-finalizer"]`),
	} {
		if err := e2e.Is(ns.Patch(object, operation)); err != nil {
			t.Errorf("%s: %v", operation, err)
		}
	}

	ns.Delete(object)
	e2e.Expect(t, ns.Patch(object, e2e.Set(e2e.HeadImage, strconv.Quote(workload.Missing))))
	e2e.Expect(t, ns.Patch(object, e2e.Set("metadata.finalizers", "[]")))
	if err := s.Client.Get(t.Context(), client.ObjectKeyFromObject(object), object); !apierrors.IsNotFound(err) {
		t.Errorf("the cluster is not gone: %v", err)
	}
	if made := e2e.Metric(t, s, stack.LookupCalls) - calls; made != 0 {
		t.Errorf("these updates made %d provider calls, want none", made)
	}
}

func TestUpdateIsDeniedOnlyForWhatItBrings(t *testing.T) {
	t.Parallel()
	ns, object := broken(t)

	verdict := ns.Patch(object, e2e.Set(e2e.WorkerImage, strconv.Quote(workload.Missing)))
	verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f stack.Finding) bool { return f.Severity == stack.Warning })
	e2e.Expect(t, verdict, e2e.Denial("image-not-found", e2e.WorkerImage))

	verdict = ns.Patch(object, e2e.Set(e2e.WorkerImage, strconv.Quote(workload.Public)))
	if verdict.Denied || !verdict.Has(stack.Warning, "pull-unauthorized") {
		t.Errorf("mending the workers alone should pass with a warning about the head, but it was %s", verdict)
	}
}

func TestUpdateThatBreaksAGoodClusterIsDenied(t *testing.T) {
	t.Parallel()
	ns := e2e.NewTenant(t, s)
	ns.Secret("team-registry", "private.test")
	ns.Secret("other", "hub.test")
	ns.Link("default", "team-registry")
	object := ns.Store(workload.With(workload.Private))

	e2e.Expect(t, ns.Patch(object, e2e.Set(e2e.HeadSecrets, `[{"name": "other"}]`)), e2e.Denial("secret-not-inherited", e2e.HeadSecrets))
	e2e.Expect(t, ns.Patch(object, e2e.Set("spec.enableInTreeAutoscaling", "true")), e2e.Denial("secret-not-inherited", e2e.HeadSecrets))
	e2e.Expect(t, ns.Patch(object, e2e.Set(e2e.HeadImage, strconv.Quote(workload.Missing))), e2e.Denial("image-not-found", e2e.HeadImage))
}
