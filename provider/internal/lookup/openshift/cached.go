package openshift

import (
	"context"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/sourcegraph/conc/iter"
	"k8s.io/apimachinery/pkg/types"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/pullsecret"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
)

// Cached returns the cluster's settings, which are zero unless it is OpenShift.
func Cached(ctx context.Context, snap *snapshot.Snapshot) Settings {
	platform := snap.Config().Platform
	settings, err := snapshot.ClusterFact(ctx, snap, "OpenShift's settings", func(ctx context.Context, state cluster.State) (Settings, error) {
		return detectAndRead(ctx, state, platform)
	})
	settings.Incomplete, settings.Err = settings.Incomplete || err != nil, err
	return settings
}

func detectAndRead(ctx context.Context, state cluster.State, platform config.Platform) (Settings, error) {
	if platform == config.PlatformKubernetes {
		return Settings{}, nil
	}
	if platform != config.PlatformOpenShift {
		if detected, err := state.IsOpenShift(ctx); !detected {
			return Settings{Incomplete: err != nil}, err
		}
	}
	return Read(ctx, state)
}

// NodeSecrets are the pull secrets that OpenShift writes to every node: the global one, and on a hosted
// cluster the customer's own, alone and merged with that. Other clusters have none.
func NodeSecrets(ctx context.Context, snap *snapshot.Snapshot) []keyring.Secret {
	if !Cached(ctx, snap).Detected {
		return nil
	}
	names := []types.NamespacedName{
		{Namespace: "openshift-config", Name: "pull-secret"},
		{Namespace: "kube-system", Name: "additional-pull-secret"},
		{Namespace: "kube-system", Name: "global-pull-secret"},
	}
	secrets := iter.Mapper[types.NamespacedName, keyring.Secret]{MaxGoroutines: len(names)}.Map(names, func(id *types.NamespacedName) keyring.Secret {
		return pullsecret.ReadStored(ctx, snap, id.Namespace, id.Name)
	})
	// Elsewhere the last two do not exist, so that they cannot be read is no doubt.
	if unread := secrets[1].State == facts.SecretUnknown || secrets[2].State == facts.SecretUnknown; unread && !mayBeHosted(ctx, snap) {
		return secrets[:1]
	}
	return secrets
}

func mayBeHosted(ctx context.Context, snap *snapshot.Snapshot) bool {
	read := snapshot.Get[configv1.Infrastructure](ctx, snap, "", "cluster")
	return read.State == facts.Unknown || read.State == facts.Present && read.Object.Status.ControlPlaneTopology == configv1.ExternalTopologyMode
}

// MayOpenMirrors says whether CRI-O's credential provider may give an image's mirrors any of the namespace's Secrets.
func MayOpenMirrors(ctx context.Context, snap *snapshot.Snapshot, repository string) bool {
	read := snapshot.Get[cluster.CRIOCredentialProviderConfig](ctx, snap, "", "cluster")
	return read.State == facts.Unknown || read.State == facts.Present && slices.ContainsFunc(read.Object.Spec.MatchImages, func(key string) bool {
		pattern, ok := keyring.ParsePattern(key)
		return ok && pattern.Matches(repository)
	})
}
