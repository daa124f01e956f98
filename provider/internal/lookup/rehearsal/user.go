package rehearsal

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
)

// maxWitnesses bounds the existing pods that are tried again, to see whether the operator is exempt.
const maxWitnesses = 4

// The keys of what a snapshot finds out only once.
type (
	impersonation struct{ account rbac.Account }
	exemption     struct{ namespace string }
)

// jobController creates a submitter's pod.
func jobController() rbac.Account {
	return rbac.Account{Namespace: metav1.NamespaceSystem, Name: "job-controller"}
}

// offerAs makes the dry run as the account that will create the object, if the user may act as that. Behind the fence nobody may.
func (t trial) offerAs(ctx context.Context, creator rbac.Account, object cluster.Object) attempt {
	if t.Fence == nil && creator != (rbac.Account{}) && t.mayImpersonate(ctx, creator) {
		// An operator that is only in the files has no rights yet.
		if result := t.offer(ctx, object, creator); result.Outcome != facts.DryRunSkipped {
			result.asCreator = true
			return result
		}
	}
	return t.offer(ctx, object, rbac.Account{})
}

func (t trial) mayImpersonate(ctx context.Context, account rbac.Account) bool {
	may, _ := snapshot.Once(ctx, t.snap, impersonation{account}, func(ctx context.Context) (bool, error) { return t.API.MayImpersonate(ctx, account) })
	return may
}

// userDependence looks for a sign that the object's real creator would not be refused.
func (t trial) userDependence(ctx context.Context, refusal attempt, creator rbac.Account) facts.UserDependence {
	switch {
	case refusal.asCreator:
		return ""
	case t.webhookNames(ctx, creator):
		return facts.UserPicksWebhook
	case !byPodSecurity(refusal):
		return ""
	// A person may get a laxer SCC than the creator. raygate's own account has only the restricted one, which everybody has.
	case t.Fence == nil && openshift.Cached(ctx, t.snap).Detected:
		return facts.UserPicksSCC
	case creator != jobController() && t.operatorIsExempt(ctx):
		return facts.UserExempt
	}
	return ""
}

func byPodSecurity(result attempt) bool {
	return result.refused() && strings.Contains(result.Detail, "is forbidden: violates PodSecurity")
}

// webhookNames says that some mutating Pod webhook has a condition that names the account, or its namespace, as the user.
func (t trial) webhookNames(ctx context.Context, account rbac.Account) bool {
	if account == (rbac.Account{}) {
		return false
	}
	conditions, _ := snapshot.ClusterFact(ctx, t.snap, "Pod webhooks' conditions on the user", conditionsOnUser)
	return slices.ContainsFunc(conditions, func(condition string) bool {
		return strings.Contains(condition, account.Name) || strings.Contains(condition, ":"+account.Namespace)
	})
}

func conditionsOnUser(ctx context.Context, state cluster.State) (conditions []string, err error) {
	isForPods := func(rule admissionv1.RuleWithOperations) bool {
		return slices.ContainsFunc(rule.Resources, func(resource string) bool { return resource == "pods" || strings.HasPrefix(resource, "*") })
	}
	err = cluster.Each(ctx, state, func(config *admissionv1.MutatingWebhookConfiguration) {
		for _, hook := range config.Webhooks {
			for _, condition := range hook.MatchConditions {
				if strings.Contains(condition.Expression, "userInfo") && slices.ContainsFunc(hook.Rules, isForPods) {
					conditions = append(conditions, condition.Expression)
				}
			}
		}
	})
	return conditions, cluster.IgnorePartial(err)
}

// operatorIsExempt says that Pod Security refuses a copy of a pod that the operator created under the namespace's
// present level. No API shows the exemptions themselves.
func (t trial) operatorIsExempt(ctx context.Context) bool {
	exempt, _ := snapshot.Once(ctx, t.snap, exemption{t.key.Namespace}, func(ctx context.Context) (bool, error) {
		return slices.ContainsFunc(t.witnesses(ctx), func(pod *corev1.Pod) bool { return byPodSecurity(t.offer(ctx, pod, rbac.Account{})) }), nil
	})
	return exempt
}

// witnesses are copies of the operator's newest pods that are newer than the namespace's level, one for each RayCluster.
func (t trial) witnesses(ctx context.Context) (copies []*corev1.Pod) {
	newest := map[string]*corev1.Pod{}
	like := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{utils.RayNodeLabelKey: "yes"}}}
	// Pods that cannot be listed are no evidence.
	_ = t.API.List(ctx, t.key.Namespace, like, func(object cluster.Object) {
		pod, owner := object.(*corev1.Pod), metav1.GetControllerOf(object)
		if owner != nil && owner.Kind == "RayCluster" && (newest[owner.Name] == nil || newest[owner.Name].CreationTimestamp.Before(&pod.CreationTimestamp)) {
			newest[owner.Name] = pod.DeepCopy()
		}
	})
	if len(newest) == 0 {
		return nil
	}
	// Where the namespace cannot be read every pod counts, which errs towards a warning.
	since, _ := t.API.PodSecuritySince(ctx, t.key.Namespace)
	newestFirst := func(a, b *corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) }
	for _, pod := range slices.SortedFunc(maps.Values(newest), newestFirst) {
		if pod.CreationTimestamp.After(since) && len(copies) < maxWitnesses {
			pod.Spec.NodeName, pod.Spec.EphemeralContainers = "", nil
			copies = append(copies, &corev1.Pod{Spec: pod.Spec, ObjectMeta: metav1.ObjectMeta{
				Name: pod.Name, Namespace: pod.Namespace, Labels: pod.Labels, Annotations: pod.Annotations, OwnerReferences: pod.OwnerReferences,
			}})
		}
	}
	return copies
}
