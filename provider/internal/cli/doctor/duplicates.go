package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/kinds"
)

// checkDuplicates looks for codes that both layouts report. It looks at one namespace, since each layout may have its own.
func (c *checker) checkDuplicates(ctx context.Context) Result {
	if len(c.constraints) == 0 {
		return skippedWithoutConstraints()
	}
	var combined, split []constraint
	for _, found := range c.constraints {
		if found.Kind == combinedKind {
			combined = append(combined, found)
		} else {
			split = append(split, found)
		}
	}
	if len(combined) == 0 || len(split) == 0 {
		return result(OK, "the constraints are of one layout")
	}
	namespace, err := c.client.CoreV1().Namespaces().Get(ctx, c.WorkloadNamespace, metav1.GetOptions{})
	if err != nil {
		return missingOrUnreadable("namespace "+c.WorkloadNamespace, err, "Name an existing one with --workload-namespace.")
	}
	var duplicates []string
	for _, one := range combined {
		for _, other := range split {
			if codes := sharedCodes(one, other); len(codes) > 0 && overlapIn(namespace, one, other) {
				duplicates = append(duplicates, fmt.Sprintf("%s and %s both report %s", one.Name, other.Name, strings.Join(codes, ", ")))
			}
		}
	}
	if len(duplicates) > 0 {
		return result(Warning, "%s", strings.Join(duplicates, "; ")).
			withRemedy("Delete one layout's constraints. After a change of constraints.layout raygate deletes those that it created; its log says what stops it: %s", c.logCommand())
	}
	return result(OK, "the two layouts report different codes in namespace %s", c.WorkloadNamespace)
}

func sharedCodes(one, other constraint) []string {
	return slices.DeleteFunc(slices.Clone(one.codes), func(code string) bool {
		return !slices.ContainsFunc([]string{"error", "warning"}, func(severity string) bool {
			return one.reports(code, severity) && other.reports(code, severity)
		})
	})
}

// overlapIn says whether both constraints match some workload with no labels in the namespace.
func overlapIn(namespace *corev1.Namespace, one, other constraint) bool {
	return slices.ContainsFunc(kinds.All(), func(kind kinds.Kind) bool {
		return matches(one.Spec.Match, kind, namespace) && matches(other.Spec.Match, kind, namespace)
	})
}

// matches applies Gatekeeper's own matching to a workload that has only a kind and a namespace.
func matches(rule match.Match, kind kinds.Kind, namespace *corev1.Namespace) bool {
	var workload unstructured.Unstructured
	workload.SetGroupVersionKind(kind.GroupVersionResource().GroupVersion().WithKind(kind.Name))
	workload.SetNamespace(namespace.Name)
	matched, err := match.Matches(&rule, &match.Matchable{Object: &workload, Namespace: namespace, Source: types.SourceTypeOriginal})
	return matched && err == nil
}
