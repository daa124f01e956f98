package imagestream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
	"github.com/raygate/raygate/provider/internal/lookup/pullsecret"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
)

type accessResult struct {
	access                   facts.Access
	identity, secret, detail string
}

// accountToken is an account's token that the pod would show the internal registry, and the Secret that holds it.
type accountToken struct {
	account rbac.Account
	secret  string
}

// checkAccess says whether the pod may pull the stream from the internal registry at host.
func checkAccess(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, host string, stream *facts.ImageStream) accessResult {
	if openshift.Cached(ctx, snap).NoInternalRegistry() {
		return accessResult{access: facts.AccessNoRegistry}
	}
	right := rbac.Right{
		Verb: "get", Group: imagev1.GroupName, Resource: "imagestreams", Subresource: "layers",
		Namespace: stream.Namespace, Name: stream.Name,
	}
	repository := host + "/" + stream.Namespace + "/" + stream.Name
	tokens, unknown := podTokens(ctx, snap, key, repository)
	result := accessResult{access: facts.AccessNoCredential}
	for _, token := range tokens {
		right.User = token.account.User()
		tried := accessResult{access: facts.AccessForbidden, identity: right.User, secret: token.secret}
		if token.account.Name == "" {
			tried.identity = "system:serviceaccounts:" + token.account.Namespace
		}
		allowed, err := snap.Allows(ctx, right, snapshot.MaxAge{})
		if allowed {
			tried.access = facts.AccessAllowed
			return tried
		}
		unknown = cmp.Or(unknown, err)
		if result.identity == "" {
			result = tried
		}
	}
	if len(tokens) == 0 && unknown == nil {
		right.User = rbac.Anonymous
		allowed, err := snap.Allows(ctx, right, snapshot.MaxAge{})
		if allowed {
			return accessResult{access: facts.AccessAllowed, identity: rbac.Anonymous}
		}
		// Files hardly ever mention anonymous users, so partial files that grant them nothing count as a no.
		if !errors.Is(err, cluster.ErrPartial) {
			unknown = err
		}
	}
	if len(keyring.Lookup(repository, openshift.NodeSecrets(ctx, snap)...)) > 0 {
		unknown = cmp.Or(unknown, errors.New("raygate cannot tell whose token the global pull secret holds for the internal registry"))
	}
	if unknown != nil {
		result.access, result.detail = facts.AccessUnknown, unknown.Error()
	}
	return result
}

// podTokens returns the tokens that the pod has for the repository. The error says why it may have others.
func podTokens(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, repository string) (tokens []accountToken, unknown error) {
	pod := pullsecret.ForPod(ctx, snap, key)
	if unread := pod.Unreadable(); unread != "" {
		unknown = errors.New(unread)
	}
	own, ownGenerated := key.AccountName(), false
	for _, secret := range pod.Secrets {
		account, matches := generatedFor(ctx, snap, key.Namespace, secret), len(keyring.Lookup(repository, secret)) > 0
		ownGenerated = ownGenerated || account != "" && account == own
		switch {
		case account == "" && matches:
			unknown = cmp.Or(unknown, fmt.Errorf("OpenShift did not generate Secret %q, so raygate cannot tell whose token it holds", secret.Name))
		// OpenShift creates the Secret empty, and fills it a moment later.
		case account != "" && (matches || len(secret.Hosts) == 0):
			tokens = append(tokens, accountToken{rbac.Account{Namespace: key.Namespace, Name: account}, secret.Name})
		}
	}
	// OpenShift generates a Secret for every account, so one that has none is about to get it.
	if pod.Inherited && !ownGenerated {
		tokens = append(tokens, accountToken{account: rbac.Account{Namespace: key.Namespace, Name: own}})
	}
	return tokens, unknown
}

// generatedFor names the account that OpenShift generated the Secret for. The annotations can be
// forged, but only to name an account of the same namespace, which the pod could run as anyway.
func generatedFor(ctx context.Context, snap *snapshot.Snapshot, namespace string, secret keyring.Secret) string {
	stored := snapshot.Get[corev1.Secret](ctx, snap, namespace, secret.Name).Object
	if stored == nil || stored.Type != corev1.SecretTypeDockercfg {
		return ""
	}
	return cmp.Or(
		stored.Annotations["openshift.io/internal-registry-auth-token.service-account"], // From 4.16.
		stored.Annotations[corev1.ServiceAccountNameKey],
	)
}

// isRegistryAddress recognises the internal registry's Service IP, which only the generated secrets give.
func isRegistryAddress(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, ref image.Reference) bool {
	if _, err := netip.ParseAddrPort(ref.Host); err != nil {
		return false
	}
	return slices.ContainsFunc(pullsecret.ForPod(ctx, snap, key).Secrets, func(secret keyring.Secret) bool {
		return generatedFor(ctx, snap, key.Namespace, secret) != "" && len(keyring.Lookup(ref.Repository(), secret)) > 0
	})
}
