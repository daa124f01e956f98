package lookup

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
)

const (
	rayGroup = "ray.io"
	// maxVetting keeps a crowd of impostors from flooding the API server.
	maxVetting = 8
)

// candidate is an account that may be an operator's, and what the reviews said of it.
type candidate struct {
	account    cluster.Account
	namespaced bool

	genuine, allowed facts.Answer
	// err says why either is unknown.
	err error
}

func (s *scope) finalizerRBAC(ctx context.Context, key facts.Key) facts.FinalizerRBAC {
	candidates, partial, listErr := s.candidates(ctx)
	s.review(ctx, candidates, key, false)
	if !anyAllowed(candidates) {
		s.review(ctx, candidates, key, true)
	}
	if anyAllowed(candidates) {
		return facts.FinalizerRBAC{Discovery: facts.OperatorFound, Operators: s.operatorsAmong(ctx, candidates)}
	}
	if listErr != nil {
		return facts.FinalizerRBAC{Discovery: facts.OperatorUnknown, Detail: listErr.Error()}
	}

	var answer facts.FinalizerRBAC
	var doubt error
	for _, c := range candidates {
		doubt = cmp.Or(doubt, c.err)
	}
	switch {
	case slices.ContainsFunc(candidates, func(c candidate) bool { return c.genuine == facts.Yes }):
		var enforcementErr error
		answer.Discovery, answer.Operators = facts.OperatorFound, s.operatorsAmong(ctx, candidates)
		answer.Enforced, enforcementErr = s.enforced(ctx)
		doubt = cmp.Or(doubt, enforcementErr)
	case errors.Is(doubt, cluster.ErrPartial), doubt == nil && partial:
		answer.Discovery = facts.OperatorNotGiven
	case doubt != nil:
		answer.Discovery = facts.OperatorUnknown
	default:
		answer.Discovery = facts.OperatorNone
	}
	if doubt != nil {
		answer.Detail = doubt.Error()
	}
	return answer
}

func anyAllowed(candidates []candidate) bool {
	return slices.ContainsFunc(candidates, func(c candidate) bool { return c.genuine == facts.Yes && c.allowed == facts.Yes })
}

// candidates are the configured accounts, or else those of the Deployments that are set to watch the namespace.
func (s *scope) candidates(ctx context.Context) (candidates []candidate, partial bool, err error) {
	add := func(account cluster.Account, namespaced bool) {
		if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.account == account }) {
			candidates = append(candidates, candidate{account: account, namespaced: namespaced})
		}
	}
	for _, account := range s.service.config.Operator.Accounts {
		add(cluster.Account(account), false)
	}
	if len(candidates) > 0 {
		return candidates, false, nil
	}
	operators, err := s.service.surveys.operators.get(ctx, s)
	for _, operator := range operators.KubeRay {
		if operator.Watches(s.namespace) {
			add(operator.Account, len(operator.Namespaces) > 0)
		}
	}
	return candidates, operators.Partial, err
}

func (s *scope) review(ctx context.Context, candidates []candidate, key facts.Key, afresh bool) {
	var group errgroup.Group
	group.SetLimit(maxVetting)
	for i := range candidates {
		group.Go(func() error {
			s.reviewOne(ctx, &candidates[i], key, afresh)
			return nil
		})
	}
	_ = group.Wait()
}

func (s *scope) reviewOne(ctx context.Context, c *candidate, key facts.Key, afresh bool) {
	user := c.account.User()
	var (
		watches, creates    bool
		watchErr, createErr error
	)
	together(
		func() { watches, watchErr = s.vetted(ctx, watchRight(user, s.namespace), afresh) },
		func() {
			creates, createErr = s.vetted(ctx, cluster.Right{User: user, Verb: "create", Resource: "pods", Namespace: s.namespace}, afresh)
		},
	)
	if answerFrom(watches, watchErr) == facts.No || answerFrom(creates, createErr) == facts.No {
		c.genuine, c.allowed, c.err = facts.No, facts.No, nil
		return
	}
	allowed, err := s.allows(ctx, cluster.Right{
		User: user, Verb: "update", Group: rayGroup, Resource: key.Resource, Subresource: "finalizers",
		Namespace: s.namespace, Name: key.Name,
	})
	vetErr := cmp.Or(watchErr, createErr)
	c.genuine, c.allowed, c.err = answerFrom(true, vetErr), answerFrom(allowed, err), cmp.Or(vetErr, err)
}

func watchRight(user, namespace string) cluster.Right {
	return cluster.Right{User: user, Verb: "watch", Group: rayGroup, Resource: "rayclusters", Namespace: namespace}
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

// operatorsAmong keeps the genuine candidates, and as unknown those that could not be vetted and might save the day.
func (s *scope) operatorsAmong(ctx context.Context, candidates []candidate) []facts.Operator {
	var operators []facts.Operator
	for _, c := range candidates {
		if c.genuine != facts.Yes {
			if c.allowed == facts.No {
				continue
			}
			c.allowed = facts.Maybe
		}
		// A watch list may also come from a file that raygate cannot see. It matters only to the fix.
		if c.allowed == facts.No && !c.namespaced {
			c.namespaced = answerFrom(s.allows(ctx, watchRight(c.account.User(), ""))) == facts.No
		}
		operators = append(operators, facts.Operator{
			Namespace: c.account.Namespace, Account: c.account.Name, Allowed: c.allowed, Namespaced: c.namespaced,
		})
	}
	return operators
}

func (s *scope) enforced(ctx context.Context) (facts.Answer, error) {
	switch s.service.config.Operator.FinalizerEnforcement {
	case config.EnforcementEnabled:
		return facts.Yes, nil
	case config.EnforcementDisabled:
		return facts.No, nil
	}
	enforced, err := s.service.surveys.enforcement.get(ctx, s)
	if err != nil && s.openShift(ctx).Detected {
		return facts.Yes, nil
	}
	return answerFrom(enforced, err), err
}
