package kuberay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/lookup/progress"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/kuberay"
	gen "github.com/raygate/raygate/test/property"
)

func decode(t *testing.T, object *unstructured.Unstructured) *kuberay.Object {
	t.Helper()
	decoded, err := kuberay.Decode(progress.Resource(object.GetKind()), "ml", object.GetName(), object.Object)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// An object in a file lacks the CRD's defaults, and must fare as the stored one does.
func TestAFileFaresAsTheStoredObjectDoes(t *testing.T) {
	kinds, err := gen.Kinds(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	built := 0
	for seed := range uint64(600) {
		kind := kinds[seed%uint64(len(kinds))]
		written := kind.Generate(seed, 0)
		stored, err := kind.Stored(written.DeepCopy())
		if err != nil || stored.GetAPIVersion() != "ray.io/v1" {
			continue
		}
		fromFile, fromCluster := decode(t, written), decode(t, stored)
		if (fromFile.Rejection == nil) != (fromCluster.Rejection == nil) {
			t.Errorf("seed %d: %v in a file, and %v when stored", seed, fromFile.Rejection, fromCluster.Rejection)
		} else if fromFile.Rejection == nil {
			built += len(fromFile.Pods(t.Context(), kuberay.Surroundings{}))
		}
	}
	if built == 0 {
		t.Error("no pod was built")
	}
}

func TestPods(t *testing.T) {
	const pod = "{spec: {containers: [{name: ray, image: ray}]}}"
	job := fmt.Sprintf(`{rayClusterSpec: {enableInTreeAutoscaling: true, headGroupSpec: {template: %[1]s}, workerGroupSpecs: [
		{groupName: a, template: %[1]s}, {groupName: b, replicas: 3, template: %[1]s}, {groupName: c_d, template: %[1]s}]}}`, pod)
	for _, template := range []string{job, "{spec: " + job + "}"} {
		var cron unstructured.Unstructured
		if err := yaml.Unmarshal([]byte(`{apiVersion: ray.io/v1, kind: RayCronJob, metadata: {name: n1}, spec: {schedule: "@daily", timeZone: Asia/Tokyo, jobTemplate: `+template+"}}"), &cron); err != nil {
			t.Fatal(err)
		}
		object := decode(t, &cron)
		if object.Rejection != nil {
			t.Fatal(object.Rejection)
		}
		for noWait, added := range map[bool]string{false: "[wait-gcs-ready]", true: "[]"} {
			pods := object.Pods(t.Context(), kuberay.Surroundings{NoWaitContainer: noWait})
			var got []string
			for _, built := range pods {
				bare := built.WithoutAdded().Spec
				got = append(got, fmt.Sprint(slices.Index(pods, built), built.Added, len(bare.Containers)+len(bare.InitContainers), built.Job != nil))
			}
			want := []string{"0 [autoscaler] 1 false", "1 " + added + " 1 false", "1 " + added + " 1 false", "3 " + added + " 1 false", "4 [] 1 true"}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		}
	}
}

func parse(t *testing.T, kind, spec string) *kuberay.Object {
	t.Helper()
	var object unstructured.Unstructured
	if err := yaml.Unmarshal(fmt.Appendf(nil, "{apiVersion: ray.io/v1, kind: %s, metadata: {name: train}, spec: %s}", kind, spec), &object); err != nil {
		t.Fatal(err)
	}
	return decode(t, &object)
}

const (
	rayPod    = "template: {spec: {containers: [{name: ray, image: ray}]}}"
	headGroup = "headGroupSpec: {" + rayPod + "}"
)

func TestTheOperatorIsTakenToHaveTheFeaturesThatAnObjectUses(t *testing.T) {
	const labelRefs = `workerGroupSpecs: [{groupName: a, labelRefs: [{valueFrom: {nodeRef: {fieldPath: "metadata.labels['rack']"}}}], ` + rayPod + "}]"
	const idling = "enableInTreeAutoscaling: true, autoscalerOptions: {version: v2}, idleTerminationOptions: {timeoutSeconds: 60}"
	for fields, rejection := range map[string]string{
		"gcsFaultToleranceOptions: {redisAddress: redis, activePassiveHeadOptions: {enabled: true}}": "",
		"rayVersion: 2.52.0, " + labelRefs: "",
		"rayVersion: 2.44.0, " + labelRefs: "minimum Ray version is 2.45.0",
		"rayVersion: 2.60.0, " + idling:    "",
		"rayVersion: 2.52.0, " + idling:    "requires Ray version 2.60.0",
	} {
		got := parse(t, "RayCluster", "{"+headGroup+", "+fields+"}").Rejection
		if (got == nil) != (rejection == "") || got != nil && !strings.Contains(got.Error(), rejection) {
			t.Errorf("%s: got %v, want %q", fields, got, rejection)
		}
	}
}

// An empty image would make the API server refuse a pod that the operator gives its default.
func TestACollectorWithoutAnImageIsTriedWithRays(t *testing.T) {
	for image, want := range map[string]string{"": "ray", "own": "own"} {
		object := parse(t, "RayCluster", fmt.Sprintf(`{%s, workerGroupSpecs: [{groupName: a, %s}], historyServerOptions: {collectorOptions: {image: %q,
			env: [{name: STORAGE_BACKEND, value: gcs}, {name: GCS_BUCKET, value: history}]}}}`, headGroup, rayPod, image))
		if object.Rejection != nil {
			t.Fatal(object.Rejection)
		}
		var got []string
		for _, pod := range object.Pods(t.Context(), kuberay.Surroundings{}) {
			got = append(got, pod.Spec.Containers[1].Image)
		}
		if diff := cmp.Diff([]string{want, want}, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestARayCronJobsJobsGetItsTemplatesAnnotations(t *testing.T) {
	for annotations, rejected := range map[string]bool{"{}": false, `{ray.io/ft-enabled: "true"}`: true} {
		object := parse(t, "RayCronJob", `{schedule: "@daily", jobTemplate: {metadata: {annotations: `+annotations+`},
			spec: {rayClusterSpec: {gcsFaultToleranceOptions: {redisAddress: redis}, `+headGroup+"}}}}")
		if (object.Rejection != nil) != rejected {
			t.Errorf("with %s: %v", annotations, object.Rejection)
		}
	}
}
