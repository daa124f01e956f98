package stack

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/pki"
	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/tools"
)

// raygate's names in the cluster.
const (
	ProviderNamespace = "raygate-system"
	ProviderName      = "raygate"
	RepairWebhook     = "raygate"
)

// LookupCalls is the metric that counts Gatekeeper's answered calls.
const LookupCalls = `raygate_provider_requests_total{code="200",endpoint="lookup"}`

// Fenced is the metric that says whether pods are rehearsed.
const Fenced = "raygate_rehearsal_fenced"

// RehearsalManifests holds the fence and the rights behind it.
const RehearsalManifests = "deploy/manifests/recommended/enforce/rehearsal.yaml"

// ProviderOptions configure `raygate serve`.
type ProviderOptions struct {
	// Config is YAML whose top-level keys replace the stack's: the deadline of its Timeouts, and names left to the proxy to resolve.
	Config string
	// Env is added to the environment. It should hold a registry.Server's, or the provider reaches the real network.
	Env []string
	// Detour, if set, is given the API server's URL and returns the one that the provider is to use.
	Detour func(apiServer string) string
	// Repair registers the repair webhook.
	Repair bool
	// Events makes it put the causes of stuck workloads on them.
	Events bool
	// Rehearsal makes it dry-run pods, behind the fence that ships.
	Rehearsal bool
	// Shedding leaves that on, as it ships. Otherwise a busy machine could change a verdict.
	Shedding bool
}

// Provider is the real `raygate serve`, under its own account and behind mutual TLS.
type Provider struct {
	*process.Process
	// URL is the provider listener's, without a path, and OpsURL serves /metrics.
	URL, OpsURL string
	// CA signed its certificate.
	CA *pki.CA
	// ConfigFile suits the other commands too.
	ConfigFile string

	gatekeeper *Gatekeeper
	cluster    *Cluster
	trust      []byte
	repairURL  string
	repair     bool
	program    string
	flags, env []string
}

// StartProvider starts raygate and registers it with Gatekeeper.
func (g *Gatekeeper) StartProvider(ctx context.Context, options ProviderOptions) (*Provider, error) {
	c := g.cluster
	if err := c.installIdentity(ctx); err != nil {
		return nil, err
	}
	server := c.Config.Host
	if options.Detour != nil {
		server = options.Detour(server)
	}
	kubeconfig, err := c.accountKubeconfig(ctx, server, ProviderNamespace, ProviderName)
	if err != nil {
		return nil, err
	}
	var addresses [3]string
	for i := range addresses {
		if addresses[i], err = process.FreeAddress(); err != nil {
			return nil, err
		}
	}
	token, tokenFile := rand.Text()+rand.Text(), c.Group.Path("webhook-token")
	p := &Provider{
		URL: "https://" + addresses[0], OpsURL: "http://" + addresses[2], ConfigFile: c.Group.Path("raygate.yaml"),
		gatekeeper: g, cluster: c, repairURL: "https://" + addresses[1] + "/v1/repair/" + token, repair: options.Repair,
		env: append([]string{"POD_NAMESPACE=" + ProviderNamespace}, options.Env...),
	}
	if p.program, err = tools.Path(ctx, tools.Raygate); err != nil {
		return nil, err
	}
	p.flags = []string{
		"serve", "--listen", addresses[0], "--webhook-listen", addresses[1], "--ops-listen", addresses[2],
		"--cert-dir", p.certDir(), "--client-ca", g.CAFile, "--webhook-token-file", tokenFile,
		"--config", p.ConfigFile, "--kubeconfig", kubeconfig, "--gatekeeper-namespace", GatekeeperNamespace,
	}
	p.SetEvents(options.Events)
	p.setFlag("--shedding=false", !options.Shedding)
	if err := errors.Join(p.SetRehearsal(ctx, options.Rehearsal), os.WriteFile(tokenFile, []byte(token), 0o600), p.Configure(options.Config), p.RotateCA(ctx)); err != nil {
		return nil, err
	}
	return p, p.Restart(ctx)
}

// installIdentity applies the account and the rights that ship, and nothing else of the installation.
func (c *Cluster) installIdentity(ctx context.Context) error {
	shipped, err := Read("deploy/manifests/enforce/*.yaml")
	recommended, moreErr := Read("deploy/manifests/recommended/enforce/progress.yaml")
	if err := errors.Join(err, moreErr); err != nil {
		return err
	}
	return c.Apply(ctx, slices.DeleteFunc(append(shipped, recommended...), func(object *unstructured.Unstructured) bool {
		return object.GroupVersionKind().Group != rbacv1.GroupName && object.GetKind() != "Namespace" && object.GetKind() != "ServiceAccount"
	})...)
}

// Configure rewrites the configuration, as ProviderOptions.Config describes it, for the next Restart.
func (p *Provider) Configure(text string) error {
	var given map[string]any
	if err := yaml.Unmarshal([]byte(text), &given); err != nil {
		return fmt.Errorf("the provider's configuration: %w", err)
	}
	config := map[string]any{"version": 1, "deadline": p.cluster.Timeouts.Deadline.String(), "network": map[string]bool{"proxyResolves": true}}
	maps.Copy(config, given)
	file, err := yaml.Marshal(config)
	if err != nil {
		return err
	}
	return os.WriteFile(p.ConfigFile, file, 0o644)
}

// SetEvents sets ProviderOptions.Events for the next Restart.
func (p *Provider) SetEvents(on bool) { p.setFlag("--events", on) }

// SetRehearsal sets ProviderOptions.Rehearsal for the next Restart. The fence and the rights stay once they are there.
func (p *Provider) SetRehearsal(ctx context.Context, on bool) error {
	if p.setFlag("--rehearse", on); !on {
		return nil
	}
	shipped, err := Read(RehearsalManifests)
	if err != nil {
		return err
	}
	return p.cluster.Apply(ctx, shipped...)
}

