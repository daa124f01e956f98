package engine_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
)

func withWorkers(tb testing.TB, image string, groups int, replicas int64) *unstructured.Unstructured {
	object := cluster(tb, image)
	template, _, _ := unstructured.NestedMap(object.Object, "spec", "headGroupSpec", "template")
	var workers []any
	for i := range groups {
		workers = append(workers, map[string]any{"groupName": fmt.Sprint("g", i), "replicas": replicas, "template": template})
	}
	if err := unstructured.SetNestedSlice(object.Object, workers, "spec", "workerGroupSpecs"); err != nil {
		tb.Fatal(err)
	}
	return object
}

// BenchmarkReview is the cost of the Rego and of frameworks alone, for profiling.
func BenchmarkReview(b *testing.B) {
	e := must(engine.New(b.Context(), engine.Options{Answerer: &world{}}))
	for name, request := range map[string]engine.Request{
		"create":     {Object: withWorkers(b, "ok", 2, 1)},
		"create-100": {Object: withWorkers(b, "ok", 100, 1)},
		"deny-100":   {Object: withWorkers(b, "gone", 100, 1)},
		"scale":      {Object: withWorkers(b, "ok", 2, 2), OldObject: withWorkers(b, "ok", 2, 1)},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(e.Review(b.Context(), request))
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		must(engine.New(b.Context(), engine.Options{}))
	}
}
