// Package pullsecret finds the pull secrets that a pod gets, its own or its ServiceAccount's.
package pullsecret

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/producer"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
)

// maxParallelReads bounds the Secrets that one list has in flight.
const maxParallelReads = 8

// Describe answers the pullSecret lookup.
func Describe(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.PullSecret {
	return Read(ctx, snap, key.Namespace, key.Name).PullSecret
}

// Unknown is Describe's answer when nothing was found out.
func Unknown(key facts.Key, detail string) facts.PullSecret {
	return facts.PullSecret{Name: key.Name, State: facts.SecretUnknown, Detail: detail}
}

// Read reads a Secret and decodes it as the kubelet does.
func Read(ctx context.Context, snap *snapshot.Snapshot, namespace, name string) keyring.Secret {
	secret := ReadStored(ctx, snap, namespace, name)
	if secret.State == facts.SecretMissing {
		secret.Producer = producer.OfPullSecret(ctx, snap, namespace, name)
	}
	return secret
}

// ReadStored is Read without the search for what would create a missing one.
func ReadStored(ctx context.Context, snap *snapshot.Snapshot, namespace, name string) keyring.Secret {
	switch read := snapshot.Get[corev1.Secret](ctx, snap, namespace, name); read.State {
	case facts.Present:
		return keyring.Decode(read.Object)
	case facts.Missing:
		return keyring.Secret{PullSecret: facts.PullSecret{Name: name, State: facts.SecretMissing}}
	default:
		return keyring.Secret{PullSecret: facts.PullSecret{Name: name, State: facts.SecretUnknown, Detail: read.Detail, NotInFiles: read.NotInFiles()}}
	}
}

// ReadAll returns the named secrets in order, skipping empty and repeated names.
func ReadAll(ctx context.Context, snap *snapshot.Snapshot, namespace string, names []string) []keyring.Secret {
	return iter.Mapper[string, keyring.Secret]{MaxGoroutines: maxParallelReads}.Map(Distinct(names), func(name *string) keyring.Secret {
		return Read(ctx, snap, namespace, *name)
	})
}

// Distinct drops empty and repeated names, and keeps the order.
func Distinct(names []string) []string {
	var distinct []string
	for _, name := range names {
		if name != "" && !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// Names returns the names in an imagePullSecrets list.
func Names(references []corev1.LocalObjectReference) []string {
	var names []string
	for _, reference := range references {
		names = append(names, reference.Name)
	}
	return names
}

// Facts returns what an answer may say of the secrets, which leaves out their credentials.
func Facts(secrets []keyring.Secret) []facts.PullSecret {
	var described []facts.PullSecret
	for _, secret := range secrets {
		described = append(described, secret.PullSecret)
	}
	return described
}
