package stack

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/raygate/raygate/test/tools"
)

// raygate's names in the cluster. ProviderName is also that of its Helm release, Deployment, Service and account.
const (
	ProviderNamespace = "raygate-system"
	ProviderName      = "raygate"
	RepairWebhook     = "raygate"
)

// Mode is the chart's value `mode`, which says what the constraints do about a finding.
type Mode string

// The modes that ship.
const (
	Enforce   Mode = "enforce"
	Warn      Mode = "warn"
	AuditOnly Mode = "audit-only"
)

// Values sets the mode.
func (m Mode) Values() string { return "mode: " + string(m) }

// Constraints is the file of the mode's constraints, from the top of the checkout.
func (m Mode) Constraints() string { return "constraints/raygate/" + string(m) + ".yaml" }

// Values that turn a part of raygate off.
const (
	NoWebhook     = "webhook: {enabled: false}"
	NoEvents      = "events: {enabled: false}"
	NoRehearsal   = "rehearsal: {enabled: false}"
	NoConstraints = "constraints: {create: false}"
)

// OneReplica is the value for a test that counts what raygate asks or caches, since each replica has its own cache.
const OneReplica = "replicas: 1"

// CreateProviderNamespace makes raygate's namespace, under the strictest level of Pod Security.
func (c *Cluster) CreateProviderNamespace(ctx context.Context) error {
	return c.ApplyYAML(ctx, `
apiVersion: v1
kind: Namespace
metadata:
  name: `+ProviderNamespace+`
  labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/warn: restricted}`)
}

// Helm runs any of Helm's commands in raygate's namespace, and returns its standard output.
func (c *Cluster) Helm(ctx context.Context, args ...string) (string, error) {
	return c.Run(ctx, tools.Helm, slices.Concat(args, []string{"--namespace", ProviderNamespace})...)
}

// HelmWithValues is Helm for install and upgrade. It passes the values for the Timeouts, then SiteValues,
// and then these, each a YAML document. The last to set a value wins.
func (c *Cluster) HelmWithValues(ctx context.Context, values []string, args ...string) (string, error) {
	var flags []string
	for _, text := range slices.Concat([]string{c.Timeouts.values(), c.SiteValues}, values) {
		file, err := c.writeFile(text)
		if err != nil {
			return "", err
		}
		flags = append(flags, "--values", file)
	}
	return c.Helm(ctx, slices.Concat(args, flags)...)
}

// InstallChart installs or upgrades this checkout's chart. It starts no replica, and waits for nothing.
func (c *Cluster) InstallChart(ctx context.Context, values ...string) error {
	root, err := tools.Root()
	if err != nil {
		return err
	}
	_, err = c.HelmWithValues(ctx, values, "upgrade", "--install", ProviderName, filepath.Join(root, "deploy", "chart"))
	return err
}
