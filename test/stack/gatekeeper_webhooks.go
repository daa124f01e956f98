package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/pki"
)

// register keeps the chart's failurePolicy, Ignore, but spares the kinds that no test is about a trip to Gatekeeper.
func (g *Gatekeeper) register(ctx context.Context, ca []byte) error {
	judged := append(workloadRules(), rules("", "configmaps")...)
	if !g.cluster.SpareReviews {
		judged = append(judged, rules("authorization.k8s.io", "subjectaccessreviews")...)
	}
	for _, group := range []string{"templates", "constraints", "externaldata", "mutations", "config"} {
		judged = append(judged, rules(group+".gatekeeper.sh", "*")...)
	}
	if g.narrowed {
		judged = workloadRules()
	}
	exempt := &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: "admission.gatekeeper.sh/ignore", Operator: metav1.LabelSelectorOpDoesNotExist},
		{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{GatekeeperNamespace}},
	}}
	mutating := admissionv1.MutatingWebhook{
		Name:                    "mutation.gatekeeper.sh",
		ClientConfig:            admissionv1.WebhookClientConfig{URL: new("https://" + g.address + "/v1/mutate"), CABundle: ca},
		Rules:                   workloadRules(),
		NamespaceSelector:       exempt,
		FailurePolicy:           new(admissionv1.Ignore),
		SideEffects:             new(admissionv1.SideEffectClassNone),
		TimeoutSeconds:          new(g.cluster.Timeouts.GatekeeperMutation),
		AdmissionReviewVersions: []string{"v1"},
	}
	return errors.Join(
		g.cluster.put(ctx, &admissionv1.MutatingWebhookConfiguration{
			ObjectMeta: metav1.ObjectMeta{Name: MutatingWebhook}, Webhooks: []admissionv1.MutatingWebhook{mutating},
		}),
		g.cluster.put(ctx, &admissionv1.ValidatingWebhookConfiguration{
			ObjectMeta: metav1.ObjectMeta{Name: ValidatingWebhook},
			Webhooks: []admissionv1.ValidatingWebhook{{
				Name:                    "validation.gatekeeper.sh",
				ClientConfig:            admissionv1.WebhookClientConfig{URL: new("https://" + g.address + "/v1/admit"), CABundle: ca},
				Rules:                   judged,
				NamespaceSelector:       exempt,
				FailurePolicy:           mutating.FailurePolicy,
				SideEffects:             mutating.SideEffects,
				TimeoutSeconds:          new(g.cluster.Timeouts.Gatekeeper),
				AdmissionReviewVersions: mutating.AdmissionReviewVersions,
			}},
		}))
}

// Narrow has the validating webhook get only the kinds that raygate judges, as some clusters set it, or with false all of them again.
func (g *Gatekeeper) Narrow(ctx context.Context, narrowed bool) error {
	g.narrowed = narrowed
	if err := g.register(ctx, g.CA.PEM); err != nil {
		return err
	}
	return g.Await(ctx, "the webhook's new rules", func() error {
		if errors.Is(g.probe(ctx), errNotCalled) != narrowed {
			return errors.New("the API server still has the old ones")
		}
		return nil
	})
}

var errNotCalled = errors.New("an invalid Provider was admitted")

// probe offers a Provider with no CA, which Gatekeeper alone refuses.
func (g *Gatekeeper) probe(ctx context.Context) error {
	provider := providerNamed("probe")
	provider.Object["spec"] = map[string]any{"url": "https://" + g.address}
	err := g.cluster.Client.Create(ctx, provider, client.DryRunAll)
	switch {
	case err == nil:
		return errNotCalled
	case strings.Contains(err.Error(), deniedMark):
		return nil
	default:
		return fmt.Errorf("offering a Provider: %w", err)
	}
}

func rules(group string, resources ...string) []admissionv1.RuleWithOperations {
	return []admissionv1.RuleWithOperations{{
		Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
		Rule:       admissionv1.Rule{APIGroups: []string{group}, APIVersions: []string{"*"}, Resources: resources},
	}}
}

// workloadRules cover every kind that raygate can judge.
func workloadRules() []admissionv1.RuleWithOperations {
	return slices.Concat(rules("ray.io", "*"), rules("workload.codeflare.dev", "appwrappers"), rules("kubeflow.org", "notebooks"))
}

// bundle also trusts the CA before the current one, if there was one.
func bundle(current, previous *pki.CA) []byte {
	if previous == nil {
		return current.PEM
	}
	return slices.Concat(current.PEM, previous.PEM)
}
