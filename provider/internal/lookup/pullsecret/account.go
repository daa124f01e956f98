package pullsecret

import (
	"context"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
)

const enforceMountableAnnotation = "kubernetes.io/enforce-mountable-secrets"

// DescribeAccount answers the serviceAccount lookup.
func DescribeAccount(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.ServiceAccount {
	account, _ := ReadAccount(ctx, snap, key.Namespace, key.Name)
	return account
}

// UnknownAccount is DescribeAccount's answer when nothing was found out.
func UnknownAccount(key facts.Key, detail string) facts.ServiceAccount {
	return facts.ServiceAccount{Name: key.Name, State: facts.Unknown, Detail: detail}
}

// ReadAccount reads a ServiceAccount and the pull secrets that it lists.
func ReadAccount(ctx context.Context, snap *snapshot.Snapshot, namespace, name string) (facts.ServiceAccount, []keyring.Secret) {
	read := snapshot.Get[corev1.ServiceAccount](ctx, snap, namespace, name)
	account := facts.ServiceAccount{Name: name, State: read.State, Detail: read.Detail, NotInFiles: read.NotInFiles()}
	if read.State != facts.Present {
		return account, nil
	}
	secrets := ReadAll(ctx, snap, namespace, Names(read.Object.ImagePullSecrets))
	account.Secrets = Facts(secrets)
	// The API server too reads anything unparsable as false.
	account.EnforcesMountable, _ = strconv.ParseBool(read.Object.Annotations[enforceMountableAnnotation])
	return account, secrets
}
