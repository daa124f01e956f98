package lookup

import (
	"cmp"
	"context"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
)

// surveys are the facts that hold for the whole cluster.
type surveys struct {
	openShift   *survey[cluster.OpenShift]
	nodes       *survey[cluster.Nodes]
	operators   *survey[cluster.Operators]
	mutator     *survey[bool]
	enforcement *survey[bool]
}

func (s *Service) newSurveys() surveys {
	return surveys{
		openShift:   newSurvey(s, s.readOpenShift),
		nodes:       newSurvey(s, cluster.ReadNodes),
		operators:   newSurvey(s, cluster.ReadOperators),
		mutator:     newSurvey(s, cluster.HasKubeRayMutator),
		enforcement: &survey[bool]{service: s, read: s.state.EnforcesOwners},
	}
}

func newSurvey[T any](s *Service, read func(context.Context, cluster.State) (T, error)) *survey[T] {
	return &survey[T]{service: s, read: func(ctx context.Context) (T, error) { return read(ctx, s.state) }}
}

func (s surveys) warm() {
	s.openShift.refresh(nil)
	s.nodes.refresh(nil)
	s.operators.refresh(nil)
}

func (s *Service) readOpenShift(ctx context.Context, state cluster.State) (cluster.OpenShift, error) {
	if s.config.Platform == config.PlatformKubernetes {
		return cluster.OpenShift{}, nil
	}
	if s.config.Platform != config.PlatformOpenShift {
		if detected, err := state.IsOpenShift(ctx); !detected {
			return cluster.OpenShift{Incomplete: err != nil}, err
		}
	}
	return cluster.ReadOpenShift(ctx, state)
}

func (s *scope) openShift(ctx context.Context) cluster.OpenShift {
	settings, err := s.service.surveys.openShift.get(ctx, s)
	settings.Incomplete = settings.Incomplete || err != nil
	return settings
}

// nodes are none if they could not be listed.
func (s *scope) nodes(ctx context.Context) cluster.Nodes {
	nodes, _ := s.service.surveys.nodes.get(ctx, s)
	return nodes
}

// hasFork looks on OpenShift only: elsewhere the fork's webhook changes nothing,
// and old upstream releases register one of the same name.
func (s *scope) hasFork(ctx context.Context) (bool, error) {
	if !s.openShift(ctx).Detected {
		return false, nil
	}
	return s.service.surveys.mutator.get(ctx, s)
}

// codeFlare takes files at their word, and on a cluster only an operator that may delete the namespace's pods.
func (s *scope) codeFlare(ctx context.Context) (*facts.CodeFlare, error) {
	operators, failed := s.service.surveys.operators.get(ctx, s)
	for _, candidate := range operators.CodeFlare {
		if s.service.files != nil {
			return &candidate.CodeFlare, nil
		}
		right := cluster.Right{User: candidate.Account.User(), Verb: "delete", Resource: "pods", Namespace: s.namespace}
		genuine, err := s.vetted(ctx, right, false)
		if genuine {
			return &candidate.CodeFlare, nil
		}
		failed = cmp.Or(failed, err)
	}
	return nil, failed
}

func (s *scope) cluster(ctx context.Context) facts.Cluster {
	var (
		answer                          facts.Cluster
		shiftErr, nodesErr, operatorErr error
	)
	together(
		func() {
			var settings cluster.OpenShift
			var forkErr error
			settings, shiftErr = s.service.surveys.openShift.get(ctx, s)
			answer.OpenShift, answer.NoInternalRegistry = settings.Detected, settings.NoInternalRegistry()
			answer.SwapsHeadAccount, forkErr = s.hasFork(ctx)
			shiftErr = cmp.Or(shiftErr, forkErr)
		},
		func() {
			var nodes cluster.Nodes
			nodes, nodesErr = s.service.surveys.nodes.get(ctx, s)
			answer.Platforms, answer.Runtimes = nodes.Platforms, nodes.Runtimes
		},
		func() { answer.CodeFlare, operatorErr = s.codeFlare(ctx) },
	)
	if err := cmp.Or(shiftErr, nodesErr, operatorErr); err != nil {
		answer.Detail = err.Error()
	}
	return answer
}
