package operator

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
)

const (
	rayGroup = "ray.io"
	// maxParallelCandidates keeps many Deployments that look like the operator from flooding the API server.
	maxParallelCandidates = 8
)

// candidate is an account that may be an operator's, and what the reviews said of it.
type candidate struct {
	account    rbac.Account
	namespaced bool

	// isOperator says that it may watch RayClusters and create pods, and allowed that it may update the finalizers.
	isOperator, allowed facts.Answer
	// err says why either is unknown.
	err error
}

// FinalizerRBAC answers the finalizerRBAC lookup.
func FinalizerRBAC(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.FinalizerRBAC {
	candidates, partial, listErr := findCandidates(ctx, snap, key.Namespace)
	reviewAll(ctx, snap, key, candidates, snapshot.MaxAge{Yes: snapshot.RecentYes, No: snapshot.RecentNo})
	if !anyAllowed(candidates) {
		// This may be a denial, and an account may have become an operator's, or ceased to be one, since those reviews.
		reviewAll(ctx, snap, key, candidates, snapshot.MaxAge{})
	}
	if anyAllowed(candidates) {
		return facts.FinalizerRBAC{Discovery: facts.OperatorFound, Operators: operatorsAmong(ctx, snap, candidates)}
	}
	if listErr != nil {
		return facts.FinalizerRBAC{Discovery: facts.OperatorUnknown, Detail: listErr.Error()}
	}

	var answer facts.FinalizerRBAC
	var firstErr error
	for _, c := range candidates {
		firstErr = cmp.Or(firstErr, c.err)
	}
	switch {
	case slices.ContainsFunc(candidates, func(c candidate) bool { return c.isOperator == facts.Yes }):
		var enforcementErr error
		answer.Discovery, answer.Operators = facts.OperatorFound, operatorsAmong(ctx, snap, candidates)
		answer.Enforced, enforcementErr = readEnforcement(ctx, snap)
		firstErr = cmp.Or(firstErr, enforcementErr)
	case errors.Is(firstErr, cluster.ErrPartial), firstErr == nil && partial:
		answer.Discovery = facts.OperatorNotGiven
	case firstErr != nil:
		answer.Discovery = facts.OperatorUnknown
	default:
		answer.Discovery = facts.OperatorNone
	}
	if firstErr != nil {
		answer.Detail = firstErr.Error()
	}
	return answer
}

// Prefetch reviews the rights of the operators that watch all namespaces, while Gatekeeper's slots are still free.
func Prefetch(ctx context.Context, snap *snapshot.Snapshot) {
	candidates, _, _ := findCandidates(ctx, snap, "")
	for _, kind := range kinds.KubeRays() {
		reviewAll(ctx, snap, facts.Key{Resource: kind.Resource}, candidates, snapshot.MaxAge{})
	}
	AutoscalerRBAC(ctx, snap, facts.Key{})
}

// Unknown is FinalizerRBAC's answer when nothing was found out.
func Unknown(_ facts.Key, detail string) facts.FinalizerRBAC {
	return facts.FinalizerRBAC{Discovery: facts.OperatorUnknown, Detail: detail}
}

// NeedsRecheck says that no operator was found that can set the owner references: there is
// none, or none holds the right and the API server is not known to skip the check.
func NeedsRecheck(answer facts.FinalizerRBAC) bool {
	return answer.Discovery == facts.OperatorNone || answer.Enforced == facts.Yes || answer.Enforced == facts.Maybe
}

func anyAllowed(candidates []candidate) bool {
	return slices.ContainsFunc(candidates, func(c candidate) bool { return c.isOperator == facts.Yes && c.allowed == facts.Yes })
}

// findCandidates returns the configured accounts, or else those of the Deployments that are set to watch the namespace.
func findCandidates(ctx context.Context, snap *snapshot.Snapshot, namespace string) (candidates []candidate, partial bool, err error) {
	add := func(account rbac.Account, namespaced bool) {
		if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.account == account }) {
			candidates = append(candidates, candidate{account: account, namespaced: namespaced})
		}
	}
	for _, account := range snap.Config().Operator.Accounts {
		add(rbac.Account(account), false)
	}
	if len(candidates) > 0 {
		return candidates, false, nil
	}
	deployments, err := CachedDeployments(ctx, snap)
	for _, operator := range deployments.KubeRay {
		if operator.Watches(namespace) {
			add(operator.Account, len(operator.Namespaces) > 0)
		}
	}
	return candidates, deployments.Partial, err
}

