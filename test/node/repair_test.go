//go:build node

package node

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

const streamCluster = `
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: $NAMESPACE}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray, image: "runtime:source"}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    template: {spec: {containers: [{name: ray, image: "runtime:local"}]}}
`

// broken stores a workload's state in a namespace, and returns the workload.
type broken func(t *testing.T, c *Cluster, namespace string) *unstructured.Unstructured

func fromCase(name string) broken {
	return func(t *testing.T, c *Cluster, namespace string) *unstructured.Unstructured {
		one, err := cases.Named(name)
		e2e.Must(t, err)
		one.Manifest = bytes.ReplaceAll(one.Manifest, []byte(name), []byte(namespace))
		state, workload, err := one.Objects()
		e2e.Must(t, err)
		e2e.Must(t, c.Apply(t.Context(), state...))
		return workload
	}
}

func withStream(t *testing.T, c *Cluster, namespace string) *unstructured.Unstructured {
	setStream(t, c, namespace, c.Registry.Digest("2.52.0"))
	objects, err := stack.Decode([]byte(strings.ReplaceAll(streamCluster, "$NAMESPACE", namespace)))
	e2e.Must(t, err)
	return objects[0]
}

// setStream creates the ImageStream "runtime", or moves its tags.
func setStream(t *testing.T, c *Cluster, namespace, digest string) {
	text, err := os.ReadFile("testdata/streams.yaml")
	e2e.Must(t, err)
	c.Registry.SetTag(registry.InternalHost, namespace+"/runtime", "local", digest)
	e2e.Must(t, c.ApplyYAML(t.Context(), strings.NewReplacer("$NAMESPACE", namespace, "$DIGEST", digest).Replace(string(text))))
}

// TestRepairs sees each workload fail, then starts Gatekeeper and raygate, and sees the same workload start.
func TestRepairs(t *testing.T) {
	workloads := map[string]broken{
		"hidden-secret":     fromCase("pod-secret-hides-account"),
		"autoscaling-head":  fromCase("autoscaling-changes-account"),
		"default-submitter": fromCase("submitter-has-no-secret"),
		"image-stream":      withStream,
	}
	Run(t, Options{Services: true, Tools: []tools.Tool{tools.Helm, tools.Gatekeeper}}, func(t *testing.T, c *Cluster) {
		e2e.Must(t, c.InstallOpenShift(t.Context()))
		var unrepaired []trial
		for name, workload := range workloads {
			object := workload(t, c, name+"-before")
			e2e.Must(t, c.Client.Create(t.Context(), object))
			unrepaired = append(unrepaired, trial{Case: cases.Case{Name: object.GetNamespace()}, ray: []*unstructured.Unstructured{object}})
		}
		for _, trial := range unrepaired {
			trial.Pods = c.Observe(t, trial.Name)
			if t.Logf("%s: %v", trial.Name, trial.Pods); trial.Starts() {
				t.Fatal("it starts without a repair")
			}
		}
		defaultSubmitter := submitter(t, c, "default-submitter-before")
		for _, trial := range unrepaired {
			c.clear(t, trial)
		}

		startRaygate(t, c)
		for name, workload := range workloads {
			t.Run(name, func(t *testing.T) {
				object := workload(t, c, name)
				verdict, err := c.Create(t.Context(), object)
				e2e.Must(t, err)
				if verdict.Denied || len(verdict.Notes) == 0 {
					t.Fatalf("want a note of a repair; raygate %s", verdict)
				}
				defer c.clear(t, trial{Case: cases.Case{Name: name}, ray: []*unstructured.Unstructured{object}})
				t.Log(verdict)
				expectAllRun(t, c, name)
				if object.GetKind() == "RayJob" {
					defaultSubmitter.ImagePullSecrets = []corev1.LocalObjectReference{{Name: "team-registry"}}
					if diff := cmp.Diff(defaultSubmitter, submitter(t, c, name)); diff != "" {
						t.Errorf("(-KubeRay's default submitter and the secret +the generated one)\n%s", diff)
					}
				}
			})
		}
		t.Run("no restart", func(t *testing.T) { testNoRestart(t, c) })
		t.Run("no second cluster", func(t *testing.T) { testNoSecondCluster(t, c) })
	})
}

func startRaygate(t *testing.T, c *Cluster) {
	installChart(t, c)
	probe := fromCase("pod-secret-hides-account")(t, c, "probe")
	c.Await(t, "the repair webhook", func(ctx context.Context) error {
		verdict, err := c.Create(ctx, probe.DeepCopy(), client.DryRunAll)
		return e2e.Want(err == nil && len(verdict.Notes) > 0, "%v, %v", verdict, err)
	})
}

func expectAllRun(t *testing.T, c *Cluster, namespace string) {
	t.Helper()
	fates := c.Observe(t, namespace)
	for fate := range maps.Values(fates) {
		if fate != cases.Runs {
			t.Fatalf("after the repair: %v", fates)
		}
	}
}

// submitter returns the pod spec that the operator gave the submitter's Job, less the names that are random.
func submitter(t *testing.T, c *Cluster, namespace string) (spec corev1.PodSpec) {
	key := client.ObjectKey{Namespace: namespace, Name: "train"}
	var owner rayv1.RayJob
	var job batchv1.Job
	e2e.Must(t, c.watched.Get(t.Context(), key, &owner))
	e2e.Must(t, c.Client.Get(t.Context(), key, &job))
	text, err := json.Marshal(job.Spec.Template.Spec)
	e2e.Must(t, err)
	general := strings.NewReplacer(owner.Status.DashboardURL, "DASHBOARD", owner.Status.JobId, "JOB").Replace(string(text))
	e2e.Must(t, json.Unmarshal([]byte(general), &spec))
	return spec
}
