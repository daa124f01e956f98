package install

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/pki"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// TestLifecycle runs its steps in order, since each starts from the last one's cluster.
func TestLifecycle(t *testing.T) {
	s := newSite(t)
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"one install enforces and repairs", s.testInstall},
		{"doctor names each break", s.testDoctor},
		{"doctor names a template that an upgrade left", s.testLeftoverTemplate},
		{"an upgrade keeps the credentials and needs no restart", s.testUpgrade},
		{"rotation drops no request", s.testRotation},
		{"options", s.testOptions},
		{"uninstall leaves nothing", s.testUninstall},
		{"plain manifests", s.testManifests},
	} {
		if !t.Run(step.name, step.run) {
			return
		}
	}
}

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

func (s *site) secret(t *testing.T, name string) map[string][]byte {
	data, err := s.Provider.Secret(t.Context(), name)
	e2e.Must(t, err)
	return data
}

func (s *site) webhookPath(t *testing.T) string {
	return e2e.Kubectl(t, s.Cluster, "get", "mutatingwebhookconfiguration", "raygate", "-o", "jsonpath={.webhooks[0].clientConfig.service.path}")
}

func (s *site) testInstall(t *testing.T) {
	e2e.Must(t, s.Provider.Install(t.Context()))
	s.awaitWorking(t)

	token, log := string(s.secret(t, "raygate-webhook-token")["token"]), s.Provider.Log()
	e2e.Must(t, e2e.Want(len(token) >= 26 && !strings.Contains(log, token), "the token is short, or in the log:\n%s", log))
	e2e.Must(t, e2e.Want(!strings.Contains(log, "is forbidden"), "the chart's roles lack something:\n%s", log))
	e2e.Must(t, e2e.Want(strings.Count(log, `"filled a Secret"`) == 2, "want one replica to issue the certificate and one the token:\n%s", log))

	for _, right := range []string{
		"list secrets -A", "watch secrets -A", "list secrets -n " + namespace, "update secrets -n default", "delete pods -n " + namespace,
		"create providers.externaldata.gatekeeper.sh/other", "create constrainttemplates", "update mutatingwebhookconfigurations/" + stack.MutatingWebhook,
	} {
		answer, _ := s.Run(t.Context(), tools.Kubectl, strings.Fields("auth can-i --as system:serviceaccount:"+namespace+":raygate "+right)...)
		e2e.Must(t, e2e.Want(strings.HasPrefix(answer, "no"), "may raygate %s? %s", right, answer))
	}
}

func (s *site) testUpgrade(t *testing.T) {
	path, key := s.webhookPath(t), s.secret(t, "raygate-tls")["tls.key"]
	for _, c := range []struct {
		values string
		holds  func(stack.Verdict) bool
	}{
		{"mode: audit-only", func(v stack.Verdict) bool { return !v.Denied && len(v.Findings) == 0 }},
		{"mode: warn", func(v stack.Verdict) bool { return !v.Denied && v.Has(stack.Warning, "image-not-found") }},
		{"{failClosed: true, pinDigests: true, severities: {version-skew: error}, match: {excludedNamespaces: [" + denied + "]}}", func(v stack.Verdict) bool {
			return !v.Denied && len(v.Findings) == 0 && s.offer(t, repaired).Notes != nil
		}},
		{"", func(v stack.Verdict) bool { return v.Denied }},
		{"constraints: {create: false}", func(v stack.Verdict) bool {
			return !v.Denied && e2e.Kubectl(t, s.Cluster, "get", "raygate", "-o", "name") == ""
		}},
		{"", func(v stack.Verdict) bool { return v.Denied }},
	} {
		e2e.Must(t, s.InstallChart(t.Context(), c.values))
		e2e.Eventually(t, "values "+c.values, func() error {
			verdict := s.offer(t, denied)
			return e2e.Want(c.holds(verdict), "a missing tag was %s", verdict)
		})
	}
	e2e.Must(t, e2e.Want(s.webhookPath(t) == path && bytes.Equal(s.secret(t, "raygate-tls")["tls.key"], key), "an upgrade changed the token or the key"))
	s.awaitWorking(t)
}

