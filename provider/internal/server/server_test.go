package server_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
	"go.uber.org/goleak"

	"github.com/raygate/raygate/provider/internal/server"
	"github.com/raygate/raygate/provider/internal/server/certs"
	"github.com/raygate/raygate/provider/internal/server/installation"
	"github.com/raygate/raygate/provider/internal/server/metrics"
	"github.com/raygate/raygate/test/pki"
	"github.com/raygate/raygate/test/process"
)

const (
	gatekeeper = "gatekeeper-webhook-service.gatekeeper-system.svc"
	token      = "0123456789abcdef-canary"
)

// What runs before any test is a library's own, such as glog's daemon.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreCurrent()) }

// echo answers each key with itself, after calling before.
type echo struct{ before func() }

func (e echo) Answer(_ context.Context, keys []string) []externaldata.Item {
	if e.before != nil {
		e.before()
	}
	items := make([]externaldata.Item, len(keys))
	for i, key := range keys {
		items[i] = externaldata.Item{Key: key, Value: key}
	}
	return items
}

func (echo) Pin(_ context.Context, images []string) []externaldata.Item {
	return []externaldata.Item{{Key: images[0], Value: "pinned"}}
}

type fixture struct {
	*server.Server
	t            *testing.T
	ca, clientCA *pki.CA
	// stop ends the server and returns its log.
	stop func() string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, change func(*server.Options)) *fixture {
	f := &fixture{t: t, ca: must(pki.NewCA("raygate")), clientCA: must(pki.NewCA("gatekeeper"))}
	store, pair := new(certs.Store), must(f.ca.Issue("127.0.0.1"))
	if err := errors.Join(store.SetServing(pair.Cert, pair.Key), store.SetClientCA(f.clientCA.PEM), store.SetTokens([]byte(token+"\n"))); err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	measured := metrics.New("test")
	options := server.Options{
		ProviderAddr: "127.0.0.1:0", WebhookAddr: "127.0.0.1:0", OpsAddr: "127.0.0.1:0",
		Answerer: echo{}, ClientName: gatekeeper, Certs: store, Ready: func() error { return nil },
		Repair: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, r.URL.String()+" "+r.RequestURI)
		}),
		Metrics: measured.Handler(), Observer: measured, Logger: slog.New(slog.NewJSONHandler(&log, nil)),
	}
	if change != nil {
		change(&options)
	}
	f.Server = must(server.Listen(options))
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- f.Run(ctx) }()
	f.stop = sync.OnceValue(func() string {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
		return log.String()
	})
	t.Cleanup(func() { f.stop() })
	return f
}

func (f *fixture) tls(ca *pki.CA, name string) *tls.Config {
	config := &tls.Config{RootCAs: f.ca.Pool()}
	if ca != nil {
		config.Certificates = []tls.Certificate{must(must(ca.Issue(name)).TLS())}
	}
	return config
}

func call(config *tls.Config, method, url string, body io.Reader) (int, string, error) {
	client := http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true, ExpectContinueTimeout: time.Minute}}
	request := must(http.NewRequest(method, url, body))
	request.Header.Set("Expect", "100-continue")
	response, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, strings.TrimSpace(string(text)), err
}

// want calls a listener as its rightful client, and checks the status and a part of the answer.
func (f *fixture) want(listener, method, path, body string, status int, part string) {
	f.t.Helper()
	scheme := "https://"
	if listener == "ops" {
		scheme = "http://"
	}
	gotStatus, got, err := call(f.tls(f.clientCA, gatekeeper), method, scheme+f.Addr(listener)+path, strings.NewReader(body))
	if err != nil || gotStatus != status || !strings.Contains(got, part) {
		f.t.Errorf("%s %s: got %d %.300q, %v; want %d with %q", method, path, gotStatus, got, err, status, part)
	}
}

func TestOnlyGatekeeperMayCallTheProvider(t *testing.T) {
	f := start(t, nil)
	old := f.tls(f.clientCA, gatekeeper)
	old.MaxVersion = tls.VersionTLS12
	for name, config := range map[string]*tls.Config{
		"no certificate":                    f.tls(nil, ""),
		"Gatekeeper's name from another CA": f.tls(f.ca, gatekeeper),
		"another name from Gatekeeper's CA": f.tls(f.clientCA, "other.gatekeeper-system.svc"),
		"TLS 1.2":                           old,
	} {
		if status, _, err := call(config, http.MethodGet, "https://"+f.Addr("provider")+"/v1/ping", nil); err == nil {
			t.Errorf("%s: got status %d, want a failed handshake", name, status)
		}
	}
	f.want("provider", http.MethodGet, "/v1/ping", "", http.StatusOK, "pong")
}

