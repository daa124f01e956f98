package rehearsal

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/facts"
)

// KubeRay 1.8's Pod webhook denies a worker whose RayCluster, or whose group in it, is not stored yet.
func TestAWorkerIsTriedAgainWithoutItsClustersLabel(t *testing.T) {
	for denial, want := range map[string]facts.DryRunOutcome{
		`cannot read RayCluster ml/train for a worker pod of group gpu: RayCluster.ray.io "train" not found`: facts.DryRunPassed,
		"worker group gpu not found in RayCluster ml/train":                                                  facts.DryRunPassed,
		"no Ray cluster may run here":                                                                        facts.DryRunRefused,
	} {
		server := httptest.NewServer(denyingLabelledPods(t, denial))
		t.Cleanup(server.Close)
		api, err := cluster.NewLive(&rest.Config{Host: server.URL})
		if err != nil {
			t.Fatal(err)
		}
		worker := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "ml", Name: "worker", Labels: map[string]string{"ray.io/cluster": "train"}}}
		if got := (Options{API: api}).offer(t.Context(), worker, rbac.Account{}); got.Outcome != want {
			t.Errorf("after %q: got %+v, want %s", denial, got, want)
		}
	}
}

func denyingLabelledPods(t *testing.T, denial string) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		pod := &corev1.Pod{}
		body, err := io.ReadAll(request.Body)
		if err == nil {
			_, _, err = scheme.Codecs.UniversalDeserializer().Decode(body, nil, pod)
		}
		if err != nil {
			t.Error(err)
		}
		w.Header().Set("Content-Type", "application/json")
		var reply any = pod
		if pod.Labels["ray.io/cluster"] != "" {
			w.WriteHeader(http.StatusForbidden)
			reply = metav1.Status{
				TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure, Code: http.StatusForbidden,
				Message: `admission webhook "mpod.kb.io" denied the request: ` + denial,
			}
		}
		if err := json.NewEncoder(w).Encode(reply); err != nil {
			t.Error(err)
		}
	}
}

// Taken for the API server's own, it would count as a pod that got through the fence.
func TestAWebhooksAlreadyExistsIsARefusal(t *testing.T) {
	for message, want := range map[string]facts.DryRunOutcome{
		`admission webhook "inject.lab.test" denied the request: configmaps "helper" already exists`: facts.DryRunRefused,
		`pods "head" already exists`: facts.DryRunPassed,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusConflict)
			_ = json.NewEncoder(w).Encode(metav1.Status{
				TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure,
				Code: http.StatusConflict, Reason: metav1.StatusReasonAlreadyExists, Message: message,
			})
		}))
		t.Cleanup(server.Close)
		api, err := cluster.NewLive(&rest.Config{Host: server.URL})
		if err != nil {
			t.Fatal(err)
		}
		head := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "ml", Name: "head"}}
		if got := (Options{API: api}).offer(t.Context(), head, rbac.Account{}); got.Outcome != want {
			t.Errorf("after %q: got %+v, want %s", message, got, want)
		}
	}
}
