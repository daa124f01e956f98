package operator

import (
	"cmp"
	"context"
	"errors"
	"path"
	"time"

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
	maxAge := snapshot.RecentYes
	if key.Request != "" {
		// Only a warning depends on it, which is not worth holding up Gatekeeper for.
		maxAge = snapshot.AnyAge
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, snap.Config().Timings().WarningReviews)
		defer cancel()
	}
	var answer facts.AutoscalerRBAC
	for _, c := range candidates {
		rights := rightsChecker{snap: snap, user: c.account.User(), namespace: key.Namespace, maxAge: maxAge}
		if !rights.has(ctx, watchRight("", "")) || !rights.has(ctx, rbac.Right{Verb: "create", Resource: "pods"}) {
			continue
		}
		lacks := rights.lacksForAutoscaling(ctx)
		if rights.err != nil {
			err = cmp.Or(err, rights.err)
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

// rightsChecker reviews one account's rights in one namespace. After a review fails it has them all, and err says why.
type rightsChecker struct {
	snap            *snapshot.Snapshot
	user, namespace string
	// maxAge is that of a yes that is reused.
	maxAge time.Duration
	err    error
}

// has asks about all namespaces first, since that answer serves every workload. A no to that settles nothing, so it is reused as long as a yes.
func (r *rightsChecker) has(ctx context.Context, right rbac.Right) bool {
	right.User = r.user
	return r.allows(ctx, right, "", r.maxAge) || r.allows(ctx, right, r.namespace, snapshot.RecentNo)
}

func (r *rightsChecker) allows(ctx context.Context, right rbac.Right, namespace string, maxAgeOfNo time.Duration) bool {
	if r.err != nil {
		return true
	}
	right.Namespace = namespace
	allowed, err := r.snap.Allows(ctx, right, snapshot.MaxAge{Yes: r.maxAge, No: maxAgeOfNo})
	r.err = err
	return allowed || err != nil
}

// lacksForAutoscaling covers the three objects that KubeRay makes for the autoscaler, which it reads through
// a watch, and the rights in that Role, which nobody can hand out without holding them.
func (r *rightsChecker) lacksForAutoscaling(ctx context.Context) (lacks []facts.Right) {
	verbs := []string{"list", "watch", "create"}
	rules := []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"serviceaccounts"}, Verbs: verbs},
		{APIGroups: []string{rbacv1.GroupName}, Resources: []string{"roles", "rolebindings"}, Verbs: verbs},
	}
	lacks = r.lacking(ctx, rules)
	role, _ := common.BuildRole(&rayv1.RayCluster{}) // It never fails.
	handedOut := r.lacking(ctx, role.Rules)
	mayEscalate := []rbacv1.PolicyRule{{APIGroups: []string{rbacv1.GroupName}, Resources: []string{"roles"}, Verbs: []string{"escalate", "bind"}}}
	if len(handedOut) > 0 && len(r.lacking(ctx, mayEscalate)) > 0 {
		lacks = append(lacks, handedOut...)
	}
	return lacks
}

func (r *rightsChecker) lacking(ctx context.Context, rules []rbacv1.PolicyRule) (lacks []facts.Right) {
	for _, rule := range rules {
		for _, resource := range rule.Resources {
			for _, verb := range rule.Verbs {
				right := rbac.Right{Verb: verb, Group: rule.APIGroups[0], Resource: resource}
				if parent, child := path.Split(resource); parent != "" {
					right.Resource, right.Subresource = path.Clean(parent), child
				}
				if !r.has(ctx, right) {
					lacks = append(lacks, facts.Right{Verb: verb, Group: right.Group, Resource: resource})
				}
			}
		}
	}
	return lacks
}
