package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/tools"
)

// siteValues stand in for cluster DNS, and leave the registries' names for the test registry's proxy to resolve.
const siteValues = `
image: {repository: registry.test/raygate}
provider: {url: %q}
service: {webhookPort: %s}
config: {network: {proxyResolves: true}}`

// ProviderOptions are the zero value for the chart's defaults.
type ProviderOptions struct {
	// Values are the chart's, each a YAML document. Every Install passes them.
	Values []string
	// Detour, if set, is given the API server's URL and returns the one that the replicas are to use.
	Detour func(apiServer string) string
	// Shedding leaves that on, as it ships. Otherwise a busy machine could change a verdict.
	Shedding bool
}

// Provider is raygate in a cluster that has no node: it runs the pods of the stored Deployment as processes.
type Provider struct {
	Replicas []*Replica
	// ConfigFile is what the replicas last mounted. It suits the other commands too.
	ConfigFile string

	options    ProviderOptions
	gatekeeper *Gatekeeper
	cluster    *Cluster
	service    *service
	// apiServer is the URL at which the replicas find it.
	apiServer string
	// The replicas were last started from these.
	running             corev1.PodTemplateSpec
	program, kubeconfig string
	// logs names every replica that has run.
	logs []string
}

func newProvider(ctx context.Context, gatekeeper *Gatekeeper, options ProviderOptions) (*Provider, error) {
	c := gatekeeper.cluster
	service, err := newService()
	if err != nil {
		return nil, err
	}
	p := &Provider{ConfigFile: c.Group.Path("raygate.yaml"), options: options, gatekeeper: gatekeeper, cluster: c, service: service, apiServer: c.Config.Host}
	if options.Detour != nil {
		p.apiServer = options.Detour(c.Config.Host)
	}
	c.SiteValues = fmt.Sprintf(siteValues, service.providerURL(), service.webhookPort)
	return p, c.CreateProviderNamespace(ctx)
}

// Install installs or upgrades the chart with the options' values and then these, and returns when all of it is in force.
// As in a cluster, the replicas are replaced only if the Deployment changed.
func (p *Provider) Install(ctx context.Context, values ...string) error {
	if err := p.cluster.InstallChart(ctx, slices.Concat(p.options.Values, values)...); err != nil {
		return err
	}
	var deployment appsv1.Deployment
	if err := p.cluster.Client.Get(ctx, ownKey(ProviderName), &deployment); err != nil {
		return err
	}
	if !p.runs(deployment.Spec) {
		if err := p.Restart(ctx); err != nil {
			return err
		}
	}
	return p.Replicas[0].Await(ctx, "the release to take effect", func() error { return p.gatekeeper.Installed(ctx) })
}

func (p *Provider) runs(spec appsv1.DeploymentSpec) bool {
	hasEnded := func(r *Replica) bool { return r.Ended() != nil }
	return len(p.Replicas) == int(*spec.Replicas) && !slices.ContainsFunc(p.Replicas, hasEnded) && equality.Semantic.DeepEqual(p.running, spec.Template)
}

// Restart replaces the replicas with ones of this checkout's program, and returns when they are ready.
func (p *Provider) Restart(ctx context.Context) error {
	program, err := tools.Path(ctx, tools.Raygate)
	if err != nil {
		return err
	}
	if err := p.StartReplicas(ctx, program); err != nil {
		return err
	}
	return p.AwaitReplicas(ctx)
}

// StartReplicas kills any replicas that run, and starts those of the stored Deployment, all at once, from a program.
// It does not wait for them.
func (p *Provider) StartReplicas(ctx context.Context, program string) error {
	p.Kill()
	clusterIP, err := p.addReplicas(ctx, program, "raygate-")
	if err != nil {
		return err
	}
	return p.service.route(clusterIP, p.Replicas)
}

// Roll replaces the replicas as a rollout does: new ones get calls once they say that they are ready, and then the old ones stop.
func (p *Provider) Roll(ctx context.Context, program string) error {
	old := p.Replicas
	p.Replicas = nil
	if _, err := p.addReplicas(ctx, program, fmt.Sprintf("raygate-rolled-%d-", len(p.logs))); err != nil {
		return err
	}
	for _, replica := range p.Replicas {
		if err := replica.Await(ctx, "a new replica", func() error { return replica.isReady(ctx) }); err != nil {
			return err
		}
	}
	p.service.setBackends(p.Replicas)
	var errs []error
	for _, replica := range old {
		errs = append(errs, replica.Stop())
	}
	return errors.Join(errs...)
}

