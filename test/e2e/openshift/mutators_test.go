package openshift

import (
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// everyPath is a workload that has an image at every place where its kind can have one.
func everyPath(kind workload.Kind, image string) workload.Ray {
	pod := workload.Pod{
		Image:    image,
		Sidecars: []corev1.Container{{Name: "sidecar", Image: image}},
		Init:     []corev1.Container{{Name: "setup", Image: image}},
		Volumes: []corev1.Volume{
			{Name: "model", VolumeSource: corev1.VolumeSource{Image: &corev1.ImageVolumeSource{Reference: image}}},
			{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
		},
	}
	ray := workload.Ray{Kind: kind, Head: pod, Workers: []workload.Pod{pod, pod}, Autoscaling: true, Set: map[string]any{
		kind.ClusterField() + ".autoscalerOptions.image":                     image,
		kind.ClusterField() + ".historyServerOptions.collectorOptions.image": image,
	}}
	if kind == workload.Job || kind == workload.CronJob {
		ray.Set[strings.Replace(kind.ClusterField(), "rayClusterSpec", "submitterPodTemplate", 1)] = pod.Template()
	}
	return ray
}

func withMutators(t *testing.T, listed *project) {
	t.Helper()
	// With the constraints out of the way, what comes back is the mutators' work alone.
	e2e.WithValues(t, s, stack.AuditOnly.Values(), "mutators: {enabled: true, streamNamespaces: ["+listed.Name+"]}")
}

func TestAssignMutators(t *testing.T) {
	p, unlisted := newProject(t), newProject(t)
	withMutators(t, p)
	tag, pinned := p.internal(":local"), p.internal("@"+digest())
	// The provider gives up on a pin after half a second, which a busy machine can take.
	becomes := func(t *testing.T, written, want workload.Ray) {
		t.Helper()
		e2e.Eventually(t, "the mutators", func() error { return e2e.SameSpec(mustTry(t, p, want), mustTry(t, p, written)) })
	}

	for _, kind := range workload.Kinds() {
		t.Run("pin every image of a "+string(kind), func(t *testing.T) { becomes(t, everyPath(kind, tag), everyPath(kind, pinned)) })
	}
	t.Run("leave anything else as it is, and add no field", func(t *testing.T) {
		for _, image := range []string{unlisted.internal(":local"), p.internal(":absent"), p.internal("s:local"), "ray-runtime:local", workload.Public, "Not An Image"} {
			ray := workload.With(image)
			e2e.Must(t, e2e.SameSpec(ray.In(p.Name), mustTry(t, p, ray)))
		}
	})
	t.Run("leave an update alone", func(t *testing.T) {
		stored := p.Store(workload.With(workload.Public))
		e2e.Expect(t, p.Patch(stored, e2e.Set(e2e.HeadImage, strconv.Quote(tag))))
		e2e.Holds(t, stored, e2e.HeadImage, strconv.Quote(tag))
	})
	t.Run("stand aside when the provider is down", func(t *testing.T) {
		s.Provider.Kill()
		e2e.Holds(t, mustTry(t, p, workload.With(tag)), e2e.HeadImage, strconv.Quote(tag))
	})
}