// reviewAll fills in the candidates. maxAge is for the rights that show an account to be an operator's: the right to the finalizers is always reviewed afresh.
func reviewAll(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, candidates []candidate, maxAge snapshot.MaxAge) {
	iter.Iterator[candidate]{MaxGoroutines: maxParallelCandidates}.ForEach(candidates, func(c *candidate) { c.review(ctx, snap, key, maxAge) })
}

func (c *candidate) review(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, maxAge snapshot.MaxAge) {
	user, namespace := c.account.User(), key.Namespace
	var (
		watches  bool
		watchErr error
		watching conc.WaitGroup
	)
	watching.Go(func() { watches, watchErr = snap.Allows(ctx, watchRight(user, namespace), maxAge) })
	creates, createErr := snap.Allows(ctx, rbac.Right{User: user, Verb: "create", Resource: "pods", Namespace: namespace}, maxAge)
	watching.Wait()
	if answerFrom(watches, watchErr) == facts.No || answerFrom(creates, createErr) == facts.No {
		c.isOperator, c.allowed, c.err = facts.No, facts.No, nil
		return
	}
	allowed, err := snap.Allows(ctx, rbac.Right{
		User: user, Verb: "update", Group: rayGroup, Resource: key.Resource, Subresource: "finalizers",
		Namespace: namespace, Name: key.Name,
	}, snapshot.MaxAge{})
	identifyErr := cmp.Or(watchErr, createErr)
	c.isOperator, c.allowed, c.err = answerFrom(true, identifyErr), answerFrom(allowed, err), cmp.Or(identifyErr, err)
}

func watchRight(user, namespace string) rbac.Right {
	return rbac.Right{User: user, Verb: "watch", Group: rayGroup, Resource: "rayclusters", Namespace: namespace}
}

func answerFrom(yes bool, err error) facts.Answer {
	switch {
	case err != nil:
		return facts.Maybe
	case yes:
		return facts.Yes
	}
	return facts.No
}

// operatorsAmong lists the candidates that are operators. One that could not be checked, and
// might hold the right, is listed too, with allowed unknown.
func operatorsAmong(ctx context.Context, snap *snapshot.Snapshot, candidates []candidate) []facts.Operator {
	var operators []facts.Operator
	for _, c := range candidates {
		if c.isOperator != facts.Yes {
			if c.allowed == facts.No {
				continue
			}
			c.allowed = facts.Maybe
		}
		// The watched namespaces may be set in a file that raygate cannot see, so the account's rights are asked
		// too. That costs a review, and matters only where the right is missing and a Role could grant it.
		if c.allowed == facts.No && !c.namespaced {
			c.namespaced = answerFrom(snap.Allows(ctx, watchRight(c.account.User(), ""), snapshot.MaxAge{})) == facts.No
		}
		operators = append(operators, facts.Operator{
			Namespace: c.account.Namespace, Account: c.account.Name, Allowed: c.allowed, Namespaced: c.namespaced,
		})
	}
	return operators
}

// readEnforcement says whether the API server checks the right. OpenShift ships with that check on.
func readEnforcement(ctx context.Context, snap *snapshot.Snapshot) (facts.Answer, error) {
	switch snap.Config().Operator.FinalizerEnforcement {
	case config.EnforcementEnabled:
		return facts.Yes, nil
	case config.EnforcementDisabled:
		return facts.No, nil
	}
	enforced, err := snapshot.ClusterFact(ctx, snap, "owner reference enforcement", func(ctx context.Context, state cluster.State) (bool, error) {
		return state.EnforcesOwners(ctx)
	})
	if err != nil && openshift.Cached(ctx, snap).Detected {
		return facts.Yes, nil
	}
	return answerFrom(enforced, err), err
}
