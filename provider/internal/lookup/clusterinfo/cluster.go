// Package clusterinfo says what kind of cluster this is, and what its nodes are and hold.
package clusterinfo

import (
	"cmp"
	"context"

	"github.com/sourcegraph/conc"

	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
	"github.com/raygate/raygate/provider/internal/lookup/operator"
)

// Describe answers the cluster lookup.
func Describe(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.Cluster {
	var (
		nodes                  Nodes
		codeFlare              *facts.CodeFlare
		nodesErr, codeFlareErr error
		reads                  conc.WaitGroup
	)
	reads.Go(func() { nodes, nodesErr = CachedNodes(ctx, snap) })
	reads.Go(func() { codeFlare, codeFlareErr = operator.FindCodeFlare(ctx, snap, key.Namespace) })
	settings := openshift.Cached(ctx, snap)
	hasOpenShiftAI, openShiftAIErr := operator.HasOpenShiftAI(ctx, snap)
	reads.Wait()

	answer := facts.Cluster{
		OpenShift: settings.Detected, NoInternalRegistry: settings.NoInternalRegistry(),
		CodeFlare: codeFlare, SwapsHeadAccount: hasOpenShiftAI, KubeRay: operator.KubeRayVersion(ctx, snap, key.Namespace),
		Platforms: nodes.Platforms, Runtimes: nodes.Runtimes,
	}
	if err := cmp.Or(settings.Err, openShiftAIErr, nodesErr, codeFlareErr); err != nil {
		answer.Detail = err.Error()
	}
	return answer
}

// Unknown is Describe's answer when nothing was found out.
func Unknown(_ facts.Key, detail string) facts.Cluster {
	return facts.Cluster{Detail: detail}
}

// Outcome is "present", or "unknown" if a read failed.
func Outcome(answer facts.Cluster) string {
	if answer.Detail != "" {
		return string(facts.Unknown)
	}
	return string(facts.Present)
}

// Prefetch starts reading the cluster-wide facts that every admission needs, and does not wait for them.
func Prefetch(snap *snapshot.Snapshot) {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	openshift.Cached(ended, snap)
	_, _ = CachedNodes(ended, snap)
	_, _ = operator.CachedDeployments(ended, snap)
}
