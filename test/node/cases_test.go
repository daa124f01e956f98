//go:build node

package node

import (
	"bytes"
	"context"
	"flag"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/tools"
)

var only = flag.String("cases", "", "run only the cases whose names match this regular expression")

// atOnce is how many cases have pods at a time. Two cores have room for about that many.
const atOnce = 8

// trial is a case made ready for this cluster.
type trial struct {
	cases.Case
	// ray are the case's Ray objects. The last is the one judged.
	ray []*unstructured.Unstructured
}

// TestCases applies each case with nothing enforced, and holds raygate's verdict against what the pods do.
func TestCases(t *testing.T) {
	Run(t, Options{WithholdFinalizers: true, Tools: []tools.Tool{tools.Raygate}}, func(t *testing.T, c *Cluster) {
		trials := setUp(t, c)
		verdicts := judge(t, c, trials)
		author := newAuthor(t, c)
		var score tally
		var running sync.WaitGroup
		slots := make(chan struct{}, atOnce)
		for _, trial := range trials {
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				t.Run(trial.Name, func(t *testing.T) {
					fates := play(t, c, trial, author)
					if !maps.Equal(fates, trial.Pods) {
						t.Errorf("on the node: %v; the table has %v", fates, trial.Pods)
					}
					score.add(t, trial.Case, fates, verdicts[trial.Name])
				})
			})
		}
		running.Wait()
		t.Log(score.String())
	})
}

// setUp stores every case's state but its Ray objects.
func setUp(t *testing.T, c *Cluster) (trials []trial) {
	all, err := cases.All()
	e2e.Must(t, err)
	wanted, err := regexp.Compile(*only)
	e2e.Must(t, err)
	// The digest of an image that runs depends on the machine's busybox.
	placeholder, digest := "sha256:"+strings.Repeat("d", 64), c.Registry.Digest("2.52.0")
	for _, one := range all {
		if !wanted.MatchString(one.Name) {
			continue
		}
		one.Manifest = bytes.ReplaceAll(one.Manifest, []byte(placeholder), []byte(digest))
		state, workload, err := one.Objects()
		e2e.Must(t, err)
		next := trial{Case: one}
		for _, object := range append(state, workload) {
			if object.GroupVersionKind().Group == rayv1.GroupVersion.Group {
				next.ray = append(next.ray, object)
			} else {
				e2e.Must(t, c.Apply(t.Context(), object))
			}
		}
		if one.Needs != cases.NeedsOperator {
			c.GrantFinalizers(t, one.Name)
		}
		trials = append(trials, next)
	}
	if len(trials) == 0 {
		t.Fatalf("no case matches %q", *only)
	}
	return trials
}

// play creates a case's Ray objects, sees what their pods do and what `why` makes of that, and makes room for the next.
func play(t *testing.T, c *Cluster, trial trial, author author) map[cases.Role]cases.Fate {
	defer c.clear(t, trial)
	for _, object := range trial.ray {
		e2e.Must(t, c.Client.Create(t.Context(), object, client.FieldValidation("Strict")))
		release(t, c, object)
	}
	fates := c.Observe(t, trial.Name)
	author.expectFates(t, trial.ray[len(trial.ray)-1], fates)
	return fates
}

// release does what a queue and Ray's autoscaler would: it lifts a suspension, and asks for a worker in every empty group.
func release(t *testing.T, c *Cluster, object *unstructured.Unstructured) {
	if suspended, _, _ := unstructured.NestedBool(object.Object, "spec", "suspend"); suspended {
		e2e.Must(t, c.Client.Patch(t.Context(), object, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"suspend": false}}`))))
	}
	if object.GetKind() != "RayCluster" {
		return
	}
	var cluster rayv1.RayCluster
	e2e.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &cluster))
	for i, group := range cluster.Spec.WorkerGroupSpecs {
		if autoscaled := cluster.Spec.EnableInTreeAutoscaling; autoscaled != nil && *autoscaled && *group.Replicas == 0 {
			scale(t, c, object, "/spec", i, 1)
		}
	}
}

// clear returns once the operator can make no more pods and those it made are on their way out.
func (c *Cluster) clear(t *testing.T, trial trial) {
	for _, object := range slices.Backward(trial.ray) {
		e2e.Must(t, client.IgnoreNotFound(c.Client.Delete(t.Context(), object)))
	}
	c.Await(t, "the clusters to go", func(ctx context.Context) error {
		var clusters rayv1.RayClusterList
		if err := c.watched.List(ctx, &clusters, client.InNamespace(trial.Name)); err != nil {
			return err
		}
		return e2e.Want(len(clusters.Items) == 0, "%d are left", len(clusters.Items))
	})
	e2e.Must(t, c.Client.DeleteAllOf(t.Context(), &corev1.Pod{}, client.InNamespace(trial.Name), client.GracePeriodSeconds(1)))
}
