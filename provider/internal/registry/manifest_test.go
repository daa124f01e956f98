package registry_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/registry"
	fake "github.com/raygate/raygate/test/registry"
)

const (
	works        = facts.PullWorks
	notFound     = facts.PullNotFound
	unauthorized = facts.PullUnauthorized
	unknown      = facts.PullUnknown
)

func TestColdVerdictsAndTheirRoundTrips(t *testing.T) {
	for _, c := range []struct {
		image, password string
		want            facts.Outcome
		trips           string
	}{
		{"public.test/team/ray:2.52.0", "", works, "HEAD"},
		{"public.test/team/ray:2.52.0", "stale", works, "HEAD"},
		{"public.test/team/ray:9", "", notFound, "HEAD GET"},
		{"nohead.test/team/ray:2.52.0", "", works, "HEAD GET"},
		{"private.test/team/ray:2.52.0", "", unauthorized, "HEAD GET"},
		{"private.test/team/ray:2.52.0", fake.Password, works, "HEAD HEAD"},
		{"private.test/team/ray:2.52.0", "stale", unauthorized, "HEAD HEAD GET"},
		{"open/ray:2.52.0", "", works, "HEAD token HEAD"},
		{"hub.test/open/ray:2.52.0", "stale", unauthorized, "HEAD token"},
		{"hub.test/team/ray:2.52.0", "", unauthorized, "HEAD token HEAD GET"},
		{"hub.test/team/ray:9", fake.Password, notFound, "HEAD token HEAD GET"},
		{"localhost:5000/ray", "", unknown, ""},
		{"127.0.0.1:5000/ray", "", unknown, ""},
	} {
		t.Run(c.image+" "+c.password, func(t *testing.T) {
			w := newWorld(t)
			if got := w.want(w.request(c.image, c.password), c.want, ""); c.want == works && got.Digest != w.Digest("2.52.0") {
				t.Errorf("digest is %q", got.Digest)
			}
			w.wantTrips(c.trips)
		})
	}
}

func TestHabitsSaveRoundTrips(t *testing.T) {
	w := newWorld(t)
	for _, c := range [][2]string{
		{"hub.test/team/ray:2.52.0", "HEAD token HEAD"},
		{"hub.test/team/ray:multi", "HEAD"},
		{"hub.test/team/tools:multi", "token HEAD"},
		{"private.test/team/ray:2.52.0", "HEAD HEAD"},
		{"private.test/team/tools:multi", "HEAD"},
		{"nohead.test/team/ray:2.52.0", "HEAD GET"},
		{"nohead.test/team/ray:multi", "GET"},
	} {
		w.want(w.request(c[0], fake.Password), works, "")
		w.wantTrips(c[1])
	}
	w.want(w.request("hub.test/team/ray:2.52.0", "stale"), unauthorized, "")
	w.wantTrips("token HEAD")
}

func TestHabitsNeverDecideARefusal(t *testing.T) {
	w := newWorld(t)
	// A node sends no credential to a repository that asks for none.
	w.on("/v2/open/", func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" {
			r.Host = "public.test"
		}
		w.Registry.ServeHTTP(out, r)
	})
	for _, host := range []string{"private.test", "hub.test"} {
		w.want(w.request(host+"/team/ray:2.52.0", "stale"), unauthorized, "")
		w.want(w.request(host+"/open/ray:2.52.0", "stale"), works, "")
	}

	// A token from before the repository was opened up is replaced.
	w.on("/token", func(out http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(out, `{"token":"weak"}`) })
	w.want(w.request("hub.test/team/tools:2.52.0", fake.Password), unauthorized, "")
	w.on("/token", w.Registry.ServeHTTP)
	w.skew.Add(int64(registry.FailingTTL))
	w.want(w.request("hub.test/team/tools:2.52.0", fake.Password), works, "")
}

func TestOnlyGETIsBelievedToFail(t *testing.T) {
	for _, code := range []int{200, 400, 401, 403, 404, 405, 501} {
		w := newWorld(t)
		w.on("HEAD ", status(code))
		for _, host := range []string{"public.test", "hub.test"} {
			if got := w.want(w.request(host+"/team/ray:multi", fake.Password), works, ""); got.Digest != w.Digest("multi") {
				t.Errorf("after HEAD gave %d the digest is %q", code, got.Digest)
			}
		}
	}
}

func TestAcceptsEveryManifestType(t *testing.T) {
	w := newWorld(t)
	w.on("/manifests/", func(out http.ResponseWriter, r *http.Request) {
		for _, kind := range []string{"oci.image.index.v1", "oci.image.manifest.v1", "docker.distribution.manifest.list.v2", "docker.distribution.manifest.v2"} {
			if !strings.Contains(r.Header.Get("Accept"), kind) {
				t.Errorf("Accept lacks %s", kind)
			}
		}
		w.Registry.ServeHTTP(out, r)
	})
	w.want(w.request("public.test/team/ray:multi", ""), works, "")
}

