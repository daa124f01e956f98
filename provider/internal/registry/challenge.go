package registry

import (
	"net/http"
	"net/url"
	"strings"
)

const (
	schemeBasic  = "basic"
	schemeBearer = "bearer"
)

// challenge is a WWW-Authenticate header. The zero value is none.
type challenge struct {
	scheme, realm, service, scope string
}

// parseChallenge prefers Bearer to Basic, as runtimes do.
func parseChallenge(header http.Header) challenge {
	const longest = 2048
	var basic challenge
	for _, value := range header.Values("WWW-Authenticate") {
		var bearer challenge
		inBearer := false
		for _, part := range splitUnquoted(value[:min(len(value), longest)]) {
			// A part that opens with a bare word starts the next challenge.
			if word, rest, _ := strings.Cut(part, " "); !strings.Contains(word, "=") && !strings.HasPrefix(rest, "=") {
				part, inBearer = rest, strings.EqualFold(word, schemeBearer)
				if strings.EqualFold(word, schemeBasic) {
					basic.scheme = schemeBasic
				}
			}
			if name, text, _ := strings.Cut(part, "="); inBearer {
				bearer.set(strings.TrimSpace(name), strings.Trim(strings.TrimSpace(text), `"`))
			}
		}
		if bearer.realm != "" {
			bearer.scheme = schemeBearer
			return bearer
		}
	}
	return basic
}

// inDomainOf says whether the token service is in the registry's own domain. One elsewhere may serve
// a single repository, as behind a proxy for several registries, so no other repository's credential may go to it.
func (c *challenge) inDomainOf(registry string) bool {
	if c.scheme == schemeBasic {
		return true
	}
	realm, err := url.Parse(c.realm)
	if err != nil {
		return false
	}
	service, own := "."+realm.Hostname(), "."+(&url.URL{Host: registry}).Hostname()
	return strings.HasSuffix(service, own) || strings.HasSuffix(own, service)
}

func (c *challenge) set(name, value string) {
	value = strings.Clone(value)
	switch strings.ToLower(name) {
	case "realm":
		c.realm = value
	case "service":
		c.service = value
	case "scope":
		c.scope = value
	}
}

// splitUnquoted splits at the commas outside quotes.
func splitUnquoted(text string) []string {
	var parts []string
	start, quoted := 0, false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text), text[i] == ',' && !quoted:
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case text[i] == '"':
			quoted = !quoted
		case text[i] == '\\' && i+1 < len(text):
			i++
		}
	}
	return parts
}
