package doctor

import (
	"context"
	"slices"
	"strconv"

	"github.com/distribution/reference"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
)

// Rego v1 came with the first, and applyTo.operations, which the mutators use, with the second.
const (
	oldestGatekeeper  = "3.19.0"
	oldestForMutators = "3.23.0"
)

func (e *exam) checkGatekeeper(ctx context.Context) Result {
	name := e.Gatekeeper.WebhookConfiguration
	found, err := e.client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return missing("ValidatingWebhookConfiguration "+name, err, "Install Gatekeeper, or set gatekeeper.webhookConfiguration to the name that yours has.")
	}
	e.validating = found
	webhook := e.rayWebhook()
	if webhook == nil {
		return result(Failed, "%s does not send the CREATE and UPDATE of Ray objects to Gatekeeper", name).
			mend("Add API group ray.io to its rules (validatingWebhookCustomRules in Gatekeeper's chart).")
	}
	return result(OK, "%s receives Ray objects", webhook.Name)
}

// rayWebhook is Gatekeeper's webhook that judges Ray objects, or nil.
func (e *exam) rayWebhook() *admissionv1.ValidatingWebhook {
	if e.validating == nil {
		return nil
	}
	for i, webhook := range e.validating.Webhooks {
		if receivesRay(webhook.Rules) {
			return &e.validating.Webhooks[i]
		}
	}
	return nil
}

func receivesRay(rules []admissionv1.RuleWithOperations) bool {
	for _, resource := range []string{"rayclusters", "rayjobs", "rayservices"} {
		for _, operation := range []admissionv1.OperationType{admissionv1.Create, admissionv1.Update} {
			if !slices.ContainsFunc(rules, func(rule admissionv1.RuleWithOperations) bool {
				return covers(rule.APIGroups, "ray.io") && covers(rule.Operations, operation) && covers(rule.Resources, resource)
			}) {
				return false
			}
		}
	}
	return true
}

func covers[T ~string](list []T, value T) bool {
	return slices.ContainsFunc(list, func(entry T) bool { return entry == value || entry == "*" || entry == "*/*" })
}

func (e *exam) checkGatekeeperVersion(ctx context.Context) Result {
	namespace := e.Gatekeeper.Namespace
	list, err := e.client.AppsV1().Deployments(namespace).List(ctx, metav1.ListOptions{LabelSelector: "gatekeeper.sh/system=yes"})
	if err != nil {
		return unreadable("the Deployments in "+namespace, err)
	}
	oldest := oldestGatekeeper
	if e.spec != nil && e.spec.Provider.Pin {
		oldest = oldestForMutators
	}
	found := result(Warning, "namespace %s has no Gatekeeper Deployment", namespace).
		mend("Set gatekeeper.namespace, or make sure that yours is %s or later with external data on.", oldest)
	for _, deployment := range list.Items {
		container := deployment.Spec.Template.Spec.Containers[0]
		if isFalse(flagValue(container, "enable-external-data")) {
			return result(Failed, "%s runs with external data off", deployment.Name).mend("Set enableExternalData=true in Gatekeeper's chart.")
		}
		switch running := imageVersion(container); {
		case running == nil:
			found = result(Warning, "image %s does not show Gatekeeper's version", container.Image).mend("Make sure that it is %s or later.", oldest)
		case running.LessThan(version.MustParseGeneric(oldest)):
			return result(Failed, "%s runs Gatekeeper %s", deployment.Name, running).mend("Upgrade Gatekeeper to %s or later.", oldest)
		default:
			found = result(OK, "%s", running)
		}
		if deployment.Status.ReadyReplicas == 0 {
			return result(Failed, "%s has no ready replica", deployment.Name).mend("See why: kubectl -n %s describe deployment %s", namespace, deployment.Name)
		}
	}
	return found
}

func isFalse(text string) bool {
	value, err := strconv.ParseBool(text)
	return err == nil && !value
}

func imageVersion(container corev1.Container) *version.Version {
	parsed, _ := reference.ParseNormalizedNamed(container.Image)
	tagged, hasTag := parsed.(reference.Tagged)
	if !hasTag {
		return nil
	}
	running, _ := version.ParseGeneric(tagged.Tag())
	return running
}

func (e *exam) checkFailurePolicy(context.Context) Result {
	webhook := e.rayWebhook()
	if webhook == nil {
		return result(Skipped, "Gatekeeper's webhook was not found")
	}
	failClosed := slices.ContainsFunc(e.constraints, func(c policyObject) bool { return c.Spec.Parameters.FailClosed })
	switch policy := *webhook.FailurePolicy; {
	case failClosed && policy != admissionv1.Fail:
		return result(Failed, "raygate fails closed, but the API server admits everything when Gatekeeper times out (failurePolicy %s)", policy).
			mend("Set validatingWebhookFailurePolicy=Fail in Gatekeeper's chart, or turn failClosed off.")
	case e.timeout >= int(*webhook.TimeoutSeconds):
		return result(Warning, "the Provider's timeout (%d s) is not below that of Gatekeeper's webhook (%d s)", e.timeout, *webhook.TimeoutSeconds).
			mend("Lower provider.timeoutSeconds, or raise validatingWebhookTimeoutSeconds in Gatekeeper's chart.")
	case failClosed:
		return result(OK, "raygate and Gatekeeper fail closed")
	default:
		return result(OK, "raygate fails open with a warning; Gatekeeper's failurePolicy is %s", policy)
	}
}
