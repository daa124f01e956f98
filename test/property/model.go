package property

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/open-policy-agent/opa/v1/rego"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Pod is what the model and KubeRay must agree on.
type Pod struct {
	Role, Group string
	// Account is empty if it is named after a cluster that has no name yet.
	Account string
	Secrets []string
	// Images are distinct and sorted, each as "image (policy)".
	Images []string
	// Idle says that the group can have no pod.
	Idle bool
}

func (p *Pod) addImage(image, policy string) {
	p.Images = append(p.Images, fmt.Sprintf("%s (%s)", image, policy))
	slices.Sort(p.Images)
	p.Images = slices.Compact(p.Images)
}

// Admitted reads a pod spec as the API server does.
func Admitted(role, group string, spec corev1.PodSpec) Pod {
	p := Pod{Role: role, Group: group, Account: cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount, "default")}
	for _, secret := range spec.ImagePullSecrets {
		p.Secrets = append(p.Secrets, secret.Name)
	}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		p.addImage(container.Image, string(container.ImagePullPolicy))
	}
	for _, volume := range spec.Volumes {
		if volume.Image != nil {
			p.addImage(volume.Image.Reference, string(volume.Image.PullPolicy))
		}
	}
	return p
}

// Model is the Rego that turns an object into pods.
type Model struct{ query rego.PreparedEvalQuery }

// LoadModel reads the policies, from a test two folders below the top.
func LoadModel(t *testing.T) Model {
	const query = `[object.union(pod, {"idle": count([1 | data.lib.workloads.idle(workload, pod)]) > 0}) |
		workload := data.lib.workloads.of(input)[_]
		pod := workload.pods[_]
	]`
	files, err := filepath.Glob("../../policies/kinds/ray*.rego")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"kinds/appwrapper", "lib/model/workloads", "lib/model/kuberay", "lib/model/pods", "lib/model/accounts", "lib/model/certificates", "lib/model/fields", "lib/model/limits"} {
		files = append(files, "../../policies/"+name+".rego")
	}
	model, err := rego.New(rego.Query(query), rego.Load(files, nil)).PrepareForEval(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return Model{model}
}

// Pods are those that the model gives an object.
func (m Model) Pods(t *testing.T, object *unstructured.Unstructured) (pods []Pod) {
	results, err := m.query.Eval(t.Context(), rego.EvalInput(object.Object))
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(results[0].Expressions[0].Value)
	if err != nil {
		t.Fatal(err)
	}
	var found []struct {
		Pod
		Images []struct{ Image, Policy string }
	}
	if err := json.Unmarshal(text, &found); err != nil {
		t.Fatal(err)
	}
	for _, one := range found {
		for _, image := range one.Images {
			one.addImage(image.Image, image.Policy)
		}
		pods = append(pods, one.Pod)
	}
	return pods
}
