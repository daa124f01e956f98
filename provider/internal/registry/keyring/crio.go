package keyring

import "strings"

// LookupAsCRIO returns the credential that CRI-O itself takes from each of a node's files. Unlike the kubelet
// it takes one, the most specific; a key that is a URL stands for its whole host; and no wildcard matches.
func LookupAsCRIO(repository string, files ...Secret) []Match {
	var matches []Match
	for _, file := range files {
		var best *entry
		for i, e := range file.entries {
			scope := crioScope(e.key)
			if strings.HasPrefix(repository+"/", scope+"/") && (best == nil || len(scope) > len(crioScope(best.key))) {
				best = &file.entries[i]
			}
		}
		if best != nil {
			matches = append(matches, Match{file.Name, best.credential})
		}
	}
	return matches
}

func crioScope(key string) string {
	if _, rest, isURL := strings.Cut(key, "://"); isURL {
		key, _, _ = strings.Cut(rest, "/")
	}
	if key == dockerHubKey || key == "registry-1.docker.io" {
		return "docker.io"
	}
	return key
}