func TestWithoutAClientNameAnyoneMayCall(t *testing.T) {
	f := start(t, func(o *server.Options) { o.ClientName = "" })
	if status, _, err := call(f.tls(nil, ""), http.MethodGet, "https://"+f.Addr("provider")+"/v1/ping", nil); status != http.StatusOK {
		t.Errorf("got %d, %v", status, err)
	}
}

func TestBothCAsChangeWithoutARestart(t *testing.T) {
	f := start(t, nil)
	previous := f.clientCA
	f.ca, f.clientCA = must(pki.NewCA("raygate")), must(pki.NewCA("gatekeeper"))
	pair := must(f.ca.Issue("127.0.0.1"))
	if err := errors.Join(f.Certs.SetServing(pair.Cert, pair.Key), f.Certs.SetClientCA(f.clientCA.PEM)); err != nil {
		t.Fatal(err)
	}
	f.want("provider", http.MethodGet, "/v1/ping", "", http.StatusOK, "pong")
	if _, _, err := call(f.tls(previous, gatekeeper), http.MethodGet, "https://"+f.Addr("provider")+"/v1/ping", nil); err == nil {
		t.Error("a client of the replaced CA was let in")
	}
}

func TestWebhookNeedsItsTokenAndShowsItToNobody(t *testing.T) {
	f := start(t, nil)
	f.want("webhook", http.MethodPost, installation.RepairPath+token, "{}", http.StatusOK, "/v1/repair/ /v1/repair/")
	f.want("webhook", http.MethodPost, installation.RepairPath+token[1:], "{}", http.StatusUnauthorized, "wrong token")
	f.want("webhook", http.MethodPost, installation.RepairPath+token+"x", "{}", http.StatusUnauthorized, "wrong token")
	f.want("webhook", http.MethodPost, installation.RepairPath, "{}", http.StatusNotFound, "no such path")
	f.want("webhook", http.MethodPost, "/v1/lookup", request("a"), http.StatusNotFound, "no such path")
	f.want("ops", http.MethodGet, "/metrics", "", http.StatusOK, `raygate_webhook_requests_total{code="401"} 2`)

	f = start(t, func(o *server.Options) {
		o.Repair = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { panic(r.URL) })
	})
	f.want("webhook", http.MethodPost, installation.RepairPath+token, "{}", http.StatusInternalServerError, "internal error")
	if log := f.stop(); !strings.Contains(log, "handler panicked") || strings.Contains(log, token) {
		t.Errorf("want a panic in the log, and no token:\n%s", log)
	}
}

func TestOps(t *testing.T) {
	f := start(t, func(o *server.Options) { o.Ready = func() error { return errors.New("no CA yet") } })
	f.want("ops", http.MethodGet, "/healthz", "", http.StatusOK, "ok")
	f.want("ops", http.MethodGet, "/readyz", "", http.StatusServiceUnavailable, "no CA yet")
	f.want("ops", http.MethodGet, "/metrics", "", http.StatusOK, "go_goroutines")
	f.want("ops", http.MethodGet, "/debug/pprof/heap", "", http.StatusNotFound, "")
	start(t, func(o *server.Options) { o.Profiling = true }).want("ops", http.MethodGet, "/debug/pprof/goroutine?debug=1", "", http.StatusOK, "goroutine profile")
}

func TestShutdownFinishesRequestsInFlight(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	f := start(t, func(o *server.Options) { o.Answerer = echo{before: func() { close(entered); <-release }} })
	var running sync.WaitGroup
	running.Go(func() { f.want("provider", http.MethodPost, "/v1/lookup", request("a"), http.StatusOK, `"value":"a"`) })
	<-entered
	running.Go(func() { f.stop() })
	err := process.Await(t.Context(), "/readyz to fail", func() error {
		if status, _, _ := call(nil, http.MethodGet, "http://"+f.Addr("ops")+"/readyz", nil); status != http.StatusServiceUnavailable {
			return errors.New("still ready")
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	close(release)
	running.Wait()
}

func TestAnAddressInUseIsNamed(t *testing.T) {
	f := start(t, nil)
	options := f.Options
	options.OpsAddr = f.Addr("ops")
	if _, err := server.Listen(options); err == nil || !strings.Contains(err.Error(), "ops listener") {
		t.Errorf("got %v", err)
	}
}
