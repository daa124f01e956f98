package keyring

import (
	"slices"
	"strings"
)

// dockerHubKey is what `docker login` writes, once normalised.
const dockerHubKey = "index.docker.io"

// Match is a credential that applies to an image.
type Match struct {
	// Secret is the name of the Secret that holds it.
	Secret     string
	Credential Credential
}

// Lookup returns the credentials that the kubelet tries for a normalised repository, in
// its order. The secrets form one keyring. No match means an anonymous pull.
func Lookup(repository string, secrets ...Secret) []Match {
	matches := collect(secrets, func(p Pattern) bool { return p.Matches(repository) })
	if len(matches) == 0 && onDockerHub(repository) {
		return collect(secrets, func(p Pattern) bool { return p.text == dockerHubKey })
	}
	return matches
}

func collect(secrets []Secret, applies func(Pattern) bool) []Match {
	type keyed struct {
		key string
		Match
	}
	var found []keyed
	for _, secret := range secrets {
		for _, e := range secret.entries {
			if applies(e.pattern) {
				found = append(found, keyed{e.pattern.text, Match{secret.Name, e.credential}})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b keyed) int { return strings.Compare(b.key, a.key) })
	var matches []Match
	for _, k := range found {
		matches = append(matches, k.Match)
	}
	return matches
}

// onDockerHub is narrower than the kubelet's test, which also takes "localhost/x" and
// "Host/x" for Docker Hub and so hands Docker Hub's password to another host.
func onDockerHub(repository string) bool {
	host, _, _ := strings.Cut(repository, "/")
	return host == "docker.io" || host == dockerHubKey
}
