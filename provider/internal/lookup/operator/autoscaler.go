package operator

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/common"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
)

// AutoscalerRBAC answers the autoscalerRBAC lookup. One operator that has every right is enough.
func AutoscalerRBAC(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.AutoscalerRBAC {
	candidates, _, err := findCandidates(ctx, snap, key.Namespace)
	if key.Request != "" {
		// Only a warning depends on it, which is not worth holding up Gatekeeper for.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, snap.Config().Deadline.Duration/5)
		defer cancel()
	}
	var answer facts.AutoscalerRBAC
	for _, c := range candidates {
		holder := holder{snap: snap, user: c.account.User(), namespace: key.Namespace}
		if !holder.has(ctx, watchRight("", "")) || !holder.has(ctx, rbac.Right{Verb: "create", Resource: "pods"}) {
			continue
		}
		lacks := holder.lacksForAutoscaling(ctx)
		if err = cmp.Or(err, holder.err); holder.err != nil {
			continue
		}
		answer = facts.AutoscalerRBAC{Discovery: facts.OperatorFound, Namespace: c.account.Namespace, Account: c.account.Name, Lacks: lacks}
		if len(lacks) == 0 {
			return answer
		}
	}
	switch {
	case errors.Is(err, cluster.ErrPartial):
		return facts.AutoscalerRBAC{Discovery: facts.OperatorNotGiven}
	case err != nil:
		return UnknownAutoscalerRBAC(key, err.Error())
	}
	answer.Discovery = cmp.Or(answer.Discovery, facts.OperatorNone)
	return answer
}

// UnknownAutoscalerRBAC is AutoscalerRBAC's answer when nothing was found out.
func UnknownAutoscalerRBAC(_ facts.Key, detail string) facts.AutoscalerRBAC {
	return facts.AutoscalerRBAC{Discovery: facts.OperatorUnknown, Detail: detail}
}

// holder reviews one account's rights in one namespace. After a review fails it has them all, and err says why.
type holder struct {
	snap            *snapshot.Snapshot
	user, namespace string
	err             error
}

// has asks about all namespaces first, since that answer serves every workload.
func (h *holder) has(ctx context.Context, right rbac.Right) bool {
	right.User, right.Namespace = h.user, h.namespace
	return h.err != nil || h.snap.WasAllowed(right) || slices.ContainsFunc([]string{"", h.namespace}, func(namespace string) (allowed bool) {
		right.Namespace = namespace
		allowed, h.err = h.snap.AllowsCached(ctx, right)
		return allowed || h.err != nil
	})
}

// lacksForAutoscaling covers the three objects that KubeRay makes for the autoscaler, which it reads through
// a watch, and the rights in that Role, which nobody can hand out without holding them.
func (h *holder) lacksForAutoscaling(ctx context.Context) (lacks []facts.Right) {
	verbs := []string{"list", "watch", "create"}
	rules := []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"serviceaccounts"}, Verbs: verbs},
		{APIGroups: []string{rbacv1.GroupName}, Resources: []string{"roles", "rolebindings"}, Verbs: verbs},
	}
	lacks = h.lacking(ctx, rules)
	role, _ := common.BuildRole(&rayv1.RayCluster{}) // It never fails.
	handedOut := h.lacking(ctx, role.Rules)
	mayEscalate := []rbacv1.PolicyRule{{APIGroups: []string{rbacv1.GroupName}, Resources: []string{"roles"}, Verbs: []string{"escalate", "bind"}}}
	if len(handedOut) > 0 && len(h.lacking(ctx, mayEscalate)) > 0 {
		lacks = append(lacks, handedOut...)
	}
	return lacks
}

func (h *holder) lacking(ctx context.Context, rules []rbacv1.PolicyRule) (lacks []facts.Right) {
	for _, rule := range rules {
		for _, resource := range rule.Resources {
			for _, verb := range rule.Verbs {
				right := rbac.Right{Verb: verb, Group: rule.APIGroups[0], Resource: resource}
				if parent, child := path.Split(resource); parent != "" {
					right.Resource, right.Subresource = path.Clean(parent), child
				}
				if !h.has(ctx, right) {
					lacks = append(lacks, facts.Right{Verb: verb, Group: right.Group, Resource: resource})
				}
			}
		}
	}
	return lacks
}
