package keyring

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/facts"
)

// MaxHosts is how many of a secret's hosts an answer lists. All of them are matched.
const MaxHosts = 16

// Secret is a decoded pull secret. It keeps nothing else of the Kubernetes object.
// A missing or unknown one is Secret{PullSecret: facts.PullSecret{Name: name, State: state}}.
type Secret struct {
	facts.PullSecret
	entries []entry
}

type entry struct {
	// key is as it is written, and pattern as the kubelet reads it.
	key        string
	pattern    Pattern
	credential Credential
}

// dockerEntry has the kubelet's fields with the kubelet's types, so that the same files
// fail to decode. Fields that the kubelet ignores are raw JSON, so that no value in them is an error.
type dockerEntry struct {
	Username      string          `json:"username"`
	Password      string          `json:"password"`
	Email         string          `json:"email"`
	Auth          string          `json:"auth"`
	IdentityToken json.RawMessage `json:"identitytoken"`
}

type dockerFile struct {
	Auths       map[string]dockerEntry `json:"auths"`
	HTTPHeaders map[string]string      `json:"HttpHeaders"`
	CredsStore  json.RawMessage        `json:"credsStore"`
	CredHelpers json.RawMessage        `json:"credHelpers"`
}

// Decode reads a Secret. StringData counts, as it would once the API server had stored it.
func Decode(secret *corev1.Secret) Secret {
	var key string
	decode := DecodeDockerConfig
	switch secret.Type {
	case corev1.SecretTypeDockerConfigJson:
		key = corev1.DockerConfigJsonKey
	case corev1.SecretTypeDockercfg:
		key, decode = corev1.DockerConfigKey, decodeLegacy
	default:
		wrong := unusable(secret.Name, facts.SecretWrongType, "")
		wrong.Type = string(secret.Type)
		if wrong.Type == "" {
			wrong.Type = string(corev1.SecretTypeOpaque)
		}
		return wrong
	}
	data := secret.Data[key]
	if text, ok := secret.StringData[key]; ok {
		data = []byte(text)
	}
	if len(data) == 0 {
		return unusable(secret.Name, facts.SecretWrongLayout, fmt.Sprintf("it has nothing under key %q", key))
	}
	return decode(secret.Name, data)
}

// DecodeDockerConfig reads the content of a Docker config.json.
func DecodeDockerConfig(name string, data []byte) Secret {
	var file dockerFile
	if err := json.Unmarshal(data, &file); err != nil {
		return undecodable(name, err)
	}
	secret := fromEntries(name, file.Auths)
	if file.Auths == nil {
		secret = unusable(name, facts.SecretWrongLayout, `its JSON has no "auths" object`)
	}
	isEmpty := func(e entry) bool { return e.credential.Anonymous() }
	if (isSet(file.CredsStore) || isSet(file.CredHelpers)) && secret.State != facts.SecretUndecodable && secret.Flaw == "" &&
		(len(secret.entries) == 0 || slices.ContainsFunc(secret.entries, isEmpty)) {
		secret.Flaw = facts.FlawCredsStore
	}
	return secret
}

// Of returns a nameless secret that holds credentials by key, for logins that come from elsewhere.
func Of(credentials map[string]Credential) Secret {
	secret := Secret{PullSecret: facts.PullSecret{State: facts.SecretUsable}}
	for _, key := range slices.Sorted(maps.Keys(credentials)) {
		if pattern, ok := ParsePattern(key); ok {
			secret.entries = append(secret.entries, entry{key, pattern, credentials[key]})
		}
	}
	return secret
}

func decodeLegacy(name string, data []byte) Secret {
	var entries map[string]dockerEntry
	if err := json.Unmarshal(data, &entries); err != nil {
		return undecodable(name, err)
	}
	secret := fromEntries(name, entries)
	if secret.State == facts.SecretUsable && slices.Equal(slices.Collect(maps.Keys(entries)), []string{"auths"}) {
		return unusable(name, facts.SecretWrongLayout, `its JSON has an "auths" object, which needs type `+string(corev1.SecretTypeDockerConfigJson))
	}
	return secret
}

func fromEntries(name string, entries map[string]dockerEntry) Secret {
	secret := Secret{PullSecret: facts.PullSecret{Name: name, State: facts.SecretUsable}}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		username, password, problem := entries[key].login()
		if problem != "" {
			return unusable(name, facts.SecretUndecodable, problem)
		}
		pattern, ok := ParsePattern(key)
		if !ok {
			continue
		}
		credential := NewCredential(username, password)
		secret.entries = append(secret.entries, entry{key, pattern, credential})
		if host := pattern.String(); safeToShow(key, host) {
			secret.Hosts = append(secret.Hosts, host)
		}
		switch {
		case strings.ContainsAny(username+password, "\r\n"):
			secret.Flaw = facts.FlawNewline
		case credential.Anonymous() && isSet(entries[key].IdentityToken) && secret.Flaw == "":
			secret.Flaw = facts.FlawIdentityToken
		}
	}
	slices.Sort(secret.Hosts)
	secret.Hosts = slices.Compact(secret.Hosts)
	secret.Hosts = slices.Clip(secret.Hosts[:min(len(secret.Hosts), MaxHosts)])
	return secret
}

// registryName has a dot or a port, as a host must have to be read as one in an image's name.
var registryName = regexp.MustCompile(`^(localhost|\*|([A-Za-z0-9*-]{1,63}\.)+[A-Za-z0-9*-]{0,63}|[^/]+:\d{1,5})(/|$)`)

// safeToShow keeps out of answers a key whose "user:password@" did not parse as such,
// because a "/", "?" or "#" in the password ended the host early, and a key that is no registry's name and so may be a token.
func safeToShow(key, host string) bool {
	const longest = 255
	if at := strings.LastIndex(key, "@"); at >= 0 {
		if clean, ok := ParsePattern(key[at+1:]); !ok || clean.String() != host {
			return false
		}
	}
	return registryName.MatchString(host) && len(host) <= longest
}

func (e dockerEntry) login() (username, password, problem string) {
	if e.Auth == "" {
		return e.Username, e.Password, ""
	}
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(strings.TrimSpace(e.Auth), "=") {
		encoding = base64.StdEncoding
	}
	decoded, err := encoding.DecodeString(e.Auth)
	if err != nil {
		return "", "", `an "auth" field is not base64`
	}
	username, password, found := strings.Cut(string(decoded), ":")
	if !found {
		return "", "", `an "auth" field is not the base64 of username:password`
	}
	return username, password, ""
}

// undecodable leaves out the decoder's error text, which can quote the secret.
func undecodable(name string, err error) Secret {
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return unusable(name, facts.SecretUndecodable, "its content is not JSON")
	}
	return unusable(name, facts.SecretUndecodable, "a value in its JSON has the wrong type")
}

func unusable(name string, state facts.SecretState, detail string) Secret {
	return Secret{PullSecret: facts.PullSecret{Name: name, State: state, Detail: detail}}
}

func isSet(raw json.RawMessage) bool {
	return !slices.Contains([]string{"", "null", `""`, "{}"}, string(raw))
}
