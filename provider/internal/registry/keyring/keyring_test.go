package keyring_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
)

const canary = "c4n4ry"

func auth(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func modern(content string) *corev1.Secret {
	return &corev1.Secret{Type: corev1.SecretTypeDockerConfigJson, Data: map[string][]byte{".dockerconfigjson": []byte(content)}}
}

func legacy(content string) *corev1.Secret {
	return &corev1.Secret{Type: corev1.SecretTypeDockercfg, StringData: map[string]string{".dockercfg": content}}
}

func withEntry(entry string) *corev1.Secret { return modern(`{"auths":{"a.test":` + entry + `}}`) }

type decoding struct {
	secret *corev1.Secret
	want   facts.PullSecret
}

func decodings() map[string]decoding {
	usable := func(flaw facts.SecretFlaw, hosts ...string) facts.PullSecret {
		return facts.PullSecret{State: facts.SecretUsable, Hosts: hosts, Flaw: flaw}
	}
	undecodable := func(detail string) facts.PullSecret {
		return facts.PullSecret{State: facts.SecretUndecodable, Detail: detail}
	}
	const noAuths, wrongType, notBase64 = `its JSON has no "auths" object`, "a value in its JSON has the wrong type", `an "auth" field is not base64`
	return map[string]decoding{
		"padded auth":         {withEntry(`{"auth":"` + auth("u:"+canary) + `"}`), usable("", "a.test")},
		"unpadded auth":       {withEntry(`{"auth":"dTpwdw"}`), usable("", "a.test")},
		"wrapped auth":        {withEntry(`{"auth":"dTpw\ndw==\n"}`), usable("", "a.test")},
		"legacy":              {legacy(`{"https://a.test/v1/":{"auth":"dTpwdw=="}}`), usable("", "a.test")},
		"not filled in yet":   {legacy(`{}`), usable("")},
		"newline":             {withEntry(`{"auth":"` + auth("u:"+canary+"\n") + `"}`), usable(facts.FlawNewline, "a.test")},
		"identity token":      {withEntry(`{"auth":"` + auth("0000:") + `","identitytoken":"` + canary + `"}`), usable(facts.FlawIdentityToken, "a.test")},
		"credsStore":          {modern(`{"auths":{"a.test":{}},"credsStore":"desktop"}`), usable(facts.FlawCredsStore, "a.test")},
		"harmless credsStore": {modern(`{"auths":{"a.test":{"auth":"dTpwdw"}},"credsStore":7}`), usable("", "a.test")},
		"logins inside keys": {
			modern(`{"auths":{"u:` + canary + `@a.test":{},"https://u:1/` + canary + `@b.test":{},"` + canary + `#@c.test":{},"d.test?p=` + canary + `":{}}}`),
			usable("", "a.test", "d.test"),
		},
		"no type":              {&corev1.Secret{Data: modern(`{"auths":{}}`).Data}, facts.PullSecret{State: facts.SecretWrongType, Type: "Opaque"}},
		"no key":               {modern(""), facts.PullSecret{State: facts.SecretWrongLayout, Detail: `it has nothing under key ".dockerconfigjson"`}},
		"legacy in modern":     {modern(`{"a.test":{"auth":"!"}}`), facts.PullSecret{State: facts.SecretWrongLayout, Detail: noAuths}},
		"only credHelpers":     {modern(`{"credHelpers":{"a.test":"gcloud"}}`), facts.PullSecret{State: facts.SecretWrongLayout, Detail: noAuths, Flaw: facts.FlawCredsStore}},
		"modern in legacy":     {legacy(`{"auths":{"a.test":{"auth":"dTpwdw"}}}`), facts.PullSecret{State: facts.SecretWrongLayout, Detail: `its JSON has an "auths" object, which needs type kubernetes.io/dockerconfigjson`}},
		"credsStore in legacy": {legacy(`{"credsStore":"desktop"}`), undecodable(wrongType)},
		"numeric email":        {withEntry(`{"email":1}`), undecodable(wrongType)},
		"not JSON":             {modern(canary), undecodable("its content is not JSON")},
		"URL alphabet":         {withEntry(`{"auth":"dTo_Pz8-"}`), undecodable(notBase64)},
		"no colon":             {withEntry(`{"username":"u","password":"p","auth":"` + auth(canary) + `"}`), undecodable(`an "auth" field is not the base64 of username:password`)},
		"bad under a bad key":  {modern(`{"auths":{"a.test":{"auth":"dTpwdw"},"b c":{"auth":"!"}}}`), undecodable(notBase64)},
	}
}

func TestDecode(t *testing.T) {
	for name, c := range decodings() {
		if diff := cmp.Diff(c.want, keyring.Decode(c.secret).PullSecret); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAuthReplacesUsernameAndSplitsAtFirstColon(t *testing.T) {
	secret := keyring.Decode(withEntry(`{"username":"x","password":"y","auth":"` + auth("u:p:q") + `"}`))
	if username, password := keyring.Lookup("a.test/ray", secret)[0].Credential.Reveal(); username != "u" || password != "p:q" {
		t.Errorf("got %q and %q", username, password)
	}
}

// holding has an entry for each key, whose user name is that key.
func holding(name string, keys ...string) keyring.Secret {
	credentials := map[string]keyring.Credential{}
	for _, key := range keys {
		credentials[key] = keyring.NewCredential(key, canary)
	}
	secret := keyring.Of(credentials)
	secret.Name = name
	return secret
}

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		key, repository string
		want            bool
	}{
		{"http://a.test/", "a.test/x", true},
		{"https://a.test/v2/team", "a.test/team/x", true},
		{"a.test/v1", "a.test/team/x", false},
		{"a.test:443", "a.test/x", false},
		{"a.test", "a.test:5000/x", false},
		{"*.test:5000", "a.test:5000/x", true},
		{"*.a.test", "a.test/x", false},
		{"*.test", "b.a.test/x", false},
		{"re*.*.test", "reg.a.test/x", true},
		{"A.test", "a.test/x", false},
		{"a.test/team", "a.test/team2/x", true},
		{"a.test/*", "a.test/x", false},
		{"a.test/x:1", "a.test/x", false},
		{"a.test:port", "a.test/x", false},
		{"[2001:db8::1]:5000", "[2001:db8::1]:5000/x", true},
		{"docker.io", "docker.io/library/ray", true},
		{"https://index.docker.io/v1/", "docker.io/library/ray", true},
		{"https://index.docker.io/v1", "docker.io/library/ray", false},
		{"https://index.docker.io/v1/", "Host/ray", false},
		{"registry-1.docker.io", "docker.io/library/ray", false},
	} {
		if got := len(keyring.Lookup(c.repository, holding("s", c.key))) > 0; got != c.want {
			t.Errorf("key %q matches %q: %t, want %t", c.key, c.repository, got, c.want)
		}
	}
}

func TestOrder(t *testing.T) {
	secrets := []keyring.Secret{holding("z", "a.test", "*.test", "index.docker.io"), holding("y", "https://a.test", "a.test/team", "docker.io/team")}
	for repository, want := range map[string][]string{
		"a.test/team/x":     {"y a.test/team", "z a.test", "y https://a.test", "z *.test"},
		"docker.io/team/x":  {"y docker.io/team"},
		"docker.io/other/x": {"z index.docker.io"},
	} {
		var got []string
		for _, match := range keyring.Lookup(repository, secrets...) {
			key, _ := match.Credential.Reveal()
			got = append(got, match.Secret+" "+key)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", repository, got, want)
		}
	}
}

func TestCredentialsCannotBeShown(t *testing.T) {
	secret := holding("s", "a.test")
	match := keyring.Lookup("a.test/x", secret)[0]
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		if text := fmt.Sprintf(verb, []any{secret, match, &match.Credential}); strings.Contains(text, canary) {
			t.Errorf("%s printed %s", verb, text)
		}
	}
	if text, err := json.Marshal(match); err == nil {
		t.Errorf("marshalled to %s", text)
	}
	if keyring.NewCredential("a", "b:c").ID() == keyring.NewCredential("a:b", "c").ID() {
		t.Error("two credentials share an ID")
	}
}

// Any content gets one state, always the same, and only a usable secret gives credentials.
func FuzzDecode(f *testing.F) {
	for _, c := range decodings() {
		f.Add(string(c.secret.Data[".dockerconfigjson"]) + c.secret.StringData[".dockercfg"])
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, object := range []*corev1.Secret{modern(content), legacy(content)} {
			secret := keyring.Decode(object)
			if diff := cmp.Diff(secret.PullSecret, keyring.Decode(object).PullSecret); diff != "" {
				t.Fatalf("decoding twice differs:\n%s", diff)
			}
			if content != "" && !json.Valid([]byte(content)) && secret.State != facts.SecretUndecodable {
				t.Fatalf("invalid JSON is %s", secret.State)
			}
			if matches := keyring.Lookup("a.test/x", secret); secret.State != facts.SecretUsable && len(matches)+len(secret.Hosts) > 0 {
				t.Fatalf("a secret that is %s has credentials", secret.State)
			}
			if len(secret.Hosts) > keyring.MaxHosts || strings.Contains(secret.Detail, canary) {
				t.Fatalf("told too much: %+v", secret.PullSecret)
			}
		}
	})
}
