package property

import (
	"flag"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first object's seed")
	seeds     = flag.Uint64("seeds", 2000, "how many objects to generate")
)

func TestModelAgreesWithKubeRaysBuilders(t *testing.T) {
	kinds, err := Kinds(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	model := LoadModel(t)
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
		for _, object := range append(inOlderShape(t, written), stored, written) {
			if diff := cmp.Diff(want, model.Pods(t, object), cmpopts.EquateEmpty()); diff != "" {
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

// inOlderShape returns a RayCronJob as KubeRay before 1.8 takes it, and nothing for another kind.
func inOlderShape(t *testing.T, object *unstructured.Unstructured) []*unstructured.Unstructured {
	job, found, _ := unstructured.NestedMap(object.Object, "spec", "jobTemplate", "spec")
	if !found {
		return nil
	}
	older := object.DeepCopy()
	if err := unstructured.SetNestedMap(older.Object, job, "spec", "jobTemplate"); err != nil {
		t.Fatal(err)
	}
	return []*unstructured.Unstructured{older}
}
