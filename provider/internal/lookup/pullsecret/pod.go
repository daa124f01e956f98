package pullsecret

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
)

// Pod is a pod's account, and the pull secrets that the pod has once it is admitted.
type Pod struct {
	Account facts.ServiceAccount
	Secrets []keyring.Secret
	// Inherited says that the pod lists no secrets, and so gets its account's.
	Inherited bool
}

// ForPod reads the account and secrets of the pod that the key describes.
func ForPod(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) Pod {
	pod := Pod{Account: facts.ServiceAccount{State: facts.Missing}, Inherited: len(key.Secrets) == 0}
	var own []keyring.Secret
	var readingOwn conc.WaitGroup
	if !pod.Inherited {
		namespace, names := key.Namespace, key.Secrets
		readingOwn.Go(func() { own = ReadAll(ctx, snap, namespace, names) })
	}
	if name := key.AccountName(); name != "" {
		pod.Account, pod.Secrets = ReadAccount(ctx, snap, key.Namespace, name)
	}
	readingOwn.Wait()
	if !pod.Inherited {
		pod.Secrets = own
	}
	return pod
}

// First returns the first of the pod's secrets that is in the given state.
func (p Pod) First(state facts.SecretState) (keyring.Secret, bool) {
	if i := slices.IndexFunc(p.Secrets, func(s keyring.Secret) bool { return s.State == state }); i >= 0 {
		return p.Secrets[i], true
	}
	return keyring.Secret{}, false
}

// Unreadable names an account or secret that could not be read and might give the pod a credential, or is "".
func (p Pod) Unreadable() string {
	if p.Inherited && p.Account.State == facts.Unknown {
		return cluster.DescribeUnread("ServiceAccount", p.Account.Name, p.Account.Detail, p.Account.NotInFiles)
	}
	if secret, ok := p.First(facts.SecretUnknown); ok {
		return cluster.DescribeUnread("Secret", secret.Name, secret.Detail, secret.NotInFiles)
	}
	return ""
}
