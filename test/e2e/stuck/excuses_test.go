package stuck

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/workload"
)

const missingTag = "public.test/open/ray:9.9.9"

func ignoring(codes string) map[string]string { return map[string]string{"raygate.io/ignore": codes} }

// failPull does to a cluster's head what a kubelet would.
func failPull(t *testing.T, ns *e2e.Tenant, cluster string) {
	t.Helper()
	e2e.Eventually(t, "the head of "+cluster, func() error {
		var pods corev1.PodList
		err := s.Client.List(t.Context(), &pods, client.InNamespace(ns.Name), client.MatchingLabels{"ray.io/cluster": cluster})
		if err != nil || len(pods.Items) == 0 {
			return e2e.Want(false, "there is no pod: %v", err)
		}
		head := &pods.Items[0]
		head.Status.ContainerStatuses = []corev1.ContainerStatus{{
			Name: head.Spec.Containers[0].Name, Image: head.Spec.Containers[0].Image,
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "manifest unknown"}},
		}}
		return s.Client.Status().Update(t.Context(), head)
	})
}

func TestTheAnnotationExcusesOnlyAPrediction(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	operator, err := s.StartOperator(t.Context(), ns.Name)
	e2e.Must(t, err)
	t.Cleanup(operator.Kill)

	verdict, _ := ns.Create(workload.Ray{Name: "predicted", Head: workload.Pod{Image: missingTag}, Annotations: ignoring("image-not-found")})
	e2e.Expect(t, verdict, e2e.Warning("image-not-found", e2e.HeadImage))
	ns.Store(workload.Ray{Name: "observed", Head: workload.Pod{Image: workload.Public}, Annotations: ignoring("pull-failed")})
	expect(t, 0, []string{"why", "-n", ns.Name, "raycluster/predicted"}, "is on its way")
	expect(t, 0, []string{"audit", "-n", ns.Name}, "warning image-not-found", "raygate.io/ignore names it")

	failPull(t, ns, "predicted")
	failPull(t, ns, "observed")
	expect(t, 1, []string{"why", "-n", ns.Name, "raycluster/predicted"}, "error image-not-found", "is stuck.")
	expect(t, 1, []string{"why", "-n", ns.Name, "raycluster/observed"}, "error pull-failed", "is stuck.")
	expect(t, 1, []string{"audit", "-n", ns.Name}, "error image-not-found", "error pull-failed")
	expect(t, 0, []string{"audit", "-n", ns.Name, "--severity", "image-not-found=warning", "--severity", "pull-failed=warning"}, "warning pull-failed")

	audit, err := s.Gatekeeper.StartAudit(t.Context(), 2*time.Second)
	e2e.Must(t, err)
	t.Cleanup(audit.Kill)
	e2e.Eventually(t, "two errors in Gatekeeper's audit", func() error {
		output, err := ns.Kubectl(nil, "get", "raygate", "raygate", "-o", "jsonpath={.status.violations[*].message}")
		return e2e.Want(err == nil && strings.Contains(output, "image-not-found: ") && strings.Contains(output, "pull-failed: "), "it shows %q, %v", output, err)
	})

	var events corev1.EventList
	e2e.Eventually(t, "an Event on each", func() error {
		err := s.Client.List(t.Context(), &events, client.InNamespace(ns.Name), client.MatchingFields{"source": "raygate"})
		return e2e.Want(err == nil && len(events.Items) == 2, "the events are %v, %v", events.Items, err)
	})
	for _, event := range events.Items {
		if strings.Contains(event.Message, "Only a warning") {
			t.Errorf("the Event is excused: %s", event.Message)
		}
	}
}

func TestARayCronJobsAnnotationHoldsForWhatIsMadeOfIt(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	broken := workload.Pod{Image: missingTag}
	verdict, _ := ns.Create(workload.Ray{Kind: workload.CronJob, Name: "waived", Head: broken, Annotations: ignoring("image-not-found")})
	e2e.Must(t, e2e.Want(!verdict.Denied, "the RayCronJob was %s", verdict))
	ns.Store(workload.Ray{Kind: workload.CronJob, Name: "plain", Head: workload.Pod{Image: workload.Public}})

	for _, kind := range []workload.Kind{workload.Job, workload.Cluster} {
		for cronJob, denied := range map[string]bool{"waived": false, "plain": true} {
			verdict := ns.Judge(workload.Ray{Kind: kind, Head: broken, Labels: map[string]string{"ray.io/cronjob-name": cronJob}})
			if verdict.Denied != denied {
				t.Errorf("a %s of RayCronJob %s was %s", kind, cronJob, verdict)
			}
		}
	}
}
