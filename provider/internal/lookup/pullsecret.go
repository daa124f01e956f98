package lookup

import (
	"context"
	"slices"
	"sync"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/keyring"
)

// maxParallelReads bounds the Secrets that one list has in flight.
const maxParallelReads = 8

func (s *scope) pullSecret(ctx context.Context, key facts.Key) facts.PullSecret {
	return s.decodeSecret(ctx, key.Namespace, key.Name).PullSecret
}

func (s *scope) decodeSecret(ctx context.Context, namespace, name string) keyring.Secret {
	switch read := s.readSecret(ctx, namespace, name); read.State {
	case facts.Present:
		return keyring.Decode(read.Object)
	case facts.Missing:
		return keyring.Secret{PullSecret: facts.PullSecret{Name: name, State: facts.SecretMissing}}
	default:
		return keyring.Secret{PullSecret: facts.PullSecret{Name: name, State: facts.SecretUnknown, Detail: read.Detail}}
	}
}

// decodeSecrets reads a list in order, without its empty and repeated names.
func (s *scope) decodeSecrets(ctx context.Context, namespace string, names []string) []keyring.Secret {
	names = distinctNames(names)
	secrets := make([]keyring.Secret, len(names))
	for first := 0; first < len(names); first += maxParallelReads {
		var reads sync.WaitGroup
		for i := first + 1; i < min(first+maxParallelReads, len(names)); i++ {
			reads.Go(func() { secrets[i] = s.decodeSecret(ctx, namespace, names[i]) })
		}
		secrets[first] = s.decodeSecret(ctx, namespace, names[first])
		reads.Wait()
	}
	return secrets
}

func distinctNames(names []string) []string {
	var distinct []string
	for _, name := range names {
		if name != "" && !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

func describeSecrets(secrets []keyring.Secret) []facts.PullSecret {
	var described []facts.PullSecret
	for _, secret := range secrets {
		described = append(described, secret.PullSecret)
	}
	return described
}
