package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"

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
	bearers, doubt := s.bearers(ctx, key, host+"/"+stream.Namespace+"/"+stream.Name)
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
	if doubt != nil {
		result.access, result.detail = facts.AccessUnknown, doubt.Error()
	}
	return result
}

// bearers are in the order that the kubelet tries them. doubt is set if the pod may have others.
func (s *scope) bearers(ctx context.Context, key facts.Key, repository string) (bearers []bearer, doubt error) {
	secrets, doubt := s.secretsOfPod(ctx, key)
	own, ownGenerated := accountOf(key), false
	for _, secret := range secrets {
		decoded, account := keyring.Decode(secret), generatedFor(secret)
		matches := len(keyring.Lookup(repository, decoded)) > 0
		ownGenerated = ownGenerated || account != "" && account == own
		switch {
		case account == "" && matches:
			doubt = cmp.Or(doubt, fmt.Errorf("OpenShift did not generate Secret %q, so raygate cannot tell whose token it holds", secret.Name))
		// OpenShift creates the Secret empty, and fills it a moment later.
		case account != "" && (matches || len(decoded.Hosts) == 0):
			bearers = append(bearers, bearer{cluster.Account{Namespace: key.Namespace, Name: account}, secret.Name})
		}
	}
	// Every account gets one, so an account without is only new.
	if len(key.Secrets) == 0 && !ownGenerated {
		bearers = append(bearers, bearer{account: cluster.Account{Namespace: key.Namespace, Name: own}})
	}
	return bearers, doubt
}

// generatedFor names the account that OpenShift generated the Secret for. The annotations can be
// forged, but only to name an account of the same namespace, which the pod could run as anyway.
func generatedFor(secret *corev1.Secret) string {
	if secret.Type != corev1.SecretTypeDockercfg {
		return ""
	}
	return cmp.Or(
		secret.Annotations["openshift.io/internal-registry-auth-token.service-account"], // From 4.16.
		secret.Annotations[corev1.ServiceAccountNameKey],
	)
}

// secretsOfPod reads the pod's own secrets, or else its account's. doubt is set if some could not be read.
func (s *scope) secretsOfPod(ctx context.Context, key facts.Key) (secrets []*corev1.Secret, doubt error) {
	names := slices.Clone(key.Secrets)
	if name := accountOf(key); len(names) == 0 && name != "" {
		account := s.readAccount(ctx, key.Namespace, name)
		if account.State == facts.Unknown {
			return nil, fmt.Errorf("ServiceAccount %q could not be read: %s", name, account.Detail)
		}
		if account.State == facts.Present {
			for _, listed := range account.Object.ImagePullSecrets {
				names = append(names, listed.Name)
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	reads := make([]cluster.Read[corev1.Secret], len(names))
	var group sync.WaitGroup
	for i, name := range names {
		group.Go(func() { reads[i] = s.readSecret(ctx, key.Namespace, name) })
	}
	group.Wait()
	for i, read := range reads {
		if read.State == facts.Present {
			secrets = append(secrets, read.Object)
		} else if read.State == facts.Unknown && doubt == nil {
			doubt = fmt.Errorf("pull secret %q could not be read: %s", names[i], read.Detail)
		}
	}
	return secrets, doubt
}

// isRegistryAddress recognises the internal registry's Service IP, which only the generated secrets give.
func (s *scope) isRegistryAddress(ctx context.Context, key facts.Key, ref image.Reference) bool {
	if _, err := netip.ParseAddrPort(ref.Host); err != nil {
		return false
	}
	secrets, _ := s.secretsOfPod(ctx, key)
	return slices.ContainsFunc(secrets, func(secret *corev1.Secret) bool {
		return generatedFor(secret) != "" && len(keyring.Lookup(ref.Repository(), keyring.Decode(secret))) > 0
	})
}
