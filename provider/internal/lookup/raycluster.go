package lookup

import (
	"cmp"
	"context"
	"slices"

	"github.com/raygate/raygate/provider/internal/facts"
)

func (s *scope) rayCluster(ctx context.Context, key facts.Key) facts.RayCluster {
	read := s.readRayCluster(ctx, key.Namespace, key.Name)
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
	key.OtherSecrets = slices.Concat(key.OtherSecrets, referenceNames(head.ImagePullSecrets))
	pull := s.pull(ctx, key)
	answer.Pull = &pull
	return answer
}
