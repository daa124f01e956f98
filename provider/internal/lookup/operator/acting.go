package operator

import (
	"context"
	"slices"

	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/config"
)

// Acting is what is certain of the operator that acts on a namespace. Where several might, it is what they agree on.
type Acting struct {
	// Account is zero if it is unknown.
	Account  rbac.Account
	Settings Settings
}

// ActingOn finds that operator.
func ActingOn(ctx context.Context, snap *snapshot.Snapshot, namespace string) (acting Acting) {
	for i, operator := range operatorsOf(ctx, snap, namespace) {
		if i == 0 {
			acting = Acting{operator.Account, operator.Settings}
			continue
		}
		acting.Settings = acting.Settings.sharedWith(operator.Settings)
		if acting.Account != operator.Account {
			acting.Account = rbac.Account{}
		}
	}
	if configured := snap.Config().Operator.Accounts; len(configured) == 1 {
		acting.Account = rbac.Account(configured[0])
	}
	return acting
}

func operatorsOf(ctx context.Context, snap *snapshot.Snapshot, namespace string) []KubeRay {
	deployments, _ := CachedDeployments(ctx, snap)
	configured := snap.Config().Operator.Accounts
	operators := slices.DeleteFunc(slices.Clone(deployments.KubeRay), func(operator KubeRay) bool {
		return !operator.Watches(namespace) || len(configured) > 0 && !slices.Contains(configured, config.Account(operator.Account))
	})
	if len(operators) < 2 {
		return operators
	}
	// Anyone can create a Deployment that looks like an operator. One whose rights are slow to review is believed.
	ctx, cancel := context.WithTimeout(ctx, snap.Config().Timings().SlowReview)
	defer cancel()
	return slices.DeleteFunc(operators, func(operator KubeRay) bool {
		maxAge := snapshot.MaxAge{Yes: snapshot.AnyAge, No: snapshot.RecentNo}
		watches, err := snap.Allows(ctx, watchRight(operator.Account.User(), namespace), maxAge)
		return err == nil && !watches
	})
}
