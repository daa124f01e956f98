package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

const (
	namespace   = "raygate-system"
	chart       = "../../deploy/chart"
	recommended = "../../deploy/recommended.yaml"

	// Cases, by what a working installation does with them.
	denied   = "missing-tag"
	admitted = "account-secret-inherited"
	repaired = "pod-secret-hides-account"
)

// site is a cluster with Gatekeeper and KubeRay, on which raygate is yet to be installed.
type site struct {
	*stack.ControlPlane
	gatekeeper *stack.Gatekeeper
	registry   *registry.Server
	service    *service
	replicas   []*replica
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func await(t *testing.T, what string, done func() error) {
	t.Helper()
	check(t, process.Await(t.Context(), what, done))
}

func newSite(t *testing.T) *site {
	log.SetLogger(logr.Discard())
	ctx := t.Context()
	// Built once: doctor runs dozens of times.
	program, err := tools.Path(ctx, tools.Raygate)
	check(t, err)
	t.Setenv(tools.BinaryVariable, program)
	group, err := process.NewGroup()
	check(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(group.Tail("raygate-0"), group.Tail("raygate-1"))
		}
		check(t, group.Close())
	})
	s := &site{}
	s.registry, err = registry.Start(registry.New(nil), group.Dir)
	check(t, err)
	t.Cleanup(s.registry.Close)
	// A cluster address is then a loopback one, on which the test can stand in for kube-proxy.
	s.ControlPlane, err = stack.StartControlPlane(ctx, group, stack.ControlPlaneOptions{Flags: map[string]string{"service-cluster-ip-range": "127.77.0.0/24"}})
	check(t, err)
	check(t, s.InstallKubeRay(ctx))
	s.gatekeeper, err = s.StartGatekeeper(ctx)
	check(t, err)

	collector, err := tools.Path(ctx, tools.ControllerManager)
	check(t, err)
	_, err = group.Start("garbage-collector", collector, []string{
		"--kubeconfig", s.Kubeconfig, "--controllers", "garbage-collector-controller", "--leader-elect=false", "--secure-port", "0",
	}, nil)
	check(t, err)

	for _, name := range []string{denied, admitted, repaired} {
		c, err := cases.Named(name)
		check(t, err)
		state, _, err := c.Objects()
		check(t, errors.Join(err, s.Apply(ctx, state...)))
	}
	s.kubectl(t, "create", "namespace", namespace)
	s.kubectl(t, "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted", "pod-security.kubernetes.io/warn=restricted")
	s.service = newService(t)
	return s
}

func (s *site) run(ctx context.Context, tool tools.Tool, args ...string) (string, error) {
	cmd, err := s.Command(ctx, tool, args...)
	if err != nil {
		return "", err
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || strings.Contains(stderr.String(), "PodSecurity") {
		return string(out), errors.Join(fmt.Errorf("%s %s: %s", tool, strings.Join(args, " "), stderr.String()), err)
	}
	return string(out), nil
}

func (s *site) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	out, err := s.run(t.Context(), tools.Kubectl, args...)
	check(t, err)
	return out
}

// helm installs or upgrades the chart with these values, beside those that the site needs.
func (s *site) helm(t *testing.T, values string) {
	t.Helper()
	own := fmt.Sprintf(`
image: {repository: registry.test/raygate}
provider: {url: "https://localhost:%s", timeoutSeconds: 25}
service: {webhookPort: %s}
webhook: {timeoutSeconds: 30}
config: {deadline: 20s, network: {proxyResolves: true}}
`, s.service.providerPort, s.service.webhookPort)
	_, err := s.run(t.Context(), tools.Helm, "upgrade", "--install", "raygate", chart, "-n", namespace, "-f", file(t, own), "-f", file(t, values))
	check(t, err)
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file.yaml")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func workloadOf(t *testing.T, name string) *unstructured.Unstructured {
	t.Helper()
	c, err := cases.Named(name)
	check(t, err)
	_, workload, err := c.Objects()
	check(t, err)
	return workload
}

func (s *site) offer(t *testing.T, name string) stack.Verdict {
	t.Helper()
	verdict, err := s.Create(t.Context(), workloadOf(t, name), client.DryRunAll)
	check(t, err)
	return verdict
}

func (s *site) enforcing(t *testing.T) error {
	bad, good := s.offer(t, denied), s.offer(t, admitted)
	return errors.Join(
		expect(bad.Has(stack.Error, "image-not-found") && len(bad.Findings) == 1, "a missing tag was %s", bad),
		expect(!good.Denied && len(good.Findings) == 0, "a good cluster was %s", good))
}

func (s *site) repairing(t *testing.T) error {
	verdict := s.offer(t, repaired)
	return expect(!verdict.Denied && len(verdict.Notes) > 0, "a repairable cluster was %s", verdict)
}
