package lookup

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
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/image"
	"github.com/raygate/raygate/provider/internal/keyring"
)

type streamAccess struct {
	access                   facts.Access
	identity, secret, detail string
}

// bearer is an account whose token the pod would show the internal registry.
type bearer struct {
	account cluster.Account
	secret  string
}

// streamAccess judges a pull of the stream from the internal registry at host.
func (s *scope) streamAccess(ctx context.Context, key facts.Key, host string, stream *facts.ImageStream) streamAccess {
	if s.openShift(ctx).NoInternalRegistry() {
		return streamAccess{access: facts.AccessNoRegistry}
	}
	right := cluster.Right{
		Verb: "get", Group: imagev1.GroupName, Resource: "imagestreams", Subresource: "layers",
		Namespace: stream.Namespace, Name: stream.Name,
	}
	repository := host + "/" + stream.Namespace + "/" + stream.Name
	bearers, doubt := s.bearers(ctx, key, repository)
	result := streamAccess{access: facts.AccessNoCredential}
	for _, b := range bearers {
		right.User = b.account.User()
		tried := streamAccess{access: facts.AccessForbidden, identity: right.User, secret: b.secret}
		if b.account.Name == "" {
			tried.identity = "system:serviceaccounts:" + b.account.Namespace
		}
		allowed, err := s.allows(ctx, right)
		if allowed {
			tried.access = facts.AccessAllowed
			return tried
		}
		if doubt = cmp.Or(doubt, err); result.identity == "" {
			result = tried
		}
	}
	if len(bearers) == 0 && doubt == nil {
		right.User = cluster.Anonymous
		allowed, err := s.allows(ctx, right)
		if allowed {
			return streamAccess{access: facts.AccessAllowed, identity: cluster.Anonymous}
		}
		// Files hardly ever mention anonymous users, and their silence is taken as no.
		if !errors.Is(err, cluster.ErrPartial) {
			doubt = err
		}
	}
	if len(keyring.Lookup(repository, s.globalSecret(ctx))) > 0 {
		doubt = cmp.Or(doubt, errors.New("raygate cannot tell whose token the global pull secret holds for the internal registry"))
	}
	if doubt != nil {
		result.access, result.detail = facts.AccessUnknown, doubt.Error()
	}
	return result
}

// bearers are the accounts whose tokens the pod has for the repository. doubt is set if it may have others.
func (s *scope) bearers(ctx context.Context, key facts.Key, repository string) (bearers []bearer, doubt error) {
	pod := s.podSecrets(ctx, key)
	if unread := pod.doubt(); unread != "" {
		doubt = errors.New(unread)
	}
	own, ownGenerated := accountOf(key), false
	for _, secret := range pod.secrets {
		account, matches := s.generatedFor(ctx, secret), len(keyring.Lookup(repository, secret)) > 0
		ownGenerated = ownGenerated || account != "" && account == own
		switch {
		case account == "" && matches:
			doubt = cmp.Or(doubt, fmt.Errorf("OpenShift did not generate Secret %q, so raygate cannot tell whose token it holds", secret.Name))
		// OpenShift creates the Secret empty, and fills it a moment later.
		case account != "" && (matches || len(secret.Hosts) == 0):
			bearers = append(bearers, bearer{cluster.Account{Namespace: key.Namespace, Name: account}, secret.Name})
		}
	}
	// Every account gets one, so an account without is only new.
	if pod.inherited && !ownGenerated {
		bearers = append(bearers, bearer{account: cluster.Account{Namespace: key.Namespace, Name: own}})
	}
	return bearers, doubt
}

// generatedFor names the account that OpenShift generated the Secret for. The annotations can be
// forged, but only to name an account of the same namespace, which the pod could run as anyway.
func (s *scope) generatedFor(ctx context.Context, secret keyring.Secret) string {
	stored := s.readSecret(ctx, s.namespace, secret.Name).Object
	if stored == nil || stored.Type != corev1.SecretTypeDockercfg {
		return ""
	}
	return cmp.Or(
		stored.Annotations["openshift.io/internal-registry-auth-token.service-account"], // From 4.16.
		stored.Annotations[corev1.ServiceAccountNameKey],
	)
}

// isRegistryAddress recognises the internal registry's Service IP, which only the generated secrets give.
func (s *scope) isRegistryAddress(ctx context.Context, key facts.Key, ref image.Reference) bool {
	if _, err := netip.ParseAddrPort(ref.Host); err != nil {
		return false
	}
	return slices.ContainsFunc(s.podSecrets(ctx, key).secrets, func(secret keyring.Secret) bool {
		return s.generatedFor(ctx, secret) != "" && len(keyring.Lookup(ref.Repository(), secret)) > 0
	})
}
