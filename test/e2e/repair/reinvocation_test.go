package repair

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// laterWebhook's name sorts after raygate's, and so it runs after it.
const laterWebhook = `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: team-defaults}
webhooks:
  - name: defaults.example.test
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {url: %q, caBundle: %s}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
    rules: [{apiGroups: [ray.io], apiVersions: [v1], resources: [rayclusters], operations: [CREATE, UPDATE]}]`

// patchLater has another webhook apply a patch to every RayCluster that is written in the namespace.
func patchLater(t *testing.T, ns *e2e.Tenant, operation string) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch), Patch: []byte("[" + operation + "]"),
		}
		_ = json.NewEncoder(w).Encode(review) // The API server reports a failed call.
	}))
	t.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	objects, err := stack.Decode(fmt.Appendf(nil, laterWebhook, server.URL, base64.StdEncoding.EncodeToString(ca), ns.Name))
	e2e.Must(t, err)
	e2e.Must(t, s.Apply(t.Context(), objects...))
}

func TestScalingKeepsARepairThatALaterWebhookTakesBack(t *testing.T) {
	t.Parallel()
	ns := tenant(t)
	patchLater(t, ns, e2e.Set(workerSecrets, `[{"name": "other"}]`))
	ray := workload.Ray{Head: mended(), Workers: []workload.Pod{{Image: workload.Private}}}
	ns.AwaitRepair(ray)
	stored := repaired(t, ns, ray)

	e2e.Expect(t, ns.Patch(stored, e2e.Set("spec.workerGroupSpecs[0].replicas", "3")))
	e2e.Holds(t, stored, "spec.workerGroupSpecs[0].replicas", "3")
	e2e.Holds(t, stored, workerSecrets, `[{"name":"other"},{"name":"team-registry"}]`)
}
