package property

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/open-policy-agent/opa/v1/rego"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first object's seed")
	seeds     = flag.Uint64("seeds", 2000, "how many objects to generate")
)

// pod is what the model and KubeRay must agree on.
type pod struct {
	Role, Group string
	// Account is empty if it is named after a cluster that has no name yet.
	Account string
	Secrets []string
	// Images are distinct and sorted, each as "image (policy)".
	Images []string
	// Idle says that the group can have no pod.
	Idle bool
}

func (p *pod) addImage(image, policy string) {
	p.Images = append(p.Images, fmt.Sprintf("%s (%s)", image, policy))
	slices.Sort(p.Images)
	p.Images = slices.Compact(p.Images)
}

func TestModelAgreesWithKubeRaysBuilders(t *testing.T) {
	kinds, err := Kinds(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	model := loadModel(t)
	enableCollector(t)
	var compared, pods uint64
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		kind := kinds[seed%uint64(len(kinds))]
		written := kind.Generate(seed, 0)
		stored, err := kind.Stored(written)
		if err != nil {
			continue
		}
		// The operator reads every object as v1, with that version's defaults.
		v1 := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == kind.Name && k.APIVersion == "ray.io/v1" })
		read, err := kinds[v1].Stored(stored)
		if err != nil {
			continue
		}
		want, ok := built(t, read)
		if !ok {
			continue
		}
		compared, pods = compared+1, pods+uint64(len(want))
		// Admission sees the defaults and a file does not.
		for _, object := range []*unstructured.Unstructured{stored, written} {
			if diff := cmp.Diff(want, modelled(t, model, object), cmpopts.EquateEmpty()); diff != "" {
				text, _ := object.MarshalJSON()
				t.Fatalf("-seed=%d -seeds=1: (-KubeRay +model)\n%s\n%s", seed, diff, text)
			}
		}
	}
	t.Logf("%d of %d objects were valid and complete, with %d pods", compared, *seeds, pods)
	if compared < *seeds/4 {
		t.Error("too few objects were compared")
	}
}

func loadModel(t *testing.T) rego.PreparedEvalQuery {
	const query = `[object.union(pod, {"idle": count([1 | data.lib.workloads.idle(workload, pod)]) > 0}) |
		workload := data.lib.workloads.of(input)[_]
		pod := workload.pods[_]
	]`
	files, err := filepath.Glob("../../policies/kinds/ray*.rego")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"kinds/appwrapper", "lib/workloads", "lib/kuberay", "lib/pods", "lib/accounts", "lib/fields", "lib/limits"} {
		files = append(files, "../../policies/"+name+".rego")
	}
	model, err := rego.New(rego.Query(query), rego.Load(files, nil)).PrepareForEval(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func modelled(t *testing.T, model rego.PreparedEvalQuery, object *unstructured.Unstructured) (pods []pod) {
	results, err := model.Eval(t.Context(), rego.EvalInput(object.Object))
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(results[0].Expressions[0].Value)
	if err != nil {
		t.Fatal(err)
	}
	var found []struct {
		pod
		Images []struct{ Image, Policy string }
	}
	if err := json.Unmarshal(text, &found); err != nil {
		t.Fatal(err)
	}
	for _, one := range found {
		for _, image := range one.Images {
			one.addImage(image.Image, image.Policy)
		}
		pods = append(pods, one.pod)
	}
	return pods
}
