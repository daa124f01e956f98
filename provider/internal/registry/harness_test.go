package registry_test

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/registry"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
	"github.com/raygate/raygate/provider/internal/registry/netguard"
	"github.com/raygate/raygate/test/pki"
	fake "github.com/raygate/raygate/test/registry"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// world is a client whose every connection ends at the test registry, whatever address it dials.
type world struct {
	*fake.Registry
	t      *testing.T
	client *registry.Client
	ca     *pki.CA
	// skew moves the client's clock, which otherwise stands still.
	skew atomic.Int64

	mu        sync.Mutex
	intercept func(http.ResponseWriter, *http.Request) bool
	seen      []fake.Request
	errors    []string
}

func newWorld(t *testing.T, changes ...func(*config.Config)) *world {
	t.Helper()
	ca, err := pki.NewCA("registry")
	if err != nil {
		t.Fatal(err)
	}
	w := &world{Registry: fake.New(nil), t: t, ca: ca}
	secure, plain := httptest.NewUnstartedServer(w), httptest.NewServer(w)
	secure.TLS, secure.Config.ErrorLog = fake.TLSConfig(ca), log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	t.Cleanup(plain.Close)

	cfg := config.Default()
	cfg.Deadline.Duration = time.Minute
	for _, host := range []string{"*.test", "*.test:8443", "docker.io"} {
		cfg.Registries = append(cfg.Registries, config.Registry{Host: host, CA: string(ca.PEM)})
	}
	for _, change := range changes {
		change(&cfg)
	}
	start := time.Now()
	w.client, err = registry.New(registry.Options{
		Config: cfg, Observer: w,
		Now: func() time.Time { return start.Add(time.Duration(w.skew.Load())) },
		Network: netguard.Network{
			Proxy: func(*url.URL) (*url.URL, error) { return nil, nil },
			Resolve: func(_ context.Context, host string) ([]netip.Addr, error) {
				switch host {
				case "nowhere.test":
					return nil, &net.DNSError{Name: host, IsNotFound: true}
				case "inward.test":
					return []netip.Addr{netip.IPv6Loopback()}, nil
				}
				return []netip.Addr{netip.MustParseAddr("203.0.113.1")}, nil
			},
			Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
				if !strings.HasPrefix(address, "203.0.113.1:") {
					t.Errorf("asked to dial %s", address)
				}
				server := secure
				if strings.HasSuffix(address, ":80") || strings.HasSuffix(address, ":5000") {
					server = plain
				}
				return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
			},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.client.Close)
	return w
}

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	w.seen = append(w.seen, fake.Request{Host: r.Host, Method: r.Method, Path: r.URL.Path, Authorization: r.Header.Get("Authorization")})
	intercept := w.intercept
	w.mu.Unlock()
	if intercept == nil || !intercept(out, r) {
		w.Registry.ServeHTTP(out, r)
	}
}

// on has respond answer the requests whose "METHOD host/path" contains match, before earlier rules.
func (w *world) on(match string, respond http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	earlier := w.intercept
	w.intercept = func(out http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.Method+" "+r.Host+r.URL.Path, match) {
			respond(out, r)
			return true
		}
		return earlier != nil && earlier(out, r)
	}
}

func status(code int, header ...string) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			out.Header().Add(pair[0], pair[1])
		}
		out.WriteHeader(code)
		_, _ = io.WriteString(out, "words of the registry")
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func (w *world) Cache(string, bool) {}

func (w *world) RegistryError(class string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.errors = append(w.errors, class)
}

// take returns the requests since it was last called.
func (w *world) take() []fake.Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := w.seen
	w.seen = nil
	return seen
}

// wantTrips checks the requests since the last check, each written as its method or "token".
func (w *world) wantTrips(want string) {
	w.t.Helper()
	var trips []string
	for _, r := range w.take() {
		if r.Path == "/token" {
			r.Method = "token"
		}
		trips = append(trips, r.Method)
	}
	if got := strings.Join(trips, " "); got != want {
		w.t.Errorf("round trips: got %q, want %q", got, want)
	}
}

func (w *world) request(text, password string) registry.Request {
	w.t.Helper()
	ref, err := image.Parse(text)
	if err != nil {
		w.t.Fatal(err)
	}
	return registry.Request{Image: ref, Credential: keyring.NewCredential(fake.User, password), Reuse: registry.Reuse{Admission: true}}
}

func (w *world) want(request registry.Request, outcome facts.Outcome, detail string) registry.Manifest {
	w.t.Helper()
	got := w.client.Manifest(w.t.Context(), request)
	if got.Outcome != outcome || !strings.Contains(got.Detail, detail) || strings.Contains(got.Detail, "words") || strings.Contains(got.Detail, fake.Password) {
		w.t.Errorf("%s: got %s %q, want %s %q", request.Image, got.Outcome, got.Detail, outcome, detail)
	}
	return got
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
