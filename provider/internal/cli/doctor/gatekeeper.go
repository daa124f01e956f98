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

	"github.com/raygate/raygate/provider/internal/server/installation"
)

// Rego v1 came with the first, and applyTo.operations, which the mutators use, with the second.
const (
	oldestGatekeeper  = "3.19.0"
	oldestForMutators = "3.23.0"
)

func (c *checker) checkGatekeeper(ctx context.Context) Result {
	name := c.Gatekeeper.WebhookConfiguration
	found, err := c.client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return missingOrUnreadable("ValidatingWebhookConfiguration "+name, err, "Install Gatekeeper, or set gatekeeper.webhookConfiguration to the name that yours has.")
	}
	c.validating = found
	if actual := serviceNamespace(found); actual != "" && c.spec == nil {
		c.Gatekeeper.Namespace = actual
	} else if actual != "" && actual != c.Gatekeeper.Namespace {
		return result(Failed, "Gatekeeper is in namespace %s, but raygate was installed for %s", actual, c.Gatekeeper.Namespace).
			withRemedy("Set gatekeeper.namespace=%s.", actual)
	}
	webhook := c.rayWebhook()
	if webhook == nil {
		return result(Failed, "%s does not send the CREATE and UPDATE of Ray objects to Gatekeeper", name).
			withRemedy("Add API group ray.io to its rules (validatingWebhookCustomRules in Gatekeeper's chart).")
	}
	if c.spec != nil && c.spec.Webhook != (installation.Webhook{}) && !sends(webhook.Rules, admissionv1.Update, installation.Providers.GroupResource()) {
		return result(Warning, "%s does not receive Providers, so raygate cannot measure its queue, and gives each denial as a warning too", webhook.Name).
			withRemedy("Add the UPDATE of %s to its rules (validatingWebhookCustomRules in Gatekeeper's chart).", installation.Providers.GroupResource())
	}
	return result(OK, "%s receives Ray objects", webhook.Name)
}

func serviceNamespace(configuration *admissionv1.ValidatingWebhookConfiguration) string {
	for _, webhook := range configuration.Webhooks {
		if service := webhook.ClientConfig.Service; service != nil {
			return service.Namespace
		}
	}
	return ""
}

// rayWebhook is Gatekeeper's webhook that judges Ray objects, or nil.
func (c *checker) rayWebhook() *admissionv1.ValidatingWebhook {
	if c.validating == nil {
		return nil
	}
	for i, webhook := range c.validating.Webhooks {
		if receivesRay(webhook.Rules) {
			return &c.validating.Webhooks[i]
		}
	}
	return nil
}

func (c *checker) checkGatekeeperVersion(ctx context.Context) Result {
	namespace := c.Gatekeeper.Namespace
	list, err := c.client.AppsV1().Deployments(namespace).List(ctx, metav1.ListOptions{LabelSelector: "gatekeeper.sh/system=yes"})
	if err != nil {
		return unreadable("the Deployments in "+namespace, err)
	}
	oldest := oldestGatekeeper
	if c.spec != nil && c.spec.Provider.Pin {
		oldest = oldestForMutators
	}
	found := result(Warning, "namespace %s has no Gatekeeper Deployment", namespace).
		withRemedy("Set gatekeeper.namespace, or make sure that yours is %s or later with external data on.", oldest)
	for _, deployment := range list.Items {
		container := deployment.Spec.Template.Spec.Containers[0]
		if isFalse(flagValue(container, "enable-external-data")) {
			return result(Failed, "%s runs with external data off", deployment.Name).withRemedy("Set enableExternalData=true in Gatekeeper's chart.")
		}
		switch running := imageVersion(container); {
		case running == nil:
			found = result(Warning, "image %s does not show Gatekeeper's version", container.Image).withRemedy("Make sure that it is %s or later.", oldest)
		case running.LessThan(version.MustParseGeneric(oldest)):
			return result(Failed, "%s runs Gatekeeper %s", deployment.Name, running).withRemedy("Upgrade Gatekeeper to %s or later.", oldest)
		default:
			found = result(OK, "%s", running)
		}
		if deployment.Status.ReadyReplicas == 0 {
			return result(Failed, "%s has no ready replica", deployment.Name).withRemedy("See why: kubectl -n %s describe deployment %s", namespace, deployment.Name)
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

func (c *checker) checkFailurePolicy(context.Context) Result {
	webhook := c.rayWebhook()
	if webhook == nil {
		return result(Skipped, "Gatekeeper's webhook was not found")
	}
	failClosed := slices.ContainsFunc(c.constraints, func(found constraint) bool { return found.Spec.Parameters.FailClosed })
	switch policy := *webhook.FailurePolicy; {
	case failClosed && policy != admissionv1.Fail:
		return result(Failed, "raygate fails closed, but the API server admits everything when Gatekeeper times out (failurePolicy %s)", policy).
			withRemedy("Set validatingWebhookFailurePolicy=Fail in Gatekeeper's chart, or turn failClosed off.")
	case c.timeout >= int(*webhook.TimeoutSeconds):
		return result(Warning, "the Provider's timeout (%d s) is not below that of Gatekeeper's webhook (%d s)", c.timeout, *webhook.TimeoutSeconds).
			withRemedy("Lower provider.timeoutSeconds, or raise validatingWebhookTimeoutSeconds in Gatekeeper's chart.")
	case failClosed:
		return result(OK, "raygate and Gatekeeper fail closed")
	default:
		return result(OK, "raygate fails open with a warning; Gatekeeper's failurePolicy is %s", policy)
	}
}
