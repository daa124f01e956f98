package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/pki"
	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/tools"
)

// Gatekeeper's names, as its chart has them.
const (
	GatekeeperNamespace = "gatekeeper-system"
	GatekeeperService   = "gatekeeper-webhook-service." + GatekeeperNamespace + ".svc"
	GatekeeperSecret    = "gatekeeper-webhook-server-cert"
	ValidatingWebhook   = "gatekeeper-validating-webhook-configuration"
	MutatingWebhook     = "gatekeeper-mutating-webhook-configuration"
)

// AuditProcess names the log of StartAudit's process.
const AuditProcess = "gatekeeper-audit"

const webhookPod = "gatekeeper"

const unscheduledPod = `apiVersion: v1
kind: Pod
metadata: {namespace: %s, name: %s}
spec:
  schedulingGates: [{name: raygate.io/runs-outside}]
  containers: [{name: manager, image: none.test/none, imagePullPolicy: Never}]`

// Gatekeeper is the real program, serving its webhooks on loopback. Audit is a second process, as in a cluster.
type Gatekeeper struct {
	*process.Process
	// CA signed the certificate that Gatekeeper serves with and shows to providers. GatekeeperSecret holds it.
	CA *pki.CA

	cluster *Cluster
	address string
	env     []string
	// narrowed is set while the validating webhook gets only the kinds that raygate judges.
	narrowed bool
}

// StartGatekeeper installs and starts Gatekeeper, and returns once the API server calls it. Env is added to its environment.
func (c *Cluster) StartGatekeeper(ctx context.Context, env ...string) (*Gatekeeper, error) {
	dir, err := tools.ModuleDir(ctx, tools.GatekeeperModule)
	if err != nil {
		return nil, err
	}
	if err := c.InstallCRDs(filepath.Join(dir, "charts", "gatekeeper", "crds")); err != nil {
		return nil, err
	}
	if err := c.CreateNamespace(ctx, GatekeeperNamespace); err != nil {
		return nil, err
	}
	g := &Gatekeeper{cluster: c, env: env}
	g.address, err = process.FreeAddress()
	if err != nil {
		return nil, err
	}
	if err := g.RotateCA(ctx); err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(g.address)
	g.Process, err = g.run(ctx, webhookPod, "--host", host, "--port", port, "--operation", "webhook", "--operation", "mutation-webhook",
		"--operation", "status", "--operation", "mutation-status", "--operation", "generate")
	if err != nil {
		return nil, err
	}
	return g, g.Await(ctx, "the API server to call Gatekeeper", func() error { return g.probe(ctx) })
}

// StartAudit starts Gatekeeper's audit of the kinds that constraints name, with events on the objects. Kill ends it.
func (g *Gatekeeper) StartAudit(ctx context.Context, interval time.Duration, flags ...string) (*process.Process, error) {
	cache := g.cluster.Group.Path("audit-cache")
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return nil, err
	}
	return g.run(ctx, AuditProcess, append([]string{
		"--operation", "audit", "--audit-interval", strconv.Itoa(int(interval.Seconds())), "--api-cache-dir", cache,
		"--audit-match-kind-only", "--emit-audit-events", "--audit-events-involved-namespace",
	}, flags...)...)
}

func (g *Gatekeeper) run(ctx context.Context, name string, flags ...string) (*process.Process, error) {
	program, err := tools.Path(ctx, tools.Gatekeeper)
	if err != nil {
		return nil, err
	}
	health, err := process.FreeAddress()
	if err != nil {
		return nil, err
	}
	// Gatekeeper reports status under its Pod's name. --debug-use-fake-pod would give both processes the same one.
	if err := g.cluster.ApplyYAML(ctx, fmt.Sprintf(unscheduledPod, GatekeeperNamespace, name)); err != nil {
		return nil, err
	}
	flags = append(flags, "--disable-cert-rotation", "--cert-dir", g.certDir(), "--health-addr", health, "--shutdown-delay", "0",
		// Metrics cannot be turned off, and Prometheus's port would listen on every interface. This backend
		// opens no port, and its first push, which would go to Gatekeeper itself, is a year away.
		"--metrics-backend", "opentelemetry", "--otlp-endpoint", health, "--otlp-metric-interval", "8760h")
	env := append([]string{"KUBECONFIG=" + g.cluster.Kubeconfig, "POD_NAMESPACE=" + GatekeeperNamespace, "POD_NAME=" + name}, g.env...)
	p, err := g.cluster.Group.Start(name, program, flags, env)
	if err != nil {
		return nil, err
	}
	return p, p.Await(ctx, name, func() error { _, err := get(ctx, "http://"+health+"/readyz"); return err })
}

