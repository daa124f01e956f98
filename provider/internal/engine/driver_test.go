package engine_test

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego"
	mutationtypes "github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/engine"
)

// gatekeepersReview judges whole objects with the driver that Gatekeeper uses.
func gatekeepersReview(t *testing.T, constraints []*unstructured.Unstructured) func(engine.Request) []engine.Finding {
	stock := must(client.NewClient(
		client.Targets(&target.K8sValidationTarget{}), client.Driver(must(rego.New(rego.Externs()))),
		client.EnforcementPoints(util.WebhookEnforcementPoint),
	))
	for _, template := range must(engine.EmbeddedTemplates()) {
		must(stock.AddTemplate(t.Context(), template))
	}
	for _, constraint := range constraints {
		must(stock.AddConstraint(t.Context(), constraint))
	}
	return func(request engine.Request) []engine.Finding {
		object := request.Object
		admission := &admissionv1.AdmissionRequest{
			Kind: metav1.GroupVersionKind(object.GroupVersionKind()), Name: object.GetName(), Namespace: object.GetNamespace(),
			Operation: admissionv1.Create,
		}
		admission.Object.Raw = must(object.MarshalJSON())
		if request.OldObject != nil {
			admission.Operation, admission.OldObject.Raw = admissionv1.Update, must(request.OldObject.MarshalJSON())
		}
		responses := must(stock.Review(engine.WithAnswers(t.Context(), &world{}), &target.AugmentedReview{
			AdmissionRequest: admission, Namespace: request.Namespace, Source: mutationtypes.SourceTypeOriginal,
		}))
		return must(engine.Findings(responses.Results()))
	}
}

func TestVerdictsAreThoseOfGatekeepersDriver(t *testing.T) {
	broken := cluster(t, "rayproject/ray:2.52.0", "gone", "private-a", "stream")
	broken.SetLabels(map[string]string{"team": "a"})
	if err := unstructured.SetNestedField(broken.Object, "2.9.0", "spec", "rayVersion"); err != nil {
		t.Fatal(err)
	}
	relabelled, generated := broken.DeepCopy(), broken.DeepCopy()
	relabelled.SetLabels(map[string]string{"team": "b"})
	generated.SetName("")
	generated.SetGenerateName("batch-")
	older := cluster(t, "gone")
	older.SetLabels(map[string]string{"team": "a"})
	requests := []engine.Request{{Object: broken}, {Object: relabelled}, {Object: generated}, {Object: relabelled, OldObject: older}}

	// Each is laid over the spec of the RayImagePull constraints.
	for name, spec := range map[string]string{
		"no parameters":      `{parameters: {}}`,
		"exempt image":       `{parameters: {report: all, exemptImages: [gone]}}`,
		"label":              `{parameters: {report: all}, match: {labelSelector: {matchLabels: {team: a}}}}`,
		"name":               `{parameters: {report: all}, match: {name: "batch-*"}}`,
		"namespace's label":  `{parameters: {report: warnings}, match: {namespaceSelector: {matchLabels: {tier: gpu}}}}`,
		"excluded namespace": `{parameters: {report: all}, match: {excludedNamespaces: [ml]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			constraints := must(engine.DefaultConstraints())
			changes := map[string]any{}
			if err := yaml.Unmarshal([]byte(spec), &changes); err != nil {
				t.Fatal(err)
			}
			for _, constraint := range constraints {
				if constraint.GetKind() == "RayImagePull" {
					maps.Copy(constraint.Object["spec"].(map[string]any), changes)
				}
			}
			own := must(engine.New(t.Context(), engine.Options{Answerer: &world{}, Constraints: constraints}))
			stock := gatekeepersReview(t, constraints)
			for i, request := range requests {
				tier := []string{"gpu", "cpu"}[i%2]
				request.Namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "ml", Labels: map[string]string{"tier": tier}}}
				want := stock(request)
				if diff := cmp.Diff(want, must(own.Review(t.Context(), request))); diff != "" || len(want) == 0 {
					t.Errorf("request %d, of %d findings: (-Gatekeeper +raygate)\n%s", i, len(want), diff)
				}
			}
		})
	}
}