// handshake connects to a replica as Gatekeeper now would, trusting only the given CA.
func (s *site) handshake(t *testing.T, r *stack.Replica, ca []byte) error {
	pair, err := s.Gatekeeper.CA.Issue(stack.GatekeeperService)
	e2e.Must(t, err)
	certificate, err := pair.TLS()
	e2e.Must(t, err)
	return ping(r, certificate, ca)
}

func ping(r *stack.Replica, certificate tls.Certificate, ca []byte) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	connection, err := tls.Dial("tcp", r.Address, &tls.Config{ServerName: "localhost", RootCAs: roots, Certificates: []tls.Certificate{certificate}})
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	// In TLS 1.3 a client learns only from its first read that it was refused.
	_, _ = connection.Write([]byte("GET /v1/ping HTTP/1.0\r\n\r\n"))
	_, err = connection.Read(make([]byte, 1))
	return err
}

func (s *site) testRotation(t *testing.T) {
	path, ca := s.webhookPath(t), s.secret(t, "raygate-tls")["ca.crt"]
	const refused = "CAPITALS-ARE-NO-PATH"
	e2e.Kubectl(t, s.Cluster, "patch", "secret", "raygate-webhook-token", "-n", namespace, "-p", `{"stringData":{"token":"`+refused+`"}}`)
	e2e.Eventually(t, "a refused token to be reported", func() error {
		log := s.Provider.Replicas[0].Log()
		e2e.Must(t, e2e.Want(!strings.Contains(log, refused), "the token is in the log:\n%s", log))
		return e2e.Want(strings.Contains(log, "lowercase"), "not in the log")
	})

	for _, name := range []string{"raygate-tls", "raygate-webhook-token"} {
		e2e.Kubectl(t, s.Cluster, "patch", "secret", name, "-n", namespace, "--type=merge", "-p", `{"data":null}`)
	}
	e2e.Eventually(t, "a new CA and token", func() error {
		s.Provider.HangUp()
		time.Sleep(100 * time.Millisecond) // for the callers to notice
		e2e.Must(t, errors.Join(s.enforcing(t), s.repairing(t)))
		next := s.secret(t, "raygate-tls")["ca.crt"]
		return errors.Join(e2e.Want(s.webhookPath(t) != path && !bytes.Equal(next, ca), "not replaced yet"),
			s.handshake(t, s.Provider.Replicas[0], next), s.handshake(t, s.Provider.Replicas[1], next))
	})

	e2e.Must(t, s.Gatekeeper.RotateCA(t.Context()))
	ca = s.secret(t, "raygate-tls")["ca.crt"]
	e2e.Eventually(t, "Gatekeeper's new CA", func() error {
		s.Provider.HangUp()
		return errors.Join(s.handshake(t, s.Provider.Replicas[0], ca), s.handshake(t, s.Provider.Replicas[1], ca), s.enforcing(t))
	})
}

