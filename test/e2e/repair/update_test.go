package repair

import (
	"errors"
	"fmt"
	"strconv"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/workload"
)

func repaired(t *testing.T, ns *e2e.Tenant, ray workload.Ray) *unstructured.Unstructured {
	t.Helper()
	verdict, stored := ns.ServerSideApply(ray)
	e2e.Must(t, e2e.Repaired(verdict, stored))
	return stored
}

func TestReplayFindsGroupsByName(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	gpu, cpu := hiding(), workload.Pod{Group: "cpu", Image: workload.Public, Secrets: []string{"other"}}
	gpu.Group = "gpu"
	repaired(t, ns, workload.Ray{Head: mended(), Workers: []workload.Pod{gpu, cpu}})

	verdict, stored := ns.ServerSideApply(workload.Ray{Head: mended(), Workers: []workload.Pod{cpu, gpu}})
	e2e.Expect(t, verdict)
	e2e.Holds(t, stored, workerSecrets, `[{"name":"other"}]`)
	e2e.Holds(t, stored, "spec.workerGroupSpecs[1].template.spec.imagePullSecrets", `[{"name":"other"},{"name":"team-registry"}]`)
}

func TestReplayNeedsNoLookup(t *testing.T) {
	ns := tenant(t)
	ray := workload.Ray{Head: hiding(), Workers: []workload.Pod{hiding()}}
	repaired(t, ns, ray)
	// A lookup would now find nothing to repair with.
	ns.Link("default")

	const pulls = `raygate_lookup_duration_seconds_count{lookup="pull"}`
	before := e2e.Metric(t, s, pulls)
	ns.ExpectSteady(ray.In(ns.Name))
	if made := e2e.Metric(t, s, pulls) - before; made != 0 {
		t.Errorf("applying again made %d pull lookups", made)
	}
}

func TestUpdateThatChangesNoImageSecretOrAccountIsNeverPatched(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	// The cluster comes to need a repair only after it is stored.
	ns.Secret("other", "private.test")
	stored := ns.Store(workload.Ray{Head: hiding(), Workers: []workload.Pod{hiding()}})
	ns.Secret("other", "hub.test")

	for _, operation := range []string{
		e2e.Set("spec.workerGroupSpecs[0].replicas", "3"),
		e2e.Set("spec.suspend", "true"),
		e2e.Set("metadata.labels", `{"team": "vision"}`),
	} {
		e2e.Must(t, e2e.Untouched(ns.Patch(stored, operation), stored))
	}
	// An edit of a pod is judged, and may be warned of the old fault.
	edit := ns.Patch(stored, e2e.Set("spec.headGroupSpec.template.spec.containers[0].env", `[{"name": "A", "value": "b"}]`))
	if edit.Denied || len(edit.Notes) > 0 {
		t.Errorf("want it admitted with no repair, but it was %s", edit)
	}
	e2e.Holds(t, stored, e2e.HeadSecrets, `[{"name":"other"}]`)
	e2e.Holds(t, stored, workerSecrets, `[{"name":"other"}]`)
}

func TestUpdateThatBringsTheFaultIsRepaired(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	stored := ns.Store(workload.With(workload.Private))
	e2e.Must(t, e2e.Repaired(ns.Patch(stored, e2e.Set("spec.enableInTreeAutoscaling", "true")), stored))
	e2e.Holds(t, stored, e2e.HeadSecrets, `[{"name":"team-registry"}]`)
}

