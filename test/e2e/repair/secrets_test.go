package repair

import (
	"errors"
	"fmt"
	"strconv"
	"testing"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/common"
	corev1 "k8s.io/api/core/v1"
	kruntime "k8s.io/apimachinery/pkg/runtime"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/workload"
)

func TestHiddenSecretIsAppended(t *testing.T) {
	t.Parallel()
	for _, kind := range workload.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			public := workload.Pod{Image: workload.Public, Secrets: []string{"other"}}
			tenant(t).ExpectRepair(
				workload.Ray{Kind: kind, Head: hiding(), Workers: []workload.Pod{public, hiding()}},
				workload.Ray{Kind: kind, Head: mended(), Workers: []workload.Pod{public, mended()}},
			)
		})
	}
}

func TestAutoscalingHeadGetsTheSecretThatItLoses(t *testing.T) {
	t.Parallel()
	inheriting := workload.Pod{Image: workload.Private}
	tenant(t).ExpectRepair(
		workload.Ray{Autoscaling: true, Head: inheriting, Workers: []workload.Pod{inheriting}},
		workload.Ray{Autoscaling: true, Head: workload.Pod{Image: workload.Private, Secrets: []string{"team-registry"}}, Workers: []workload.Pod{inheriting}},
	)
}

// job has a secret on its head alone, in a namespace whose default account has none.
func job(image string) workload.Ray {
	return workload.Ray{Kind: workload.Job, Head: workload.Pod{Image: image, Secrets: []string{"team-registry"}}}
}

func TestSubmitterIsKubeRaysOwnPlusTheSecret(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	ns.Link("default")

	var typed rayv1.RayJob
	e2e.Must(t, kruntime.DefaultUnstructuredConverter.FromUnstructured(job(workload.Private).In(ns.Name).Object, &typed))
	built := common.GetSubmitterTemplate(&typed.Spec, typed.Spec.RayClusterSpec).Spec
	built.ImagePullSecrets = []corev1.LocalObjectReference{{Name: "team-registry"}}
	spec, err := kruntime.DefaultUnstructuredConverter.ToUnstructured(&built)
	e2e.Must(t, err)
	twin := job(workload.Private)
	twin.Set = map[string]any{"spec.submitterPodTemplate.spec": spec}

	ns.ExpectRepair(job(workload.Private), twin)
}

func TestGeneratedSubmitterFollowsTheHead(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"client-side": nil, "server-side": {"--server-side"}} {
		t.Run(name, func(t *testing.T) {
			ns := tenant(t)
			ns.Link("default")
			for _, image := range []string{workload.Private, "private.test/team/ray:multi", "private.test/team/tools:2.52.0"} {
				manifest := job(image).In(ns.Name)
				ns.KubectlApply(manifest, flags...)
				e2e.Holds(t, ns.Get(manifest), "spec.submitterPodTemplate.spec.containers[0].image", strconv.Quote(image))
				e2e.Holds(t, ns.Get(manifest), "spec.submitterPodTemplate.spec.imagePullSecrets", `[{"name":"team-registry"}]`)
			}
		})
	}
}

func TestOneRepairMayLeadToAnother(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	ns.Link("default")
	ns.Link("trainer", "team-registry", "unrelated")
	head := hiding()
	head.Account, head.Sidecars = "trainer", []corev1.Container{{Name: "tools", Image: "eu.corp.test/team/tools:2.52.0"}}

	verdict, stored := ns.Create(workload.Ray{Kind: workload.Job, Head: head})
	e2e.Must(t, errors.Join(e2e.Is(verdict), e2e.Repaired(verdict, stored)))
	e2e.Holds(t, stored, "spec.submitterPodTemplate.spec.imagePullSecrets", `[{"name":"team-registry"}]`)
	secrets := fmt.Sprint(e2e.Field(stored, "spec.rayClusterSpec.headGroupSpec.template.spec.imagePullSecrets"))
	e2e.Mentions(t, secrets, "other", "team-registry", "unrelated")
	ns.ExpectSteady(workload.Ray{Kind: workload.Job, Head: head}.In(ns.Name))
}

func TestNothingIsGuessed(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	ns.Link("default")
	t.Run("not a secret that the workload does not name", func(t *testing.T) {
		e2e.Expect(t, ns.Judge(workload.With(workload.Private)), e2e.Denial("pull-unauthorized", e2e.HeadImage))
	})
	t.Run("not a tag", func(t *testing.T) {
		e2e.Expect(t, ns.Judge(workload.With(workload.Missing)), e2e.Denial("image-not-found", e2e.HeadImage))
	})
}

func TestNoRepairUnlessItLeavesNoError(t *testing.T) {
	t.Parallel()
	verdict := tenant(t).Judge(workload.Ray{Head: hiding(), Workers: []workload.Pod{{Image: "public.test/open/absent:2.52.0"}}})
	e2e.Expect(t, verdict, e2e.Denial("secret-not-inherited", e2e.HeadSecrets), e2e.Denial("image-not-found", e2e.WorkerImage))
	if len(verdict.Notes) > 0 {
		t.Errorf("a repair was announced: %s", verdict)
	}
}

func TestFieldsOfANewerKubeRaySurvive(t *testing.T) {
	ns := tenant(t)
	const schema = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"
	for _, parent := range []string{schema, schema + "/properties/headGroupSpec/properties/template/properties/spec"} {
		_, err := ns.Kubectl(nil, "patch", "crd", "rayclusters.ray.io", "--type", "json", "-p",
			`[{"op": "add", "path": "`+parent+`/properties/novelty", "value": {"x-kubernetes-preserve-unknown-fields": true}}]`)
		e2e.Must(t, err)
	}
	novelty := map[string]any{"size": int64(1<<53 + 1), "list": []any{"<a>", false}}
	ray := workload.Ray{Head: hiding(), Set: map[string]any{"spec.novelty": novelty, "spec.headGroupSpec.template.spec.novelty": novelty}}
	twin := ray
	twin.Head = mended()
	e2e.Eventually(t, "the API server to know the fields", func() error {
		if _, object := ns.Try(twin); e2e.Field(object, "spec.headGroupSpec.template.spec.novelty") == nil {
			return errors.New("they are pruned")
		}
		return nil
	})

	verdict, stored := ns.Create(ray)
	e2e.Must(t, e2e.Repaired(verdict, stored))
	for field := range ray.Set {
		e2e.Holds(t, stored, field, `{"list":["\u003ca\u003e",false],"size":9007199254740993}`)
	}
}
