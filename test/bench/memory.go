package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/raygate/raygate/test/tools"
)

const (
	mebibyte = 1 << 20

	deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-%[1]d, namespace: shop, labels: {app: web}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: "public.test/open/tools:%[1]d", ports: [{containerPort: 80}]}
`
	configMap = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings-%d, namespace: shop}\ndata: {level: debug, region: north, owner: shop, motto: %[1]0128d}\n"
	record    = `{"id": %d, "tags": ["a", "b"], "score": 0.5},` + "\n"
	aliases   = `---
apiVersion: v1
kind: ConfigMap
metadata: {name: aliases-%d}
a: &a [x, x, x, x, x, x, x, x, x, x]
b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
e: [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
`
	oneCluster = "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: a}, spec: {headGroupSpec: {template: {spec: {containers: [{name: ray, image: ray}]}}}}}"
)

// memory measures `raygate check` on a folder that has one RayCluster, and much that is not Ray's.
func (b *bench) memory(ctx context.Context) error {
	program, err := tools.Path(ctx, tools.Raygate)
	if err != nil {
		return err
	}
	for _, input := range []struct {
		name, file, before, each, after string
		bytes                           int
		most                            float64
	}{
		{"13 MiB of Deployments", "web.yaml", "", deployment, "", 13 * mebibyte, 512},
		{"  127 MiB", "web.yaml", "", deployment, "", 127 * mebibyte, 2048},
		{"a JSON data file of 14 MiB", "data.json", `{"rows": [`, record, "{}]}", 14 * mebibyte, 512},
		{"  127 MiB", "data.json", `{"rows": [`, record, "{}]}", 127 * mebibyte, 2048},
		{"15 KiB of aliases in 50 documents", "aliases.yaml", "", aliases, "", 15 << 10, 512},
		{"  150 KiB in 500", "aliases.yaml", "", aliases, "", 150 << 10, 512},
		{"127 MiB of ConfigMaps, which checks may read", "settings.yaml", "", configMap, "", 127 * mebibyte, 2048},
	} {
		var text strings.Builder
		for i := 0; text.Len() < input.bytes; i++ {
			fmt.Fprintf(&text, input.each, i)
		}
		peak, err := peakOfCheck(ctx, program, map[string]string{input.file: input.before + text.String() + input.after, "ray.yaml": oneCluster})
		if err != nil {
			return fmt.Errorf("%s: %w", input.name, err)
		}
		b.table.add(row{strings.TrimPrefix("check's memory, "+input.name, "check's memory,  "), "highest resident size", peak, " MiB", atMost(input.most)})
	}
	return nil
}

// peakOfCheck is in MiB.
func peakOfCheck(ctx context.Context, program string, files map[string]string) (float64, error) {
	folder, err := os.MkdirTemp("", "raygate-bench-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			return 0, err
		}
	}
	// Linux counts the memory of the process that forks towards its child's peak. A shell in between is small.
	cmd := exec.CommandContext(ctx, "sh", "-c", `"$0" check --no-registry --require-objects "$1" >&2 & while grep VmHWM /proc/$!/status; do sleep 0.02; done 2>&-; wait $!`, program, folder)
	output, err := cmd.Output()
	if err != nil {
		return 0, err
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	var kibibytes float64
	_, err = fmt.Sscanf(lines[len(lines)-1], "VmHWM: %f", &kibibytes)
	return kibibytes / 1024, err
}