func TestChildIsAsItsParentSays(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	parent := repaired(t, ns, workload.Ray{Kind: workload.Service, Head: hiding(), Workers: []workload.Pod{hiding()}})
	owners := []any{map[string]any{"apiVersion": "ray.io/v1", "kind": "RayService", "name": parent.GetName(), "uid": string(parent.GetUID()), "controller": true}}

	// KubeRay copies the parent's spec and annotations.
	child := workload.Ray{
		Annotations: parent.GetAnnotations(),
		Set:         map[string]any{"metadata.ownerReferences": owners, "spec": e2e.Field(parent, workload.Service.ClusterField())},
	}
	verdict, stored := ns.Create(child)
	e2e.Must(t, errors.Join(e2e.Is(verdict), e2e.SameSpec(child.In(ns.Name), stored)))

	stray := workload.Ray{Head: hiding(), Set: map[string]any{"metadata.ownerReferences": owners}}
	e2e.Expect(t, ns.Judge(stray), e2e.Denial("secret-not-inherited", e2e.HeadSecrets))
}

func TestUndoIsDeniedWhileTheWebhookIsDown(t *testing.T) {
	ns := tenant(t)
	ray := workload.Ray{Head: mended(), Workers: []workload.Pod{hiding()}}
	before := repaired(t, ns, ray)

	e2e.WithoutWebhook(t, s)
	e2e.Eventually(t, "the webhook to be gone", func() error { return e2e.Is(ns.Judge(ray), e2e.Denial("secret-not-inherited", workerSecrets)) })

	// A client-side apply replaces the whole list of groups.
	output, _ := ns.Kubectl(ray.In(ns.Name), "apply", "--validate=false", "--openapi-patch=false", "-f", "-")
	e2e.Mentions(t, output, "denied the request", "repair-undone: ", "["+workerSecrets+"]")
	e2e.Must(t, e2e.SameSpec(before, ns.Get(before)))

	// A server-side apply merges groups and secrets by name, so it leaves the repair alone.
	verdict, after := ns.ServerSideApply(ray)
	e2e.Must(t, errors.Join(e2e.Is(verdict), e2e.SameSpec(before, after)))
	e2e.Expect(t, ns.Patch(before, e2e.Set("spec.workerGroupSpecs[0].replicas", "4")))
}

func TestForgedRecordGainsNothing(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	ns.Link("default")
	forged := map[string]string{e2e.RepairRecord: `{"version": 1, "revision": "", "repairs": [
		{"kind": "secrets", "by": "RayImagePull", "role": "head", "group": "", "from": ["other"], "to": ["other", "team-registry"]},
		{"kind": "image", "by": "RayImagePull", "role": "head", "group": "", "container": "ray", "from": "` + workload.Public + `", "to": "` + workload.Private + `"}]}`}

	t.Run("it excuses no error and adds no secret", func(t *testing.T) {
		e2e.Expect(t, ns.Judge(workload.Ray{Annotations: forged, Head: hiding()}), e2e.Denial("pull-unauthorized", e2e.HeadImage))
	})
	t.Run("it is not replayed", func(t *testing.T) {
		ray := workload.Ray{Annotations: forged, Head: workload.Pod{Image: workload.Public, Secrets: []string{"other"}}}
		stored := ns.Store(ray)
		e2e.Must(t, e2e.SameSpec(ray.In(ns.Name), stored))
		ns.ExpectSteady(ray.In(ns.Name))
		e2e.Expect(t, ns.Patch(stored, e2e.Set(e2e.HeadImage, strconv.Quote(workload.Private))), e2e.Denial("pull-unauthorized", e2e.HeadImage))
	})
	t.Run("one that is no record at all does no harm", func(t *testing.T) {
		ns.Link("default", "team-registry")
		for i, text := range []string{"", "{", `{"version": 1, "repairs": 7}`, `{"version": 1, "repairs": [null, {"kind": "secrets", "to": 3}]}`} {
			ray := workload.Ray{Name: fmt.Sprint("junk-", i), Annotations: map[string]string{e2e.RepairRecord: text}, Head: hiding()}
			before := repaired(t, ns, ray)
			verdict, after := ns.ServerSideApply(ray)
			e2e.Must(t, errors.Join(e2e.Is(verdict), e2e.SameSpec(before, after)))
			e2e.Holds(t, after, e2e.HeadSecrets, `[{"name":"other"},{"name":"team-registry"}]`)
		}
	})
}
