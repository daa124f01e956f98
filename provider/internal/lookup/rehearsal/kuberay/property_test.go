package kuberay_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/lookup/operator"
	"github.com/raygate/raygate/provider/internal/lookup/progress"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/kuberay"
	gen "github.com/raygate/raygate/test/property"
)

// reachesBuilders fails the test if an object that the CRD accepts crashes a validator or a builder.
func reachesBuilders(t *testing.T, kind gen.Kind, written *unstructured.Unstructured) bool {
	t.Helper()
	object, err := kuberay.Decode(progress.Resource(kind.Name), "ml", written.GetName(), written.Object, operator.Settings{})
	if err == nil && object.Rejection == nil {
		if _, err = object.Pods(t.Context(), kuberay.Surroundings{}); err == nil {
			return true
		}
	}
	if errors.Is(err, kuberay.ErrCrash) {
		if _, refusal := kind.Stored(written); refusal == nil {
			text, _ := written.MarshalJSON()
			t.Fatalf("%v:\n%s", err, text)
		}
	}
	return false
}

func crds(t *testing.T) []gen.Kind {
	t.Helper()
	kinds, err := gen.Kinds(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return kinds
}

// An object in a file lacks the CRD's defaults, and must fare as the stored one does.
func TestNoGeneratedObjectCrashesKubeRay(t *testing.T) {
	kinds, built := crds(t), 0
	for seed := range uint64(600) {
		kind := kinds[seed%uint64(len(kinds))]
		written := kind.Generate(seed, 0)
		stored, err := kind.Stored(written)
		if err != nil {
			continue
		}
		fromFile, fromCluster := reachesBuilders(t, kind, written), reachesBuilders(t, kind, stored)
		if fromFile != fromCluster && kind.APIVersion == "ray.io/v1" {
			t.Errorf("seed %d: pods are built from the file: %t, and from the stored object: %t", seed, fromFile, fromCluster)
		}
		if fromFile {
			built++
		}
	}
	if built < 50 {
		t.Errorf("only %d objects reached the builders", built)
	}
}

const (
	bareCluster = headGroup + ", workerGroupSpecs: [{groupName: a, " + rayPod + "}]"
	// fullCluster has what the validators demand before they let the other fields of a feature through.
	fullCluster = bareCluster + `, rayVersion: 2.60.0, enableInTreeAutoscaling: true, autoscalerOptions: {version: v2},
		authOptions: {mode: token}, tlsOptions: {enabled: true}, gcsFaultToleranceOptions: {redisAddress: redis},
		historyServerOptions: {collectorOptions: {env: [{name: A}, {name: STORAGE_BACKEND, value: gcs}, {name: GCS_BUCKET, value: b}]}}`
)

// soundObjects are what each field is tried in, the plainest first.
func soundObjects(t *testing.T, kind string) (objects []*unstructured.Unstructured) {
	const (
		stored   = bareCluster + ", gcsFaultToleranceOptions: {backend: rocksdb}, networkPolicy: {workerGroups: [{groupName: a}]}"
		upgrade  = "upgradeStrategy: {type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: {gatewayClassName: g, stepSizePercent: 1, intervalSeconds: 1}}"
		deletion = "deletionStrategy: {onSuccess: {policy: DeleteSelf}, onFailure: {policy: DeleteSelf}}"
	)
	jobs := []string{"{rayClusterSpec: {%s}}", "{submissionMode: SidecarMode, shutdownAfterJobFinishes: true, " + deletion + ", rayClusterSpec: {%s}}"}
	const cron = `{schedule: "@daily", timeZone: UTC, jobTemplate: {spec: `
	specs := map[string][]string{
		"RayCluster": {"{%s}"},
		"RayJob":     jobs,
		"RayService": {"{rayClusterConfig: {%s}}", "{" + upgrade + ", rayClusterConfig: {%s}}"},
		"RayCronJob": {cron + jobs[0] + "}}", cron + jobs[1] + "}}"},
	}
	for _, spec := range specs[kind] {
		for _, cluster := range []string{bareCluster, fullCluster, stored} {
			if object := manifest(t, kind, fmt.Sprintf(spec, cluster)); decode(t, object).Rejection == nil {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// sharedField matches the deeper fields of a RayCluster's or a RayJob's spec inside another kind. They are tried in their own.
var sharedField = regexp.MustCompile(`^spec\.(rayClusterSpec|rayClusterConfig|jobTemplate\.spec)\.\w+\.\w+\.`)

func isPodTemplate(field string) bool { return field == "template" || field == "submitterPodTemplate" }

func has(value any, path []string) bool {
	if list, isList := value.([]any); isList && len(list) > 0 {
		value = list[0]
	}
	object, _ := value.(map[string]any)
	return value != nil && (len(path) == 0 || has(object[path[0]], path[1:]))
}

func TestNoFieldCrashesKubeRay(t *testing.T) {
	const maxRounds = 30
	var neverBuilt []string
	for _, kind := range crds(t) {
		if kind.APIVersion != "ray.io/v1" {
			continue
		}
		objects := soundObjects(t, kind.Name)
		for _, path := range kind.Fields() {
			field := strings.Join(path, ".")
			if sharedField.MatchString(field) {
				continue
			}
			// Values are drawn until the validators let one through.
			seeds, built := fnv.New64(), false
			for round := 0; round < maxRounds && !built; round++ {
				for _, object := range objects {
					_, _ = seeds.Write([]byte(field))
					built = reachesBuilders(t, kind, kind.With(object, path, seeds.Sum64())) || has(object.Object, path) || built
					// What lies inside a pod's template needs no feature.
					if built && slices.ContainsFunc(path, isPodTemplate) {
						break
					}
				}
			}
			isBelow := func(parent string) bool { return strings.HasPrefix(kind.Name+" "+field, parent+".") }
			if !built && !slices.ContainsFunc(neverBuilt, isBelow) {
				neverBuilt = append(neverBuilt, kind.Name+" "+field)
			}
		}
	}
	// KubeRay allows these only in a RayCluster that stands alone.
	want := []string{
		"RayJob spec.rayClusterSpec.idleTerminationOptions", "RayJob spec.rayClusterSpec.upgradeStrategy.type",
		"RayService spec.rayClusterConfig.idleTerminationOptions", "RayService spec.rayClusterConfig.upgradeStrategy.type",
		"RayCronJob spec.jobTemplate.spec.rayClusterSpec.idleTerminationOptions",
	}
	if diff := cmp.Diff(want, neverBuilt); diff != "" {
		t.Errorf("the fields that never reach the builders (-want +got):\n%s", diff)
	}
}

// The operator crashes on this too: it writes the accelerator into the map that it parsed from null.
func TestACrashInKubeRayIsAnError(t *testing.T) {
	object := parse(t, "RayCluster", `{headGroupSpec: {rayStartParams: {resources: "null"},
		template: {spec: {containers: [{name: ray, image: ray, resources: {limits: {google.com/tpu: 4}}}]}}}}`)
	if _, err := object.Pods(t.Context(), kuberay.Surroundings{}); !errors.Is(err, kuberay.ErrCrash) {
		t.Errorf("got %v", err)
	}
}
