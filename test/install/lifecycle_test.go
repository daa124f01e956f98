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
	"sigs.k8s.io/controller-runtime/pkg/client"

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
	var secret corev1.Secret
	check(t, s.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, &secret))
	return secret.Data
}

func (s *site) webhookPath(t *testing.T) string {
	return s.kubectl(t, "get", "mutatingwebhookconfiguration", "raygate", "-o", "jsonpath={.webhooks[0].clientConfig.service.path}")
}

func (s *site) testInstall(t *testing.T) {
	s.helm(t, "")
	s.startReplicas(t)
	await(t, "enforcement", func() error { return s.enforcing(t) })
	await(t, "repair", func() error { return s.repairing(t) })

	token, log := string(s.secret(t, "raygate-webhook-token")["token"]), s.replicas[0].Log()+s.replicas[1].Log()
	check(t, expect(len(token) >= 26 && !strings.Contains(log, token), "the token is short, or in the log:\n%s", log))
	check(t, expect(!strings.Contains(log, "is forbidden"), "the chart's roles lack something:\n%s", log))
	check(t, expect(strings.Count(log, `"filled a Secret"`) == 2, "want one replica to issue the certificate and one the token:\n%s", log))

	for _, right := range []string{
		"list secrets -A", "watch secrets -A", "list secrets -n " + namespace, "update secrets -n default", "create pods -n " + namespace,
		"create providers.externaldata.gatekeeper.sh/other", "create constrainttemplates", "update mutatingwebhookconfigurations/" + stack.MutatingWebhook,
	} {
		answer, _ := s.run(t.Context(), tools.Kubectl, strings.Fields("auth can-i --as system:serviceaccount:"+namespace+":raygate "+right)...)
		check(t, expect(strings.HasPrefix(answer, "no"), "may raygate %s? %s", right, answer))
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
		{"constraints: {create: false}", func(v stack.Verdict) bool { return !v.Denied && s.kubectl(t, "get", "constraints", "-o", "name") == "" }},
		{"", func(v stack.Verdict) bool { return v.Denied }},
	} {
		s.helm(t, c.values)
		await(t, "values "+c.values, func() error {
			verdict := s.offer(t, denied)
			return expect(c.holds(verdict), "a missing tag was %s", verdict)
		})
	}
	check(t, expect(s.webhookPath(t) == path && bytes.Equal(s.secret(t, "raygate-tls")["tls.key"], key), "an upgrade changed the token or the key"))
	await(t, "enforcement and repair", func() error { return errors.Join(s.enforcing(t), s.repairing(t)) })
}

// handshake connects to a replica as Gatekeeper now would, trusting only the given CA.
func (s *site) handshake(t *testing.T, r *replica, ca []byte) error {
	pair, err := s.gatekeeper.CA.Issue(stack.GatekeeperService)
	check(t, err)
	certificate, err := pair.TLS()
	check(t, err)
	return ping(r, certificate, ca)
}

func ping(r *replica, certificate tls.Certificate, ca []byte) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	connection, err := tls.Dial("tcp", r.provider, &tls.Config{ServerName: "localhost", RootCAs: roots, Certificates: []tls.Certificate{certificate}})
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
	s.kubectl(t, "patch", "secret", "raygate-webhook-token", "-n", namespace, "-p", `{"stringData":{"token":"`+refused+`"}}`)
	await(t, "a refused token to be reported", func() error {
		log := s.replicas[0].Log()
		check(t, expect(!strings.Contains(log, refused), "the token is in the log:\n%s", log))
		return expect(strings.Contains(log, "lowercase"), "not in the log")
	})

	for _, name := range []string{"raygate-tls", "raygate-webhook-token"} {
		s.kubectl(t, "patch", "secret", name, "-n", namespace, "--type=merge", "-p", `{"data":null}`)
	}
	await(t, "a new CA and token", func() error {
		s.service.hangUp()
		time.Sleep(100 * time.Millisecond) // for the callers to notice
		check(t, errors.Join(s.enforcing(t), s.repairing(t)))
		next := s.secret(t, "raygate-tls")["ca.crt"]
		return errors.Join(expect(s.webhookPath(t) != path && !bytes.Equal(next, ca), "not replaced yet"),
			s.handshake(t, s.replicas[0], next), s.handshake(t, s.replicas[1], next))
	})

	check(t, s.gatekeeper.RotateCA(t.Context()))
	ca = s.secret(t, "raygate-tls")["ca.crt"]
	await(t, "Gatekeeper's new CA", func() error {
		s.service.hangUp()
		return errors.Join(s.handshake(t, s.replicas[0], ca), s.handshake(t, s.replicas[1], ca), s.enforcing(t))
	})
}