// addReplicas starts those of the stored Deployment, and returns the Service's address.
func (p *Provider) addReplicas(ctx context.Context, program, prefix string) (clusterIP string, err error) {
	var (
		c          = p.cluster
		deployment appsv1.Deployment
		service    corev1.Service
		config     corev1.ConfigMap
	)
	err = errors.Join(c.Client.Get(ctx, ownKey(ProviderName), &deployment), c.Client.Get(ctx, ownKey(ProviderName), &service),
		c.Client.Get(ctx, ownKey("raygate-config"), &config))
	if err != nil {
		return "", err
	}
	p.running, p.program = deployment.Spec.Template, program
	p.kubeconfig, err = c.accountKubeconfig(ctx, p.apiServer, ProviderNamespace, p.running.Spec.ServiceAccountName)
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(p.ConfigFile, []byte(config.Data["config.yaml"]), 0o644); err != nil {
		return "", err
	}
	for i := range *deployment.Spec.Replicas {
		replica, err := p.startReplica(fmt.Sprint(prefix, i))
		if err != nil {
			return "", err
		}
		p.Replicas = append(p.Replicas, replica)
	}
	return service.Spec.ClusterIP, nil
}

// AwaitReplicas returns when every replica is ready, and says so in the Deployment's status.
func (p *Provider) AwaitReplicas(ctx context.Context) error {
	for _, replica := range p.Replicas {
		if err := replica.awaitReady(ctx); err != nil {
			return err
		}
	}
	return p.cluster.SetReadyReplicas(ctx, ProviderNamespace, ProviderName, len(p.Replicas))
}

// SetReadyReplicas writes a Deployment's status, as its controller would.
func (c *Cluster) SetReadyReplicas(ctx context.Context, namespace, name string, ready int) error {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	status := fmt.Appendf(nil, `{"status": {"replicas": %d, "readyReplicas": %[1]d}}`, ready)
	return c.Client.Status().Patch(ctx, deployment, client.RawPatch(types.MergePatchType, status))
}

// Stop asks the replicas to end, and returns how they did.
func (p *Provider) Stop() (err error) {
	for _, replica := range p.Replicas {
		err = errors.Join(err, replica.Stop())
	}
	p.Replicas = nil
	return err
}

// Kill ends the replicas at once.
func (p *Provider) Kill() {
	for _, replica := range p.Replicas {
		replica.Kill()
	}
	p.Replicas = nil
}

// DivertToReplica starts one more replica and sends Gatekeeper's calls there, while the webhook's stay with the others. stop undoes that.
func (p *Provider) DivertToReplica(ctx context.Context) (stop func(), err error) {
	replica, err := p.startReplica("raygate-extra")
	if err != nil {
		return nil, err
	}
	if err := replica.awaitReady(ctx); err != nil {
		replica.Kill()
		return nil, err
	}
	undo := p.Divert(replica.Address)
	return func() {
		undo()
		replica.Kill()
	}, nil
}

// Log returns all that any replica has printed, stopped ones included.
func (p *Provider) Log() string {
	var log strings.Builder
	for _, name := range p.logs {
		log.WriteString(p.cluster.Group.Log(name))
	}
	return log.String()
}

// Tail returns the end of each replica's log, for a failed test.
func (p *Provider) Tail() string {
	var tails []string
	for _, name := range p.logs {
		tails = append(tails, p.cluster.Group.Tail(name))
	}
	return strings.Join(tails, "\n")
}

// Metrics returns every replica's metrics as text.
func (p *Provider) Metrics(ctx context.Context) (all string, err error) {
	for _, replica := range p.Replicas {
		text, err := replica.Metrics(ctx)
		if err != nil {
			return "", err
		}
		all += text
	}
	return all, nil
}

// Metric returns the sum of a series over the replicas, each of which must have it.
func (p *Provider) Metric(ctx context.Context, series string) (sum float64, err error) {
	if len(p.Replicas) == 0 {
		return 0, errors.New("no replica runs")
	}
	for _, replica := range p.Replicas {
		value, err := replica.Metric(ctx, series)
		if err != nil {
			return 0, err
		}
		sum += value
	}
	return sum, nil
}
