//go:build node

package node

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
)

// groups need three repairs: the head's image, and the workers' image and secrets.
const groups = `
    headGroupSpec:
      template: {spec: {containers: [{name: ray, image: "runtime:local"}]}}
    workerGroupSpecs:
    - groupName: workers
      replicas: %[3]d
      template:
        spec:
          containers: [{name: ray, image: "private.test/team/ray:2.52.0"}, {name: logs, image: "runtime:source"}]
          imagePullSecrets: [{name: other}]
`

const (
	header = `
metadata: {name: train, namespace: %[1]s, annotations: {raygate.io/repair-revision: "%[2]d"}}
apiVersion: ray.io/v1`
	recreatedCluster = header + `
kind: RayCluster
spec:
    upgradeStrategy: {type: Recreate}` + groups
	servedCluster = header + `
kind: RayService
spec:
  serveConfigV2: "applications: [{name: app, import_path: app.main}]"
  rayClusterConfig:` + groups
)

// living is a repaired workload whose manifest is applied again and again.
type living struct {
	*Cluster
	namespace, manifest string
}

func (l living) apply(t *testing.T, revision, replicas int, flags ...string) {
	t.Helper()
	_, err := l.Kubectl(t.Context(), fmt.Sprintf(l.manifest, l.namespace, revision, replicas), append([]string{"apply", "-f", "-"}, flags...)...)
	e2e.Must(t, err)
}

func (l living) start(t *testing.T) {
	setStream(t, l.Cluster, l.namespace, l.Registry.Digest("2.52.0"))
	l.apply(t, 1, 1)
	expectAllRun(t, l.Cluster, l.namespace)
}

// disturb moves the stream's tags, then does all that must leave the pods alone. It ends with two workers.
func (l living) disturb(t *testing.T) {
	setStream(t, l.Cluster, l.namespace, l.Registry.Image("next", "amd64"))
	l.apply(t, 1, 1)
	l.apply(t, 1, 1, "--server-side", "--force-conflicts")
	l.apply(t, 1, 2, "--server-side", "--force-conflicts")
	l.apply(t, 1, 2)
	for _, cluster := range l.clusters(t) {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(rayv1.GroupVersion.WithKind("RayCluster"))
		object.SetNamespace(l.namespace)
		object.SetName(cluster.Name)
		scale(t, l.Cluster, object, "/spec", 0, 2)
	}
	l.Await(t, "the second worker", func(context.Context) error {
		ready := l.clusters(t)[0].Status.ReadyWorkerReplicas
		return e2e.Want(ready == 2, "%d are ready", ready)
	})
}

func (l living) clusters(t *testing.T) []rayv1.RayCluster {
	var list rayv1.RayClusterList
	e2e.Must(t, l.watched.List(t.Context(), &list, client.InNamespace(l.namespace)))
	return list.Items
}

func (l living) pods(t *testing.T) (uids []types.UID) {
	var list corev1.PodList
	e2e.Must(t, l.Client.List(t.Context(), &list, client.InNamespace(l.namespace)))
	for _, pod := range list.Items {
		if pod.DeletionTimestamp == nil {
			uids = append(uids, pod.UID)
		}
	}
	return uids
}

func (l living) expectKept(t *testing.T, before []types.UID) {
	t.Helper()
	now := l.pods(t)
	if len(now) != len(before)+1 || slices.ContainsFunc(before, func(uid types.UID) bool { return !slices.Contains(now, uid) }) {
		t.Errorf("want the pods %v and one more; got %v", before, now)
	}
}

func testNoRestart(t *testing.T, c *Cluster) {
	l := living{c, "recreate", recreatedCluster}
	l.start(t)
	defer e2e.Kubectl(t, c.Cluster, "delete", "raycluster", "train", "--namespace", l.namespace)
	before := l.pods(t)
	l.disturb(t)
	l.expectKept(t, before)

	// A repair made afresh follows the moved tag, which shows that this operator does restart on a change.
	l.apply(t, 2, 2)
	c.Await(t, "a restart on purpose", func(context.Context) error {
		now := l.pods(t)
		return e2e.Want(!slices.ContainsFunc(before, func(uid types.UID) bool { return slices.Contains(now, uid) }), "the old pods are there")
	})
}

func testNoSecondCluster(t *testing.T, c *Cluster) {
	polls := serveDashboard(t)
	l := living{c, "service", servedCluster}
	l.start(t)
	status := func() rayv1.RayServiceStatuses {
		var service rayv1.RayService
		e2e.Must(t, c.watched.Get(t.Context(), client.ObjectKey{Namespace: l.namespace, Name: "train"}, &service))
		return service.Status
	}
	c.Await(t, "an active cluster", func(context.Context) error {
		return e2e.Want(status().ActiveServiceStatus.RayClusterName != "", "the status is %+v", status())
	})
	before := l.pods(t)
	l.disturb(t)
	// The operator asks the dashboard once a round. One round would name a new cluster, and the next create it.
	enough := polls.Load() + 3
	c.Await(t, "the operator's next rounds", func(context.Context) error { return e2e.Want(polls.Load() >= enough, "%d polls", polls.Load()) })
	if pending, count := status().PendingServiceStatus.RayClusterName, len(l.clusters(t)); pending != "" || count != 1 {
		t.Errorf("there are %d clusters, and %q is pending", count, pending)
	}
	l.expectKept(t, before)

	l.apply(t, 2, 2)
	c.Await(t, "a second cluster on purpose", func(context.Context) error { return e2e.Want(len(l.clusters(t)) == 2, "there is one") })
}

// serveDashboard stands in for Ray Serve, without whose answers the operator never gets as far as an upgrade.
func serveDashboard(t *testing.T) (polls *atomic.Int64) {
	polls = &atomic.Int64{}
	listener, err := net.Listen("tcp", Address+":8265")
	e2e.Must(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && r.URL.Path == "/api/serve/applications/" {
			polls.Add(1)
		}
		_, _ = io.WriteString(w, `{"applications": {"app": {"name": "app", "status": "RUNNING"}}}`)
	})}}
	server.Start()
	t.Cleanup(server.Close)
	return polls
}
