// Package cronjob reads the RayCronJob that a job or a cluster was made for.
package cronjob

import (
	"context"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"

	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
)

// Describe answers the rayCronJob lookup.
func Describe(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.RayCronJob {
	read := snapshot.Get[rayv1.RayCronJob](ctx, snap, key.Namespace, key.Name)
	answer := facts.RayCronJob{State: read.State, Detail: read.Detail}
	if read.Object != nil {
		answer.Ignore = read.Object.Annotations["raygate.io/ignore"]
	}
	return answer
}

// Unknown is Describe's answer when nothing was found out.
func Unknown(_ facts.Key, detail string) facts.RayCronJob {
	return facts.RayCronJob{State: facts.Unknown, Detail: detail}
}
