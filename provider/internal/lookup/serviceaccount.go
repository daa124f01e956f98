package lookup

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/keyring"
)

const enforceMountableAnnotation = "kubernetes.io/enforce-mountable-secrets"

func (s *scope) serviceAccount(ctx context.Context, key facts.Key) facts.ServiceAccount {
	account, _ := s.accountWithSecrets(ctx, key.Namespace, key.Name)
	return account
}

func (s *scope) accountWithSecrets(ctx context.Context, namespace, name string) (facts.ServiceAccount, []keyring.Secret) {
	read := s.readAccount(ctx, namespace, name)
	account := facts.ServiceAccount{Name: name, State: read.State, Detail: read.Detail}
	if read.State != facts.Present {
		return account, nil
	}
	secrets := s.decodeSecrets(ctx, namespace, referenceNames(read.Object.ImagePullSecrets))
	account.Secrets = describeSecrets(secrets)
	// The API server too reads anything unparsable as false.
	account.EnforcesMountable, _ = strconv.ParseBool(read.Object.Annotations[enforceMountableAnnotation])
	return account, secrets
}

func referenceNames(references []corev1.LocalObjectReference) []string {
	var names []string
	for _, reference := range references {
		names = append(names, reference.Name)
	}
	return names
}

// podSecrets are the pull secrets that a pod ends up with.
type podSecrets struct {
	account facts.ServiceAccount
	secrets []keyring.Secret
	// inherited says that they are the account's.
	inherited bool
}

func (s *scope) podSecrets(ctx context.Context, key facts.Key) podSecrets {
	pod := podSecrets{account: facts.ServiceAccount{State: facts.Missing}, inherited: len(key.Secrets) == 0}
	var own []keyring.Secret
	together(func() {
		if name := accountOf(key); name != "" {
			pod.account, pod.secrets = s.accountWithSecrets(ctx, key.Namespace, name)
		}
	}, func() { own = s.decodeSecrets(ctx, key.Namespace, key.Secrets) })
	if !pod.inherited {
		pod.secrets = own
	}
	return pod
}

func (p podSecrets) first(state facts.SecretState) (keyring.Secret, bool) {
	if i := slices.IndexFunc(p.secrets, func(s keyring.Secret) bool { return s.State == state }); i >= 0 {
		return p.secrets[i], true
	}
	return keyring.Secret{}, false
}

// doubt names what could not be read and might hold a credential, or is "".
func (p podSecrets) doubt() string {
	if p.inherited && p.account.State == facts.Unknown {
		return unreadable("ServiceAccount", p.account.Name, p.account.Detail)
	}
	if secret, ok := p.first(facts.SecretUnknown); ok {
		return unreadable("Secret", secret.Name, secret.Detail)
	}
	return ""
}

func unreadable(kind, name, detail string) string {
	if rest, ok := strings.CutPrefix(detail, "it "); ok {
		return fmt.Sprintf("%s %q %s", kind, name, rest)
	}
	return fmt.Sprintf("%s %q could not be read: %s", kind, name, detail)
}
