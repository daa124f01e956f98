// Package reference says whether the Secrets, ConfigMaps and claims that pods refer to exist, and have the keys that they need.
package reference

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/producer"
)

// Describe answers the reference lookup.
func Describe(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.Reference {
	switch key.Resource {
	case "secrets":
		return secret(ctx, snap, key)
	case "configmaps":
		return configMap(ctx, snap, key)
	case "persistentvolumeclaims":
		read := snapshot.Get[corev1.PersistentVolumeClaim](ctx, snap, key.Namespace, key.Name)
		if read.Object != nil && read.Object.DeletionTimestamp != nil {
			return facts.Reference{State: facts.ReferenceDeleting}
		}
		return stateOf(snap, read)
	}
	return Unknown(key, fmt.Sprintf("%q is not secrets, configmaps or persistentvolumeclaims", key.Resource))
}

// Unknown is Describe's answer when nothing was found out.
func Unknown(_ facts.Key, detail string) facts.Reference {
	return facts.Reference{State: facts.ReferenceUnknown, Detail: detail}
}

func secret(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.Reference {
	read := snapshot.Get[corev1.Secret](ctx, snap, key.Namespace, key.Name)
	answer := stateOf(snap, read)
	switch found := read.Object; {
	case read.State == facts.Missing:
		answer.Producer = producer.OfSecret(ctx, snap, key.Namespace, key.Name)
	case found != nil && !awaitsKeys(found) && found.Type != corev1.SecretTypeServiceAccountToken:
		answer.MissingKeys = without(key.Keys, found.Data)
		if len(answer.MissingKeys) > 0 && isBlank(found) && isBeingFilled(ctx, snap, key) {
			answer.MissingKeys = nil
		}
	}
	return answer
}

// isBlank is true of a Secret that is written only to carry labels, until a controller fills it.
func isBlank(secret *corev1.Secret) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(secret.Data)), func(value []byte) bool { return len(value) > 0 })
}

func isBeingFilled(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) bool {
	found := producer.OfSecret(ctx, snap, key.Namespace, key.Name)
	return found != nil && found.Name != "" && !found.Failing
}

func configMap(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.Reference {
	read := snapshot.Get[corev1.ConfigMap](ctx, snap, key.Namespace, key.Name)
	// The control plane puts these into every namespace, so files need not hold them.
	if read.State == facts.Missing && slices.Contains([]string{"kube-root-ca.crt", "openshift-service-ca.crt"}, key.Name) {
		return facts.Reference{State: facts.ReferenceNotGiven}
	}
	answer := stateOf(snap, read)
	if found := read.Object; found != nil && !awaitsKeys(found) {
		answer.MissingKeys = without(without(key.Keys, found.Data), found.BinaryData)
		answer.BinaryKeys = slices.DeleteFunc(slices.Clone(key.Keys), func(name string) bool { _, has := found.BinaryData[name]; return !has })
	}
	return answer
}

func stateOf[T any](snap *snapshot.Snapshot, read cluster.Read[T]) facts.Reference {
	if read.State == facts.Unknown && snap.Files() != nil {
		return facts.Reference{State: facts.ReferenceNotGiven}
	}
	return facts.Reference{State: facts.ReferenceState(read.State), Detail: read.Detail}
}

// awaitsKeys is true of an object that asks a controller to fill it, as OpenShift's CA injectors and replicators are asked.
func awaitsKeys(object cluster.Object) bool {
	marks := slices.AppendSeq(slices.Collect(maps.Keys(object.GetLabels())), maps.Keys(object.GetAnnotations()))
	return slices.ContainsFunc(marks, func(mark string) bool {
		return strings.Contains(mark, "/inject-") || strings.HasSuffix(mark, "/replicate-from") || strings.HasSuffix(mark, "/reflects")
	})
}

func without[V any](keys []string, data map[string]V) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { _, has := data[key]; return has })
}
