package doctor

import (
	"context"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/raygate/raygate/provider/internal/kinds"
)

// checkKinds makes sure that each kind that the constraints match reaches the webhooks.
func (c *checker) checkKinds(ctx context.Context) Result {
	if len(c.constraints) == 0 {
		return skippedWithoutConstraints()
	}
	if c.validating == nil {
		return result(Skipped, "Gatekeeper's webhook was not found")
	}
	judged := c.matchedKinds().Where(func(kind kinds.Kind) bool { return c.mayServe(ctx, kind.GroupVersionResource()) })
	if len(judged) == 0 {
		return result(Failed, "the constraints match no kind that raygate knows and the cluster serves").
			withRemedy("Install KubeRay's CRDs, and check the chart's value kinds.")
	}
	var rules []admissionv1.RuleWithOperations
	for _, webhook := range c.validating.Webhooks {
		rules = append(rules, webhook.Rules...)
	}
	if missed := missedResources(rules, judged); missed != "" {
		return result(Failed, "%s does not send the CREATE and UPDATE of %s to Gatekeeper", c.validating.Name, missed).
			withRemedy("Add them to its rules (validatingWebhookCustomRules in Gatekeeper's chart).")
	}
	if c.repairing != nil {
		if missed := missedResources(c.repairing.Rules, judged); missed != "" {
			return result(Failed, "the repair webhook does not receive %s, so what could be repaired there is denied", missed).
				withRemedy("List every kind that the constraints match in the chart's value kinds. %s", reinstallRemedy)
		}
	}
	return result(OK, "judged: %s", strings.Join(judged.Names(), ", "))
}

func (c *checker) matchedKinds() kinds.List {
	return kinds.All().Where(func(kind kinds.Kind) bool {
		return slices.ContainsFunc(c.constraints, func(found constraint) bool { return found.matchesKind(kind) })
	})
}

// mayServe is false only if discovery shows that the cluster lacks the resource.
func (c *checker) mayServe(ctx context.Context, resource schema.GroupVersionResource) bool {
	served, err := c.Clients.Serves(ctx, resource)
	return served || err != nil
}

// missedResources names the resources of the kinds that a webhook with these rules does not receive.
func missedResources(rules []admissionv1.RuleWithOperations, wanted kinds.List) string {
	var missed []string
	for _, kind := range wanted {
		if !receives(rules, kind) {
			missed = append(missed, kind.GroupVersionResource().GroupResource().String())
		}
	}
	return strings.Join(missed, ", ")
}

// receivesRay says whether the rules cover any of KubeRay's kinds.
func receivesRay(rules []admissionv1.RuleWithOperations) bool {
	return slices.ContainsFunc(kinds.KubeRays(), func(kind kinds.Kind) bool { return receives(rules, kind) })
}

func receives(rules []admissionv1.RuleWithOperations, kind kinds.Kind) bool {
	resource := kind.GroupVersionResource().GroupResource()
	return sends(rules, admissionv1.Create, resource) && sends(rules, admissionv1.Update, resource)
}

func sends(rules []admissionv1.RuleWithOperations, operation admissionv1.OperationType, resource schema.GroupResource) bool {
	return slices.ContainsFunc(rules, func(rule admissionv1.RuleWithOperations) bool {
		return covers(rule.APIGroups, resource.Group) && covers(rule.Operations, operation) && covers(rule.Resources, resource.Resource)
	})
}

func covers[T ~string](list []T, value T) bool {
	return slices.ContainsFunc(list, func(entry T) bool { return entry == value || entry == "*" || entry == "*/*" })
}
