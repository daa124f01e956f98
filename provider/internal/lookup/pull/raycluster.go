package pull

import (
	"cmp"
	"context"
	"slices"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"

	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/pullsecret"
)

// RayCluster answers the rayCluster lookup.
func (c *Checker) RayCluster(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.RayCluster {
	read := snapshot.Get[rayv1.RayCluster](ctx, snap, key.Namespace, key.Name)
	answer := facts.RayCluster{State: read.State, Detail: read.Detail}
	if read.State != facts.Present {
		return answer
	}
	head := read.Object.Spec.HeadGroupSpec.Template.Spec
	if len(head.Containers) == 0 {
		return answer
	}
	// KubeRay takes the first container for Ray's, and gives the submitter its image.
	answer.Image = head.Containers[0].Image
	key.Image = answer.Image
	key.OtherAccounts = slices.Concat(key.OtherAccounts, []string{cmp.Or(head.ServiceAccountName, head.DeprecatedServiceAccount, "default")})
	key.OtherSecrets = slices.Concat(key.OtherSecrets, pullsecret.Names(head.ImagePullSecrets))
	pull := c.Pull(ctx, snap, key)
	answer.Pull = &pull
	return answer
}

// UnknownRayCluster is RayCluster's answer when nothing was found out.
func UnknownRayCluster(_ facts.Key, detail string) facts.RayCluster {
	return facts.RayCluster{State: facts.Unknown, Detail: detail}
}
