package faults

import (
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/workload"
)

const (
	canaryUser     = "yellowbird"
	canaryPassword = "tweet-7Hq2xV9m-tweet"
)

// canaryForms are the ways that the login is written in a Secret or on the wire.
func canaryForms() []string {
	encode := base64.RawStdEncoding.EncodeToString
	return []string{canaryUser, canaryPassword, encode([]byte(canaryPassword)), encode([]byte(canaryUser + ":" + canaryPassword))}
}

// canaries stores the login in Secrets that are good, refused and broken in every way, and returns a workload that uses each.
func canaries(ns *e2e.Tenant) (rays []workload.Ray, hosts []string) {
	s.Registry.AddLogin(canaryUser, canaryPassword)
	use := func(image string, secret *unstructured.Unstructured) {
		secret.SetName(fmt.Sprint("login-", len(rays)))
		secret.SetAnnotations(map[string]string{"openshift.io/token-secret.value": canaryPassword})
		ns.Apply(secret)
		rays = append(rays, workload.With(image, secret.GetName()))
	}
	for _, auth := range []registry.Auth{registry.Basic, registry.Token} {
		healthy, careless := ns.Host(auth), ns.Host(auth)
		hosts = append(hosts, healthy, careless)
		for _, host := range []string{healthy, careless} {
			use(host+"/team/ray:2.52.0", workload.Login(ns.Name, "", host, canaryUser, canaryPassword))
			use(host+"/team/ray:missing", workload.Login(ns.Name, "", host, canaryUser, canaryPassword))
			use(host+"/team/ray:multi", workload.Login(ns.Name, "", host, canaryUser, canaryPassword+"\n"))
		}
		// Once the provider knows how the host asks for a login, it sends one to the error page.
		ns.Judge(rays[len(rays)-3])
		s.Registry.SetFault(careless, registry.Echo)
	}
	login := canaryUser + ":" + canaryPassword
	for _, config := range []string{
		`{"auths": {"private.test": {"auth": "` + login + `"}}}`,
		`{"auths": {"private.test": {"auth": "` + base64.StdEncoding.EncodeToString([]byte(canaryPassword)) + `"}}}`,
		`{"auths": {"private.test": "` + login + `"}}`,
		`{"auths": {"private.test": {"identitytoken": "` + canaryPassword + `"}}}`,
		`{"auths": {"https://` + login + `@eu.corp.test": {"username": "a", "password": "b"}}}`,
		`{"private.test": {"username": "` + canaryUser + `", "password": "` + canaryPassword + `"}}`,
		`{"` + login + `": {}}`,
	} {
		secret := workload.Secret(ns.Name, "", "")
		secret.Object["stringData"] = map[string]any{corev1.DockerConfigJsonKey: config}
		use(workload.Private, secret)
	}
	opaque := workload.Login(ns.Name, "", "private.test", canaryUser, canaryPassword)
	opaque.Object["type"] = string(corev1.SecretTypeOpaque)
	use(workload.Private, opaque)
	return rays, hosts
}

func TestNoCredentialLeaves(t *testing.T) {
	var (
		mu      sync.Mutex
		answers strings.Builder
	)
	e2e.Tap(t, s, func(w http.ResponseWriter, answer []byte) {
		mu.Lock()
		defer mu.Unlock()
		_, _ = io.MultiWriter(&answers, w).Write(answer)
	})
	ns := e2e.NewTenant(t, s)
	rays, hosts := canaries(ns)
	// One more gets its login by a repair.
	ns.Link("default", rays[0].Head.Secrets...)
	rays = append(rays, workload.With(rays[0].Head.Image, rays[3].Head.Secrets...))
	ns.AwaitRepair(rays[len(rays)-1])

	var messages strings.Builder
	for _, ray := range rays {
		verdict, object := ns.Try(ray)
		fmt.Fprintln(&messages, verdict, object.Object)
	}
	metrics, err := s.Provider.Metrics(t.Context())
	e2e.Must(t, err)
	mu.Lock()
	defer mu.Unlock()

	// The paths that could leak were all taken.
	e2e.Mentions(t, messages.String(), "image-not-found", "pull-unauthorized", "pull-unverified", "secret-undecodable", e2e.RepairMark)
	e2e.Mentions(t, answers.String(), `"works"`, `"wrong-type"`, `"wrong-layout"`, `"undecodable"`)
	for place, text := range map[string]string{
		"answers": answers.String(), "messages": messages.String(), "metrics": metrics,
		"raygate's log": s.Provider.Log(), "Gatekeeper's log": s.Gatekeeper.Log(),
	} {
		for _, form := range canaryForms() {
			if at := strings.Index(text, form); at >= 0 {
				t.Errorf("the canary is in %s: %.400s", place, text[max(0, at-200):])
			}
		}
	}
	for _, name := range append(hosts, ns.Name, "team/ray") {
		if strings.Contains(metrics, name) {
			t.Errorf("the metrics name %s", name)
		}
	}

	sent := map[string]bool{}
	for _, request := range s.Registry.Requests("") {
		if strings.Contains(request.Authorization, canaryForms()[3]) {
			sent[request.Host] = true
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(hosts)), slices.Sorted(maps.Keys(sent))); diff != "" {
		t.Errorf("the hosts that the login is for (-) and that got it (+):\n%s", diff)
	}
}