func (s *site) testOptions(t *testing.T) {
	ca, err := pki.NewCA("corp")
	check(t, err)
	pair, err := ca.Issue("raygate."+namespace+".svc", "localhost")
	check(t, err)
	own := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "own"},
		Data:       map[string][]byte{"ca.crt": ca.PEM, "tls.crt": pair.Cert, "tls.key": pair.Key},
	}
	check(t, s.Client.Create(t.Context(), own))
	options := `
certificates: {source: existing, existingSecret: own}
webhook: {enabled: false}
secrets: {namespaces: [` + repaired + `]}
`
	s.helm(t, options+"mutators: {enabled: true, streamNamespaces: [default]}")
	s.startReplicas(t)
	check(t, s.handshake(t, s.replicas[0], ca.PEM))
	await(t, "Secrets to be read in one namespace only", func() error {
		listed, other := s.offer(t, repaired), s.offer(t, admitted)
		return errors.Join(expect(listed.Has(stack.Warning, "secret-not-inherited"), "in the listed namespace: %s", listed),
			expect(!other.Denied && other.Has(stack.Warning, "pull-unverified"), "in another: %s", other))
	})
	await(t, "Gatekeeper's mutators to call raygate", func() error {
		s.offer(t, denied)
		const idle = `raygate_provider_requests_total{code="200",endpoint="pin"} 0`
		return expect(s.replicas[0].has("/metrics", idle) != nil || s.replicas[1].has("/metrics", idle) != nil, "no call yet")
	})

	s.helm(t, options)
	await(t, "the mutators' Provider to go", func() error {
		found := s.kubectl(t, "get", "providers,assign", "-o", "name")
		return expect(found == "provider.externaldata.gatekeeper.sh/raygate\n", "found %s", found)
	})
	check(t, s.Client.Delete(t.Context(), own))
}

// awaitNothingLeft leaves the replicas running, as pods do for a while: they must not bring anything back.
func (s *site) awaitNothingLeft(t *testing.T) {
	await(t, "every trace to go", func() error {
		var left []string
		for _, name := range lines(s.kubectl(t, "get", "-A", "-o", "name", "providers,constrainttemplates,assign,crds,mutatingwebhookconfigurations,"+
			"clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts,secrets,configmaps,services,deployments,poddisruptionbudgets,networkpolicies")) {
			if strings.Contains(name, "raygate") || strings.Contains(name, ".gatekeeper.sh/") || strings.HasSuffix(name, ".constraints.gatekeeper.sh") {
				left = append(left, name)
			}
		}
		return expect(left == nil, "left: %v", left)
	})
	verdict := s.offer(t, denied)
	check(t, expect(!verdict.Denied && len(verdict.Findings) == 0, "with raygate gone, a missing tag was %s", verdict))
	s.stopReplicas(t)
}

func (s *site) testUninstall(t *testing.T) {
	_, err := s.run(t.Context(), tools.Helm, "uninstall", "raygate", "-n", namespace)
	check(t, err)
	s.awaitNothingLeft(t)
}

func (s *site) testManifests(t *testing.T) {
	// The only edits are those that stand in for cluster DNS, and for a machine that is never slow.
	local := strings.NewReplacer(
		"https://raygate.raygate-system.svc:443", "https://localhost:"+s.service.providerPort,
		`dnsNames: [`, `dnsNames: ["localhost",`,
		"port: 9443", "port: "+s.service.webhookPort,
		"timeoutSeconds: 2\n", "timeoutSeconds: 25\n",
		"config.yaml: |\n", "config.yaml: |\n    deadline: 20s\n    network: {proxyResolves: true}\n")
	render := func(mode string) string {
		return file(t, local.Replace(s.kubectl(t, "kustomize", "../../deploy/manifests/"+mode)))
	}
	s.kubectl(t, "apply", "-f", render("warn"))
	s.startReplicas(t)
	await(t, "a warning", func() error {
		verdict := s.offer(t, denied)
		return expect(!verdict.Denied && verdict.Has(stack.Warning, "image-not-found"), "a missing tag was %s", verdict)
	})

	path, enforce := s.webhookPath(t), render("recommended/enforce")
	s.kubectl(t, "apply", "-f", render("enforce"))
	s.awaitLayout(t, splitNames)
	s.kubectl(t, "apply", "-f", enforce)
	s.awaitLayout(t, combinedNames)
	// A GitOps tool's view: nothing that raygate wrote counts as drift, so no sync undoes it.
	s.kubectl(t, "diff", "-f", enforce)
	s.kubectl(t, "apply", "--server-side", "--force-conflicts", "-f", enforce)
	check(t, expect(s.webhookPath(t) == path && len(s.secret(t, "raygate-tls")) == 4, "applying again dropped what raygate wrote"))

	s.kubectl(t, "delete", "--wait=false", "-f", enforce)
	s.awaitNothingLeft(t)
}