func (s *site) testOptions(t *testing.T) {
	ca, err := pki.NewCA("corp")
	e2e.Must(t, err)
	pair, err := ca.Issue("raygate."+namespace+".svc", "localhost")
	e2e.Must(t, err)
	own := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "own"},
		Data:       map[string][]byte{"ca.crt": ca.PEM, "tls.crt": pair.Cert, "tls.key": pair.Key},
	}
	e2e.Must(t, s.Client.Create(t.Context(), own))
	options := `
certificates: {source: existing, existingSecret: own}
webhook: {enabled: false}
secrets: {namespaces: [` + repaired + `]}
`
	e2e.Must(t, s.Provider.Install(t.Context(), options, "mutators: {enabled: true, streamNamespaces: [default]}"))
	e2e.Must(t, s.handshake(t, s.Provider.Replicas[0], ca.PEM))
	e2e.Eventually(t, "Secrets to be read in one namespace only", func() error {
		listed, other := s.offer(t, repaired), s.offer(t, admitted)
		return errors.Join(e2e.Want(listed.Has(stack.Warning, "secret-not-inherited"), "in the listed namespace: %s", listed),
			e2e.Want(!other.Denied && other.Has(stack.Warning, "pull-unverified"), "in another: %s", other))
	})
	e2e.Eventually(t, "Gatekeeper's mutators to call raygate", func() error {
		s.offer(t, denied)
		calls, err := s.Provider.Metric(t.Context(), `raygate_provider_requests_total{code="200",endpoint="pin"}`)
		return errors.Join(err, e2e.Want(calls > 0, "no call yet"))
	})

	e2e.Must(t, s.InstallChart(t.Context(), options))
	e2e.Eventually(t, "the mutators' Provider to go", func() error {
		found := e2e.Kubectl(t, s.Cluster, "get", "providers,assign", "-o", "name")
		return e2e.Want(found == "provider.externaldata.gatekeeper.sh/raygate\n", "found %s", found)
	})
	e2e.Must(t, s.Client.Delete(t.Context(), own))
}

// awaitNothingLeft leaves the replicas running, as pods do for a while: they must not bring anything back.
func (s *site) awaitNothingLeft(t *testing.T) {
	e2e.Eventually(t, "every trace to go", func() error {
		var left []string
		for _, name := range lines(e2e.Kubectl(t, s.Cluster, "get", "-A", "-o", "name", "providers,constrainttemplates,assign,crds,mutatingwebhookconfigurations,"+
			"validatingadmissionpolicies,validatingadmissionpolicybindings,"+
			"clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts,secrets,configmaps,services,deployments,poddisruptionbudgets,networkpolicies")) {
			if strings.Contains(name, "raygate") || strings.Contains(name, ".gatekeeper.sh/") || strings.HasSuffix(name, ".constraints.gatekeeper.sh") {
				left = append(left, name)
			}
		}
		return e2e.Want(left == nil, "left: %v", left)
	})
	verdict := s.offer(t, denied)
	e2e.Must(t, e2e.Want(!verdict.Denied && len(verdict.Findings) == 0, "with raygate gone, a missing tag was %s", verdict))
	e2e.Must(t, s.Provider.Stop())
}

func (s *site) testUninstall(t *testing.T) {
	_, err := s.Helm(t.Context(), "uninstall", "raygate")
	e2e.Must(t, err)
	s.awaitNothingLeft(t)
}

func (s *site) testManifests(t *testing.T) {
	render := func(mode stack.Mode) string {
		file, err := s.Provider.PlainManifests(t.Context(), "../../deploy/manifests/recommended/"+string(mode))
		e2e.Must(t, err)
		return file
	}
	e2e.Kubectl(t, s.Cluster, "apply", "-f", render(stack.Warn))
	e2e.Must(t, s.Provider.Restart(t.Context()))
	e2e.Eventually(t, "a warning", func() error {
		verdict := s.offer(t, denied)
		return e2e.Want(!verdict.Denied && verdict.Has(stack.Warning, "image-not-found"), "a missing tag was %s", verdict)
	})

	path, enforce := s.webhookPath(t), render(stack.Enforce)
	e2e.Kubectl(t, s.Cluster, "apply", "-f", enforce)
	s.awaitWorking(t)
	// A GitOps tool's view: nothing that raygate wrote counts as drift, so no sync undoes it.
	e2e.Kubectl(t, s.Cluster, "diff", "-f", enforce)
	e2e.Kubectl(t, s.Cluster, "apply", "--server-side", "--force-conflicts", "-f", enforce)
	e2e.Must(t, e2e.Want(s.webhookPath(t) == path && len(s.secret(t, "raygate-tls")) == 4, "applying again dropped what raygate wrote"))

	e2e.Kubectl(t, s.Cluster, "delete", "--wait=false", "-f", enforce)
	s.awaitNothingLeft(t)
}
