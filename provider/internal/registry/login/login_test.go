package login_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/login"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const providers = `kind: CredentialProviderConfig
apiVersion: kubelet.config.k8s.io/v1
providers:
- name: fake
  apiVersion: credentialprovider.kubelet.k8s.io/v1
  matchImages: ["*.cloud.test"]
  defaultCacheDuration: 1h
  args: [robot]
  env: [{name: WORD, value: secret}]
`

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

// withPlugin configures a shell script as the provider. It first adds its input to a file, which requests reads.
func withPlugin(t *testing.T, providers, script string) (cfg config.Config, requests func() []string) {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "providers.yaml"), providers)
	write(t, filepath.Join(dir, "fake"), "#!/bin/sh\n(cat; echo) >>\"$0.log\"\n"+script)
	cfg.Deadline.Duration = time.Minute
	cfg.Login = config.Login{CredentialProviderConfig: dir, CredentialProviderBinDir: dir}
	return cfg, func() []string {
		text, _ := os.ReadFile(filepath.Join(dir, "fake.log"))
		return strings.Fields(string(text))
	}
}

func respond(caching string) string {
	return `cat <<END
{"kind":"CredentialProviderResponse","apiVersion":"credentialprovider.kubelet.k8s.io/v1",` + caching + `,
 "auth":{"*.cloud.test":{"username":"$1","password":"$WORD"},"other.test":{"username":"x","password":"y"}}}
END`
}

func open(t *testing.T, cfg config.Config) (*login.Logins, *atomic.Int32) {
	t.Helper()
	var failures atomic.Int32
	logins, err := login.New(cfg, func() { failures.Add(1) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(logins.Close)
	return logins, &failures
}

func wantLogins(ctx context.Context, t *testing.T, logins *login.Logins, text string, want ...string) {
	t.Helper()
	ref, err := image.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, credential := range logins.For(ctx, ref) {
		username, password := credential.Login.Reveal()
		got = append(got, fmt.Sprint(username, ":", password, " ", credential.IdentityToken))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", text, got, want)
	}
}

func TestPluginIsCachedAsItAsks(t *testing.T) {
	for caching, runs := range map[string]int{
		`"cacheKeyType":"Global"`: 1, `"cacheKeyType":"Registry"`: 2, `"cacheKeyType":"Image"`: 3, `"cacheKeyType":"Global","cacheDuration":"0s"`: 4,
	} {
		cfg, requests := withPlugin(t, providers, respond(caching))
		logins, _ := open(t, cfg)
		for _, text := range []string{"a.cloud.test/x:1", "a.cloud.test/x:2", "a.cloud.test/y", "b.cloud.test/x"} {
			wantLogins(t.Context(), t, logins, text, "robot:secret false")
		}
		wantLogins(t.Context(), t, logins, "other.test/x")
		const first = `{"kind":"CredentialProviderRequest","apiVersion":"credentialprovider.kubelet.k8s.io/v1","image":"a.cloud.test/x"}`
		if got := requests(); len(got) != runs || got[0] != first {
			t.Errorf("%s: got requests %q, want %d starting with %s", caching, got, runs, first)
		}
	}
}

func TestBrokenPluginIsCountedAndLeftAlone(t *testing.T) {
	for _, script := range []string{"exit 1", "echo nonsense", "yes", respond(`"cacheKeyType":"Forever"`)} {
		cfg, requests := withPlugin(t, providers, script)
		logins, failures := open(t, cfg)
		wantLogins(t.Context(), t, logins, "a.cloud.test/x")
		wantLogins(t.Context(), t, logins, "a.cloud.test/x")
		if len(requests()) != 1 || failures.Load() != 1 {
			t.Errorf("%s: %d runs and %d failures, want one of each", script, len(requests()), failures.Load())
		}
	}
}

func TestSlowPluginServesTheNextCaller(t *testing.T) {
	cfg, requests := withPlugin(t, providers, "until [ -e \"$0.go\" ]; do sleep 0.05; done\n"+respond(`"cacheKeyType":"Image"`))
	logins, _ := open(t, cfg)
	over, cancel := context.WithCancel(t.Context())
	cancel()
	wantLogins(over, t, logins, "a.cloud.test/x")
	write(t, filepath.Join(cfg.Login.CredentialProviderBinDir, "fake.go"), "")
	if wantLogins(t.Context(), t, logins, "a.cloud.test/x", "robot:secret false"); len(requests()) != 1 {
		t.Errorf("ran %d times, want once", len(requests()))
	}
}

func TestBadProviderConfig(t *testing.T) {
	for want, text := range map[string]string{
		"no such file":         strings.Replace(providers, "name: fake", "name: absent", 1),
		"must be a file name":  strings.Replace(providers, "name: fake", "name: ../fake", 1),
		"unknown field":        strings.Replace(providers, "args", "arguments", 1),
		"kind is":              "kind: Pod",
		"lists no provider":    "kind: CredentialProviderConfig",
		"ServiceAccount token": providers + "  tokenAttributes: {requireServiceAccount: true}",
	} {
		cfg, _ := withPlugin(t, text, "")
		if _, err := login.New(cfg, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestDockerLogin(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("DOCKER_CONFIG", dir)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	cfg := config.Config{Login: config.Login{Docker: true}}
	cfg.Deadline.Duration = time.Minute
	if _, err := login.New(cfg, nil); err == nil || !strings.Contains(err.Error(), "docker login") {
		t.Errorf("with no file got %v", err)
	}

	write(t, filepath.Join(dir, "config.json"), `{"auths":{"a.test":{"auth":"dTpwdw=="},"b.test":{"identitytoken":"refresh"}},"credsStore":"store","credHelpers":{"c.test":"cloud"}}`)
	write(t, filepath.Join(dir, "docker-credential-cloud"), "#!/bin/sh\necho '{\"Username\":\"<token>\",\"Secret\":\"minted\"}'")
	write(t, filepath.Join(dir, "docker-credential-store"), `#!/bin/sh
[ "$1 $(cat)" = "get https://index.docker.io/v1/" ] || { echo "credentials not found in native keychain"; exit 1; }
echo '{"Username":"hub","Secret":"kept"}'`)
	logins, failures := open(t, cfg)
	wantLogins(t.Context(), t, logins, "a.test/x", "u:pw false")
	wantLogins(t.Context(), t, logins, "b.test/x", "<token>:refresh true")
	wantLogins(t.Context(), t, logins, "c.test/x", "<token>:minted true")
	wantLogins(t.Context(), t, logins, "team/ray", "hub:kept false")
	wantLogins(t.Context(), t, logins, "d.test/x")
	if failures.Load() != 0 {
		t.Error("a host with no login counted as a failure")
	}

	cfg.Login.Docker = false
	logins, _ = open(t, cfg)
	wantLogins(t.Context(), t, logins, "a.test/x")
}