// Freeze stops the process, and has the API server give up on it after a few seconds. resume undoes both.
func (g *Gatekeeper) Freeze(ctx context.Context) (resume func() error, err error) {
	patient := g.cluster.Timeouts
	g.cluster.Timeouts.Gatekeeper, g.cluster.Timeouts.GatekeeperMutation = 5, 1
	err = g.register(ctx, g.CA.PEM)
	g.cluster.Timeouts = patient
	return func() error {
		return errors.Join(syscall.Kill(g.PID(), syscall.SIGCONT), g.register(ctx, g.CA.PEM))
	}, errors.Join(err, syscall.Kill(g.PID(), syscall.SIGSTOP))
}

func (g *Gatekeeper) certDir() string { return g.cluster.Group.Path("gatekeeper-certs") }

// RotateCA replaces Gatekeeper's CA and certificate everywhere, as its own rotator would. The API server goes on trusting the last CA.
func (g *Gatekeeper) RotateCA(ctx context.Context) error {
	return g.replaceCA(ctx, metav1.ObjectMeta{Namespace: GatekeeperNamespace, Name: GatekeeperSecret}, (*pki.CA).Issue)
}

// RedHatNamespace is where Red Hat's operator installs Gatekeeper.
const RedHatNamespace = "openshift-gatekeeper-system"

// PoseAsRedHats gives Gatekeeper what Red Hat's has: a certificate for servers only, in its own Secret and namespace,
// and a webhook that names its Service there. That webhook has no rules, since no Service leads to this process.
func (g *Gatekeeper) PoseAsRedHats(ctx context.Context) error {
	if err := g.cluster.CreateNamespace(ctx, RedHatNamespace); err != nil {
		return err
	}
	if err := g.replaceCA(ctx, metav1.ObjectMeta{Namespace: RedHatNamespace, Name: GatekeeperSecret + "-ocp"}, (*pki.CA).IssueServing); err != nil {
		return err
	}
	var configuration admissionv1.ValidatingWebhookConfiguration
	if err := g.cluster.Client.Get(ctx, client.ObjectKey{Name: ValidatingWebhook}, &configuration); err != nil {
		return err
	}
	named := configuration.Webhooks[0]
	named.Name, named.Rules, named.ClientConfig.URL = "check-ignore-label.gatekeeper.sh", nil, nil
	named.ClientConfig.Service = &admissionv1.ServiceReference{Namespace: RedHatNamespace, Name: "gatekeeper-webhook-service"}
	configuration.Webhooks = append(configuration.Webhooks, named)
	return g.cluster.Client.Update(ctx, &configuration)
}

func (g *Gatekeeper) replaceCA(ctx context.Context, secretName metav1.ObjectMeta, issue func(*pki.CA, string, ...string) (pki.Pair, error)) error {
	previous := g.CA
	var err error
	g.CA, err = pki.NewCA("gatekeeper-ca")
	if err != nil {
		return err
	}
	pair, err := issue(g.CA, "gatekeeper-webhook-service."+secretName.Namespace+".svc", "127.0.0.1")
	if err != nil {
		return err
	}
	secret := &corev1.Secret{
		ObjectMeta: secretName,
		Data:       map[string][]byte{"ca.crt": g.CA.PEM, "tls.crt": pair.Cert, "tls.key": pair.Key},
	}
	return errors.Join(g.cluster.put(ctx, secret), g.register(ctx, bundle(g.CA, previous)), pair.Write(g.certDir()))
}
