package kuberay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/lookup/operator"
	"github.com/raygate/raygate/provider/internal/lookup/progress"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/kuberay"
)

func decode(t *testing.T, object *unstructured.Unstructured) *kuberay.Object {
	t.Helper()
	decoded, err := kuberay.Decode(progress.Resource(object.GetKind()), "ml", object.GetName(), object.Object, operator.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func build(t *testing.T, object *kuberay.Object, settings operator.Settings) []*kuberay.Pod {
	t.Helper()
	if object.Rejection != nil {
		t.Fatal(object.Rejection)
	}
	pods, err := object.Pods(t.Context(), kuberay.Surroundings{Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	return pods
}

func addedNames(pod *kuberay.Pod) (names []string) {
	for _, added := range pod.Added {
		names = append(names, added.Name)
	}
	return names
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
		for injection, added := range map[string]string{"": "[wait-gcs-ready]", "false": "[]"} {
			pods := build(t, object, operator.Settings{Env: env{operator.InitContainerInjection: injection}})
			var got []string
			for _, built := range pods {
				bare := built.WithOnly().Spec
				got = append(got, fmt.Sprint(slices.Index(pods, built), addedNames(built), len(bare.Containers)+len(bare.InitContainers), built.Job != nil))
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
	return decode(t, manifest(t, kind, spec))
}

func manifest(t *testing.T, kind, spec string) *unstructured.Unstructured {
	t.Helper()
	var object unstructured.Unstructured
	if err := yaml.Unmarshal(fmt.Appendf(nil, "{apiVersion: ray.io/v1, kind: %s, metadata: {name: train}, spec: %s}", kind, spec), &object); err != nil {
		t.Fatal(err)
	}
	return &object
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
		var got []string
		for _, pod := range build(t, object, operator.Settings{}) {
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

func TestARedisLoginNeedsNoStartParameters(t *testing.T) {
	const cluster = "{gcsFaultToleranceOptions: {redisAddress: redis, redisUsername: {value: a}, redisPassword: {value: b}}, " + headGroup + "}"
	for kind, spec := range map[string]string{
		"RayCluster": cluster,
		"RayJob":     "{rayClusterSpec: " + cluster + "}",
		"RayService": "{rayClusterConfig: " + cluster + "}",
		"RayCronJob": `{schedule: "@daily", jobTemplate: {spec: {rayClusterSpec: ` + cluster + "}}}",
	} {
		command := build(t, parse(t, kind, spec), operator.Settings{})[0].Spec.Containers[0].Args[0]
		if !strings.Contains(command, "--redis-password=$REDIS_PASSWORD") {
			t.Errorf("the head of a %s runs %s", kind, command)
		}
	}
}

func TestTheInitContainerForTLSComesBeforeTheUsers(t *testing.T) {
	for own, want := range map[string]string{
		"fetch":               "[wait-for-tls-ip-san wait-gcs-ready] true",
		"wait-gcs-ready":      "[wait-for-tls-ip-san wait-gcs-ready] true",
		"wait-for-tls-ip-san": "[wait-gcs-ready] false",
	} {
		worker := build(t, parse(t, "RayCluster", "{"+headGroup+`, tlsOptions: {enabled: true}, workerGroupSpecs: [{groupName: a,
			template: {spec: {initContainers: [{name: `+own+", image: own}], containers: [{name: ray, image: ray}]}}}]}"), operator.Settings{})[1]
		if got := fmt.Sprint(addedNames(worker), worker.ShiftsInitContainers()); got != want {
			t.Errorf("beside %s: got %s, want %s", own, got, want)
		}
		if left := worker.WithOnly().Spec.InitContainers; len(left) != 1 || left[0].Image != "own" {
			t.Errorf("beside %s, these are taken for the user's: %v", own, left)
		}
	}
}

func TestAJobsMetadataNeedsARayThatTakesIt(t *testing.T) {
	for fields, rejected := range map[string]bool{"": true, "submissionMode: SidecarMode,": true, "submissionMode: HTTPMode,": false} {
		object := parse(t, "RayJob", "{"+fields+"metadata: {team: a}, rayClusterSpec: {rayVersion: 2.5.0, "+headGroup+"}}")
		if (object.Rejection != nil) != rejected {
			t.Errorf("with %q: %v", fields, object.Rejection)
		}
	}
}