func (p *Provider) setFlag(name string, on bool) {
	p.flags = slices.DeleteFunc(p.flags, func(flag string) bool { return flag == name })
	if on {
		p.flags = append(p.flags, name)
	}
}

// Restart kills the provider if it runs, starts it on the same ports, and returns when it is ready.
func (p *Provider) Restart(ctx context.Context) error {
	if p.Process != nil {
		p.Kill()
	}
	started, err := p.cluster.Group.Start("raygate", p.program, p.flags, p.env)
	if err != nil {
		return err
	}
	p.Process = started
	return p.Await(ctx, "raygate", func() error { return p.isReady(ctx, p.OpsURL) })
}

func (p *Provider) isReady(ctx context.Context, opsURL string) error {
	if _, err := get(ctx, http.DefaultClient, opsURL+"/readyz"); err != nil || !slices.Contains(p.flags, "--rehearse") {
		return err
	}
	if text, _ := get(ctx, http.DefaultClient, opsURL+"/metrics"); !strings.Contains(text, Fenced+" 1\n") {
		return errors.New("it has not seen the fence hold")
	}
	return nil
}

// DivertToReplica starts a second raygate and sends Gatekeeper's calls there, while the webhook stays with the first. stop undoes that.
func (p *Provider) DivertToReplica(ctx context.Context) (stop func() error, err error) {
	address, err := process.FreeAddress()
	ops, opsErr := process.FreeAddress()
	if err := errors.Join(err, opsErr); err != nil {
		return nil, err
	}
	flags := slices.Concat(p.flags, []string{"--listen", address, "--webhook-listen", "", "--ops-listen", ops})
	replica, err := p.cluster.Group.Start("raygate-replica", p.program, flags, p.env)
	if err != nil {
		return nil, err
	}
	stop = func() error {
		defer replica.Kill()
		return p.Register(ctx, p.URL)
	}
	err = replica.Await(ctx, "the replica", func() error { return p.isReady(ctx, "http://"+ops) })
	return stop, errors.Join(err, p.Register(ctx, "https://"+address))
}

func (p *Provider) certDir() string { return p.cluster.Group.Path("raygate-certs") }

// RotateCA gives the provider a certificate from a new CA, after telling its callers to trust both that and the last.
func (p *Provider) RotateCA(ctx context.Context) error {
	ca, err := pki.NewCA("raygate-ca")
	if err != nil {
		return err
	}
	p.CA, p.trust = ca, bundle(ca, p.CA)
	pair, err := ca.Issue("127.0.0.1")
	if err != nil {
		return err
	}
	return errors.Join(p.Register(ctx, p.URL), p.SetRepair(ctx, p.repair), pair.Write(p.certDir()))
}

// Register points Gatekeeper's Providers at a base URL: the provider's own, or one whose certificate its CA signed.
func (p *Provider) Register(ctx context.Context, url string) error {
	for name, path := range map[string]string{ProviderName: "/v1/lookup", ProviderName + "-pin": "/v1/pin"} {
		object := providerObject(name, url+path, p.trust, int64(p.cluster.Timeouts.Provider))
		if err := p.cluster.Apply(ctx, object); err != nil {
			return err
		}
		if err := p.gatekeeper.awaitLoaded(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// SetRepair registers or removes the repair webhook. The API server follows within moments.
func (p *Provider) SetRepair(ctx context.Context, on bool) error {
	p.repair = on
	shipped, err := shippedWebhook()
	if err != nil {
		return err
	}
	webhook := mutatingWebhook(shipped.Name, p.repairURL, p.trust, p.cluster.Timeouts.Repair)
	webhook.ReinvocationPolicy, webhook.MatchConditions = shipped.ReinvocationPolicy, shipped.MatchConditions
	object := &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: RepairWebhook}, Webhooks: []admissionv1.MutatingWebhook{webhook},
	}
	if !on {
		return client.IgnoreNotFound(p.cluster.Client.Delete(ctx, object))
	}
	return p.cluster.put(ctx, object)
}

// Transport calls the provider with a certificate like Gatekeeper's.
func (p *Provider) Transport() (*http.Transport, error) {
	pair, err := p.gatekeeper.CA.Issue(GatekeeperService)
	if err != nil {
		return nil, err
	}
	cert, err := pair.TLS()
	config := &tls.Config{RootCAs: p.CA.Pool(), Certificates: []tls.Certificate{cert}, MinVersion: tls.VersionTLS13}
	return &http.Transport{TLSClientConfig: config}, err
}

// Metrics returns the provider's metrics as text.
func (p *Provider) Metrics(ctx context.Context) (string, error) {
	return get(ctx, http.DefaultClient, p.OpsURL+"/metrics")
}

// Metric returns one series, written as in the metrics' text: `name{a="b"}`.
func (p *Provider) Metric(ctx context.Context, series string) (float64, error) {
	text, err := p.Metrics(ctx)
	if err != nil {
		return 0, err
	}
	for line := range strings.SplitSeq(text, "\n") {
		if value, ok := strings.CutPrefix(line, series+" "); ok {
			return strconv.ParseFloat(value, 64)
		}
	}
	return 0, fmt.Errorf("the provider has no metric %s", series)
}

func providerObject(name, url string, ca []byte, timeout int64) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "externaldata.gatekeeper.sh/v1beta1", "kind": "Provider",
		"metadata": map[string]any{"name": name},
		"spec":     map[string]any{"url": url, "timeout": timeout, "caBundle": base64.StdEncoding.EncodeToString(ca)},
	}}
}
