package rehearsal

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"net/http/httptest"
	"strings"
	"testing"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/pki"
	"github.com/raygate/raygate/test/workload"
)

const goneImage = "public.test/open/ray:only-cached"

func TestACopyOnATaintedNodeCountsOnceAWebhookAddsTheToleration(t *testing.T) {
	const headImage = "spec.headGroupSpec.template.spec.containers[0].image"
	// The API server adds the taint not-ready, which must not count.
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: "reserved"},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{{Key: "team", Value: "ml", Effect: corev1.TaintEffectNoSchedule}}},
		Status:     corev1.NodeStatus{Images: []corev1.ContainerImage{{Names: []string{goneImage, workload.Private}}}},
	}
	e2e.Must(t, s.Client.Create(t.Context(), node))
	t.Cleanup(func() { e2e.Must(t, s.Client.Delete(context.Background(), node)) })
	ns := newTenant(t)
	e2e.Expect(t, ns.Judge(workload.With(goneImage)), e2e.Denial("image-not-found", headImage))

	addTolerationToPods(t, ns, corev1.Toleration{Key: "team", Value: "ml"})
	e2e.Eventually(t, "the Pod webhook", func() error {
		return e2e.Is(ns.Judge(workload.With(goneImage)), e2e.Warning("image-only-cached", headImage))
	})

	ns.Secret("login", "private.test")
	ns.Link("default", "login")
	verdict := ns.Judge(workload.Ray{Head: workload.Pod{Image: workload.Private}, Autoscaling: true})
	if verdict.Denied || len(verdict.Findings) > 0 || !strings.Contains(verdict.String(), "raygate repair: ") {
		t.Errorf("a head that only a copy would start was %s", verdict)
	}
}

func addTolerationToPods(t *testing.T, ns *e2e.Tenant, toleration corev1.Toleration) {
	ca, err := pki.NewCA("pod-webhook")
	e2e.Must(t, err)
	pair, err := ca.Issue("127.0.0.1")
	e2e.Must(t, err)
	certificate, err := pair.TLS()
	e2e.Must(t, err)
	server := httptest.NewUnstartedServer(&admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		return admission.Patched("", jsonpatch.NewOperation("add", "/spec/tolerations/-", toleration))
	})})
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	server.StartTLS()
	t.Cleanup(server.Close)
	ns.ApplyYAML(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: $NS}
webhooks:
- name: tolerations.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "` + server.URL + `", caBundle: ` + base64.StdEncoding.EncodeToString(ca.PEM) + `}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
`)
	t.Cleanup(func() {
		e2e.Must(t, s.Client.Delete(context.Background(), &admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: ns.Name}}))
	})
}