func TestWhatIsUnknown(t *testing.T) {
	realm := func(url string) http.HandlerFunc { return status(401, "WWW-Authenticate", `Bearer realm="`+url+`"`) }
	for _, c := range []struct {
		host, on string
		respond  http.HandlerFunc
		fault    fake.Fault
		class    registry.Class
		detail   string
	}{
		{host: "hub.test", fault: fake.Throttle, class: registry.ClassRateLimit, detail: "hub.test answered 429"},
		{host: "hub.test", fault: fake.Echo, class: registry.ClassServer, detail: "hub.test answered 500"},
		{host: "hub.test", fault: fake.Huge, class: registry.ClassTooLarge, detail: "more than 4 MiB"},
		{host: "hub.test", on: "/token", respond: status(503), class: registry.ClassServer, detail: "the token service of hub.test answered 503"},
		{host: "hub.test", on: "/token", respond: status(404), class: registry.ClassProtocol, detail: "answered 404"},
		{host: "hub.test", on: "/token", respond: status(200), class: registry.ClassProtocol, detail: "sent no token"},
		{host: "hub.test", on: "/v2/", respond: status(200), class: registry.ClassProtocol, detail: "not a manifest"},
		{host: "hub.test", on: "/v2/", respond: status(307, "Location", "/v2/again"), class: registry.ClassProtocol, detail: "redirected more than"},
		{host: "hub.test", on: "/v2/", respond: status(307, "Location", "https://inward.test/words"), class: registry.ClassForbidden, detail: "inward.test is a loopback"},
		{host: "hub.test", on: "/v2/", respond: realm("https://inward.test/words"), class: registry.ClassForbidden, detail: "inward.test is a loopback"},
		{host: "hub.test", on: "/v2/", respond: realm("http://hub.test/token"), class: registry.ClassProtocol, detail: "plain HTTP"},
		{host: "hub.test", on: "/v2/", respond: realm("words"), class: registry.ClassProtocol, detail: "no valid URL"},
		{host: "nowhere.test", class: registry.ClassDNS, detail: "nowhere.test could not be resolved"},
		{host: "eu.corp.test", class: registry.ClassTLS, detail: "not trusted"},
		{host: fake.PortHost, class: registry.ClassTLS, detail: "does not speak TLS"},
	} {
		t.Run(c.detail, func(t *testing.T) {
			w := newWorld(t)
			w.SetFault("hub.test", c.fault)
			if c.respond != nil {
				w.on(c.on, c.respond)
			}
			w.want(w.request(c.host+"/team/ray:2.52.0", fake.Password), unknown, c.detail)
			if !slices.Equal(w.errors, []string{string(c.class)}) {
				t.Errorf("observed %q, want %s", w.errors, c.class)
			}
		})
	}
}

func TestCredentialsDoNotFollowRedirects(t *testing.T) {
	for _, target := range []string{"public.test", "sub.private.test", "private.test:8443", "sub.hub.test"} {
		for _, c := range [][2]string{{"private.test", " private.test/v2/team/ray"}, {"hub.test", " hub.test/token"}} {
			w := newWorld(t)
			w.on(" "+target+"/", status(401))
			w.on(c[1], func(out http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") == "" {
					w.Registry.ServeHTTP(out, r)
					return
				}
				http.Redirect(out, r, "https://"+target+r.URL.Path, http.StatusTemporaryRedirect)
			})
			w.want(w.request(c[0]+"/team/ray:2.52.0", fake.Password), unknown, "redirected to "+target)
			if seen := w.take(); seen[len(seen)-1].Host != target || seen[len(seen)-1].Authorization != "" {
				t.Errorf("the last request was %+v, want one to %s with no credential", seen[len(seen)-1], target)
			}
		}
	}
}

func TestIdentityTokenIsPostedAndNotRedirected(t *testing.T) {
	w := newWorld(t)
	w.on("POST hub.test/token", func(out http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("refresh_token") == "refresh" {
			_, _ = io.WriteString(out, `{"access_token":"`+fake.User+`"}`)
			return
		}
		http.Redirect(out, r, "https://public.test/token", http.StatusTemporaryRedirect)
	})
	for password, outcome := range map[string]facts.Outcome{"refresh": works, "other": unknown} {
		request := w.request("hub.test/team/ray:2.52.0", password)
		request.IdentityToken = true
		w.want(request, outcome, "")
	}
	if got := w.Requests("public.test"); len(got) > 0 {
		t.Errorf("another host got %+v", got)
	}
}

func TestOneRepositorysTokenServiceGetsNoOthersCredential(t *testing.T) {
	w := newWorld(t)
	w.on("/v2/upstream/", status(401, "WWW-Authenticate", `Basic realm="a, b", Bearer service="x,y",realm="https://public.test/token"`))
	w.want(w.request("hub.test/upstream/ray", ""), unauthorized, "")
	w.want(w.request("hub.test/team/ray:2.52.0", fake.Password), works, "")
	if got := w.Requests("public.test"); len(got) != 1 || got[0].Authorization != "" {
		t.Errorf("the other token service got %+v, want one anonymous request", got)
	}
}

func TestTrust(t *testing.T) {
	const plain, private = fake.PortHost + "/team/ray:2.52.0", "eu.corp.test/team/ray:2.52.0"
	w := newWorld(t, func(cfg *config.Config) { cfg.Registries = []config.Registry{{Host: fake.PortHost, PlainHTTP: true}} })
	w.want(w.request(plain, fake.Password), works, "")

	w = newWorld(t)
	for _, c := range []struct {
		image string
		trust registry.Trust
	}{{private, registry.Trust{CA: string(w.ca.PEM)}}, {private, registry.Trust{Insecure: true}}, {plain, registry.Trust{Insecure: true}}} {
		request := w.request(c.image, fake.Password)
		w.want(request, unknown, "TLS")
		request.Trust = c.trust
		w.want(request, works, "")
	}

	for want, entry := range map[string]config.Registry{"no PEM certificate": {Host: "a.test", CA: "x"}, "caFile": {Host: "a.test", CAFile: t.TempDir()}} {
		if _, err := registry.New(registry.Options{Config: config.Config{Registries: []config.Registry{entry}}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
