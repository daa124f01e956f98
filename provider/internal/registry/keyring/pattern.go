package keyring

import (
	"net"
	"net/url"
	"path"
	"strings"
)

// Pattern is a pull secret's key, such as "*.corp.example:5000/team".
type Pattern struct {
	text   string
	labels []string
	port   string
	path   string
}

// ParsePattern normalises a key. It reports false for one that the kubelet skips.
func ParsePattern(key string) (Pattern, bool) {
	if !strings.HasPrefix(key, "https://") && !strings.HasPrefix(key, "http://") {
		key = "https://" + key
	}
	parsed, err := url.Parse(key)
	if err != nil {
		return Pattern{}, false
	}
	prefix := parsed.Path
	if strings.HasPrefix(prefix, "/v1/") || strings.HasPrefix(prefix, "/v2/") {
		prefix = prefix[len("/v1"):]
	}
	if prefix == "/" {
		prefix = ""
	}
	host, port := splitPort(parsed.Host)
	return Pattern{text: parsed.Host + prefix, labels: strings.Split(host, "."), port: port, path: prefix}, true
}

// String is the key without scheme, user information, query or API version.
func (p Pattern) String() string { return p.text }

// Path is the key's path, with its leading slash, or "".
func (p Pattern) Path() string { return p.path }

// Matches says whether the key applies to a normalised repository, "host[:port]/path".
func (p Pattern) Matches(repository string) bool {
	host, rest := repository, ""
	if slash := strings.IndexByte(repository, '/'); slash >= 0 {
		host, rest = repository[:slash], repository[slash:]
	}
	return strings.HasPrefix(rest, p.path) && p.MatchesHost(host)
}

// MatchesHost says whether the key applies to some repository on "host[:port]".
func (p Pattern) MatchesHost(hostport string) bool {
	host, port := splitPort(hostport)
	if port != p.port || strings.Count(host, ".")+1 != len(p.labels) {
		return false
	}
	for _, glob := range p.labels {
		var label string
		label, host, _ = strings.Cut(host, ".")
		if matched, err := path.Match(glob, label); err != nil || !matched {
			return false
		}
	}
	return true
}

func splitPort(hostport string) (host, port string) {
	if !strings.Contains(hostport, ":") {
		return hostport, ""
	}
	host, port, err := net.SplitHostPort(hostport)
	if err != nil {
		return hostport, ""
	}
	return host, port
}
