package installation_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/server/certs"
	"github.com/raygate/raygate/provider/internal/server/installation"
	"github.com/raygate/raygate/test/pki"
)

const spec = `
version: 1
owner: raygate
provider: {url: "https://raygate.ns.svc", timeoutSeconds: 2}
certificate: {secret: own, dnsNames: [raygate.ns.svc]}
`

func TestParse(t *testing.T) {
	if _, err := installation.Parse([]byte(spec + "addedLater: true")); err != nil {
		t.Error(err)
	}
	for _, c := range []struct{ from, to, want string }{
		{"version: 1", "version: 2", "version is 2"},
		{"https:", "http:", "not an https URL"},
		{"timeoutSeconds: 2", "timeoutSeconds: 0", "at least 1"},
		{"[raygate.ns.svc]", "[]", "certificate.dnsNames"},
	} {
		if _, err := installation.Parse([]byte(strings.Replace(spec, c.from, c.to, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.to, err, c.want)
		}
	}
}

func TestACertificateThatCallersWouldRefuseIsNotUsed(t *testing.T) {
	ca, err := pki.NewCA("corp")
	if err != nil {
		t.Fatal(err)
	}
	pair, err := ca.Issue("other.ns.svc")
	if err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string]map[string][]byte{
		"Secret own: tls.crt and tls.key":  nil,
		"Secret own: ca.crt":               {"tls.crt": pair.Cert, "tls.key": pair.Key},
		"other.ns.svc, not raygate.ns.svc": {"tls.crt": pair.Cert, "tls.key": pair.Key, "ca.crt": ca.PEM},
	} {
		now, store := time.Now(), new(certs.Store)
		keeper := installation.NewKeeper(installation.Options{
			Namespace: "ns", Certs: store, Logger: slog.New(slog.DiscardHandler), Now: func() time.Time { return now },
			Dynamic: dynamicfake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(),
				map[schema.GroupVersionResource]string{engine.ConstraintResource(): engine.Kind + "List"}),
			Client: fake.NewSimpleClientset(
				&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: installation.Name}, Data: map[string]string{installation.SpecKey: spec}},
				&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "own"}, Data: data}),
		})
		if err := keeper.Sync(t.Context()); err == nil || !strings.Contains(err.Error(), want) || !store.ServingExpiry().IsZero() {
			t.Errorf("got %v, want %q and no certificate", err, want)
		}
		if keeper.Ready() == nil {
			t.Error("ready at once, with the installation incomplete")
		}
		now = now.Add(time.Minute)
		if keeper.Ready() != nil || keeper.Err() == nil {
			t.Error("an incomplete installation must go on being reported, but not hold a replica back for good")
		}
	}
}
