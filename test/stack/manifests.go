package stack

import (
	"context"
	"fmt"
	"strings"

	"github.com/raygate/raygate/test/tools"
)

// PlainManifests renders a folder of them, such as deploy/manifests/recommended/enforce, and returns a file for kubectl.
// Its only edits are those that the site's values and the Timeouts make to the chart.
func (p *Provider) PlainManifests(ctx context.Context, folder string) (string, error) {
	text, err := p.cluster.Run(ctx, tools.Kubectl, "kustomize", folder)
	if err != nil {
		return "", err
	}
	timeouts, shipped := p.cluster.Timeouts, Shipped()
	timeout := func(seconds int32) string { return fmt.Sprintf("timeoutSeconds: %d\n", seconds) }
	return p.cluster.writeFile(strings.NewReplacer(
		"https://raygate.raygate-system.svc:443", p.service.providerURL(),
		`dnsNames: [`, `dnsNames: ["localhost",`,
		"port: 9443", "port: "+p.service.webhookPort,
		timeout(shipped.Provider), timeout(timeouts.Provider),
		timeout(shipped.Repair), timeout(timeouts.Repair),
		"config.yaml: |\n", fmt.Sprintf("config.yaml: |\n    deadline: %s\n    network: {proxyResolves: true}\n", timeouts.Deadline),
	).Replace(text))
}
