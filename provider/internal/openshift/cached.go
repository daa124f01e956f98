package openshift

import (
	"context"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/keyring"
	"github.com/raygate/raygate/provider/internal/pullsecret"
	"github.com/raygate/raygate/provider/internal/snapshot"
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

// GlobalPullSecret is the pull secret that OpenShift writes to every node. On other clusters it is empty.
func GlobalPullSecret(ctx context.Context, snap *snapshot.Snapshot) keyring.Secret {
	if !Cached(ctx, snap).Detected {
		return keyring.Secret{}
	}
	return pullsecret.Read(ctx, snap, "openshift-config", "pull-secret")
}
