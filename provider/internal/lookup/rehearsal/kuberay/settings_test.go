package kuberay_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/lookup/operator"
	"github.com/raygate/raygate/provider/internal/lookup/progress"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/kuberay"
	"github.com/raygate/raygate/test/tools"
)

type env = map[operator.Variable]string

func unusualEnv() env {
	return env{
		operator.InitContainerInjection: "false", operator.ProbesInjection: "False", operator.LoginShell: "true",
		operator.ClusterDomain: "corp.test", operator.DeterministicHeadName: "true", operator.Webhooks: "false",
	}
}

func podsAsJSON(t *testing.T, settings operator.Settings) string {
	t.Helper()
	text, err := json.MarshalIndent(build(t, parse(t, "RayCluster", "{"+fullCluster+"}"), settings), "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// KubeRay's builders, with the variable in their own process, are the reference. The head's name differs on purpose.
func TestAVariableOfTheOperatorHasTheEffectThatItHasInKubeRay(t *testing.T) {
	usual := podsAsJSON(t, operator.Settings{})
	for _, name := range []operator.Variable{operator.InitContainerInjection, operator.ProbesInjection, operator.LoginShell} {
		t.Run(string(name), func(t *testing.T) {
			got := podsAsJSON(t, operator.Settings{Env: env{name: unusualEnv()[name]}})
			t.Setenv(string(name), unusualEnv()[name])
			if diff := cmp.Diff(podsAsJSON(t, operator.Settings{}), got); diff != "" || got == usual {
				t.Errorf("it changes the pods: %t (-KubeRay +raygate)\n%s", got != usual, diff)
			}
		})
	}
	got := podsAsJSON(t, operator.Settings{Env: env{operator.ClusterDomain: "corp.test"}})
	if diff := cmp.Diff(strings.ReplaceAll(usual, "svc.cluster.local", "svc.corp.test"), got); diff != "" || got == usual {
		t.Errorf("CLUSTER_DOMAIN changes the pods: %t\n%s", got != usual, diff)
	}
}

// The package sets its process up when it starts, so the test runs itself again in another environment.
func TestRaygatesOwnEnvironmentChangesNothing(t *testing.T) {
	const wantFile = "RAYGATE_TEST_WANTED_PODS"
	pods := podsAsJSON(t, operator.Settings{})
	if file := os.Getenv(wantFile); file != "" {
		want, err := os.ReadFile(file)
		if diff := cmp.Diff(string(want), pods); diff != "" || err != nil {
			t.Error(err, diff)
		}
		return
	}
	file := filepath.Join(t.TempDir(), "pods.json")
	if err := os.WriteFile(file, []byte(pods), 0o600); err != nil {
		t.Fatal(err)
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name()+"|TestTheOperatorIsTakenToHave")
	again.Env = append(os.Environ(), wantFile+"="+file)
	for name, value := range unusualEnv() {
		again.Env = append(again.Env, string(name)+"="+value)
	}
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// A new release of KubeRay may read more. Teach operator.Variables and settings.go about it, and then add it here.
func TestKubeRayReadsNoOtherSetting(t *testing.T) {
	module, err := tools.ModuleDir(t.Context(), tools.KubeRayModule)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, file := range []string{"common/pod.go", "common/job.go", "utils/util.go", "utils/validation.go"} {
		source, err := os.ReadFile(filepath.Join(module, "controllers", "ray", file))
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`(?:Getenv|LookupEnv|features\.Enabled)\((?:\w+\.|")?(\w+)`).FindAllSubmatch(source, -1) {
			got = append(got, string(match[1]))
		}
	}
	want := strings.Fields(`ClusterDomainEnvKey ENABLE_DETERMINISTIC_HEAD_POD_NAME ENABLE_LOGIN_SHELL ENABLE_PROBES_INJECTION ENABLE_WEBHOOKS
		EnableInitContainerInjectionEnvKey GCSFaultToleranceActivePassiveHead GCSFaultToleranceEmbeddedStorage NodeLabelDelivery
		RayClusterHistoryServer RayClusterMTLS RayClusterNetworkPolicy RayJobDeletionPolicy RayMultiHostIndexing
		RayServiceIncrementalUpgrade SidecarSubmitterRestart`)
	if diff := cmp.Diff(want, slices.Compact(slices.Sorted(slices.Values(got)))); diff != "" {
		t.Error(diff)
	}
}

func TestAFeatureThatTheOperatorHasOffIsRejected(t *testing.T) {
	const (
		tls       = "{" + headGroup + ", tlsOptions: {enabled: true}}"
		suspended = "{" + headGroup + ", workerGroupSpecs: [{groupName: a, suspend: true, " + rayPod + "}]}"
		labelRefs = "{" + headGroup + `, rayVersion: 2.52.0, workerGroupSpecs: [{groupName: a, labelRefs: [{name: rack}], ` + rayPod + "}]}"
		upgrade   = "{rayClusterConfig: {" + headGroup + "}, upgradeStrategy: {type: NewClusterWithIncrementalUpgrade}}"
	)
	gate := func(name string, on bool) operator.Settings {
		return operator.Settings{Gates: map[string]bool{name: on}, DefaultGates: true}
	}
	for _, c := range []struct {
		kind, spec string
		settings   operator.Settings
		rejection  string
	}{
		{"RayCluster", tls, operator.Settings{}, ""},
		{"RayCluster", tls, gate("RayClusterMTLS", true), ""},
		{"RayCluster", tls, operator.Settings{DefaultGates: true}, "RayClusterMTLS"},
		{"RayJob", "{rayClusterSpec: " + tls + "}", operator.Settings{Gates: map[string]bool{"RayClusterMTLS": false}}, "RayClusterMTLS"},
		{"RayCluster", suspended, operator.Settings{DefaultGates: true}, ""},
		{"RayCluster", suspended, gate("RayJobDeletionPolicy", false), "RayJobDeletionPolicy"},
		{"RayCluster", labelRefs, operator.Settings{Env: env{operator.Webhooks: "TRUE"}}, ""},
		{"RayCluster", labelRefs, operator.Settings{Env: env{operator.Webhooks: ""}}, "ENABLE_WEBHOOKS"},
		{"RayService", upgrade, operator.Settings{}, "Autoscaler is required"},
		{"RayService", upgrade, gate("RayServiceIncrementalUpgrade", false), ""},
		{"RayCronJob", `{schedule: "@daily", jobTemplate: {rayClusterSpec: {` + headGroup + "}}}", gate("RayCronJob", false), "gate RayCronJob"},
	} {
		object, err := kuberay.Decode(progress.Resource(c.kind), "ml", "train", manifest(t, c.kind, c.spec).Object, c.settings)
		if err != nil {
			t.Fatal(err)
		}
		if got := object.Rejection; (got == nil) != (c.rejection == "") || got != nil && !strings.Contains(got.Error(), c.rejection) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestPodsGetWhatTheOperatorsConfigAdds(t *testing.T) {
	pods := build(t, parse(t, "RayCluster", "{"+bareCluster+"}"), operator.Settings{PodDefaults: operator.PodDefaults{
		HeadSidecars: []corev1.Container{{Name: "proxy"}}, WorkerSidecars: []corev1.Container{{Name: "logs"}},
		Env: []corev1.EnvVar{{Name: "SITE"}}, Labels: map[string]string{"site": "a", "ray.io/group": "lost"}, Annotations: map[string]string{"mesh": "on"},
	}})
	var got []string
	for _, pod := range pods {
		hasEnv := slices.Contains(pod.Spec.Containers[0].Env, corev1.EnvVar{Name: "SITE"})
		got = append(got, fmt.Sprintf("%v %t %s %s %s", addedNames(pod), hasEnv, pod.Labels["site"], pod.Labels["ray.io/group"], pod.Annotations["mesh"]))
	}
	if diff := cmp.Diff([]string{"[proxy] true a headgroup on", "[wait-gcs-ready logs] true a a on"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestLenientSettingsChangeOnlyWhatIsUnknown(t *testing.T) {
	object := parse(t, "RayCluster", `{headGroupSpec: {template: {metadata: {name: own}, spec: {containers: [{name: ray}]}}},
		workerGroupSpecs: [{groupName: a, numOfHosts: 2, `+rayPod+"}]}")
	known := operator.Settings{DefaultGates: true, Env: env{operator.InitContainerInjection: "", operator.ProbesInjection: "", operator.DeterministicHeadName: ""}}
	for want, settings := range map[string]operator.Settings{
		`own true [wait-gcs-ready] "a-xxxxx"`: known,
		`train-head-xxxxx false [] ""`:        {},
	} {
		pods := build(t, object, kuberay.Lenient(settings))
		head, worker := pods[0], pods[1]
		got := fmt.Sprintf("%s %t %v %q", head.Name, head.Spec.Containers[0].LivenessProbe != nil, addedNames(worker), worker.Labels["ray.io/worker-group-replica-name"])
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
