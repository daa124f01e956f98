package rehearsal

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

const (
	exemptAccount = "exempt-operator"
	exemptUser    = "system:serviceaccount:" + stack.OperatorNamespace + ":" + exemptAccount

	podWebhook = `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: $NS}
webhooks:
- name: pods.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: 30
  clientConfig: {url: %q, caBundle: %s}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
  matchConditions: [{name: user, expression: %q}]
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]`
	hardening = `[{"op": "add", "path": "/spec/containers/0/securityContext", "value": {"runAsNonRoot": true, "runAsUser": 1000,
		"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}}}]`
)

// servePodWebhook has answer judge the namespace's pods that meet a condition, until the test ends.
func servePodWebhook(t *testing.T, ns *e2e.Tenant, condition string, answer func(user string) admissionv1.AdmissionResponse) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		review.Response = new(answer(review.Request.UserInfo.Username))
		review.Response.UID = review.Request.UID
		_ = json.NewEncoder(w).Encode(review) // The API server reports a failed call.
	}))
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	ns.ApplyYAML(fmt.Sprintf(podWebhook, server.URL, base64.StdEncoding.EncodeToString(ca), condition))
	t.Cleanup(func() {
		_, err := s.Kubectl(context.Background(), "", "delete", "mutatingwebhookconfiguration", ns.Name)
		e2e.Must(t, err)
		server.Close()
	})
}

func hardenIf(holds bool) admissionv1.AdmissionResponse {
	if !holds {
		return admissionv1.AdmissionResponse{Allowed: true}
	}
	return admissionv1.AdmissionResponse{Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch), Patch: []byte(hardening)}
}

// The webhook stands in for OpenShift, where an administrator gets a laxer SCC than an account does.
func TestAnAdministratorsCheckIsMadeAsTheOperator(t *testing.T) {
	ns, ray := restricted(t), workload.With(workload.Public)
	servePodWebhook(t, ns, "true", func(user string) admissionv1.AdmissionResponse {
		return hardenIf(strings.HasPrefix(user, "system:serviceaccount:"))
	})
	awaitVerdict(t, ns, ray)
	e2e.Mentions(t, check(t, ns, ray), "0 errors, 0 warnings")

	ns = restricted(t)
	servePodWebhook(t, ns, "true", func(user string) admissionv1.AdmissionResponse { return hardenIf(user != stack.OperatorUser) })
	awaitVerdict(t, ns, ray)
	e2e.Mentions(t, check(t, ns, ray), "violates PodSecurity", "1 error")
}

func TestAWebhookThatIsOnlyForTheOperatorMayMendAPod(t *testing.T) {
	ns, ray := restricted(t), workload.With(workload.Public)
	servePodWebhook(t, ns, "request.userInfo.username == '"+stack.OperatorUser+"'", func(string) admissionv1.AdmissionResponse { return hardenIf(true) })
	e2e.Mentions(t, awaitVerdict(t, ns, ray, e2e.Warning("pod-refused", headSecurity)), "treats the pod's real creator differently")
}

func TestARefusalThatSoundsLikeAnotherFindingIsStillTold(t *testing.T) {
	for _, words := range []string{"spec.containers[0].image: not from our registry", `serviceaccount "vault" not found`} {
		ns := newTenant(t)
		servePodWebhook(t, ns, "true", func(string) admissionv1.AdmissionResponse {
			return admissionv1.AdmissionResponse{Result: &metav1.Status{Message: words}}
		})
		e2e.Eventually(t, "the webhook's words", func() error {
			verdict := ns.Judge(workload.With(workload.Public))
			return e2e.Want(verdict.Has(stack.Warning, "pod-refused") && strings.Contains(verdict.String(), words), "it was %s", verdict)
		})
	}
}

// The API server gives the fence's plain message in place of one of over 5 KiB.
func TestAPodTooLargeForTheFencesMessageIsUnverified(t *testing.T) {
	head := workload.Pod{Image: workload.Public}
	for i := range 50 {
		head.Sidecars = append(head.Sidecars, corev1.Container{Name: fmt.Sprint(strings.Repeat("n", 60), i), Image: workload.Public})
	}
	ns, unverified := newTenant(t), e2e.Warning("start-unverified", "metadata")
	e2e.Expect(t, ns.Judge(workload.Ray{Head: head}), unverified)
	head.Image = workload.Missing
	e2e.Expect(t, ns.Judge(workload.Ray{Head: head}), e2e.Denial("image-not-found", e2e.HeadImage), unverified)
}

// createRayPod creates, as a user, a pod that restricted Pod Security refuses.
func createRayPod(t *testing.T, ns *e2e.Tenant, user string) {
	t.Helper()
	const pod = `apiVersion: v1
kind: Pod
metadata:
  generateName: head-
  labels: {ray.io/is-ray-node: "yes"}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: older, uid: "1", controller: true}]
spec: {containers: [{name: ray, image: ray}]}`
	_, err := s.Kubectl(t.Context(), pod, "create", "-n", ns.Name, "--as", user, "--validate=false", "-f", "-")
	e2e.Must(t, err)
}

func TestAnOperatorThatPodSecurityExempts(t *testing.T) {
	ray := workload.With(workload.Public)
	e2e.Kubectl(t, s.Cluster, "create", "clusterrolebinding", exemptAccount, "--clusterrole", stack.OperatorAccount, "--user", exemptUser)

	// A pod from before the namespace's level shows nothing.
	ns := newTenant(t)
	createRayPod(t, ns, stack.OperatorUser)
	ns.ApplyYAML(namespaceWith("restricted"))
	awaitVerdict(t, ns, ray, e2e.Denial("pod-refused", headSecurity))

	setOperator(t, "serviceAccountName", `"`+exemptAccount+`"`)
	e2e.Mentions(t, check(t, ns, ray), "0 errors, 0 warnings")
	// Times have whole seconds, so the first pod may not be newer than the level.
	e2e.Eventually(t, "a newer pod", func() error {
		createRayPod(t, ns, exemptUser)
		return e2e.Is(ns.Judge(ray), e2e.Warning("pod-refused", headSecurity))
	})
}
