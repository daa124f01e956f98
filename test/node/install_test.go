//go:build node

package node

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/layout"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// The time-outs are for a loaded machine; the CAs are the test registry's.
const chartValues = `
image: {repository: preloaded.test/raygate, tag: test, pullPolicy: Never}
provider: {timeoutSeconds: 25}
webhook: {timeoutSeconds: 30}
config:
  deadline: 20s
  registries: [{host: public.test, ca: %[1]q}, {host: private.test, ca: %[1]q}, {host: hub.test, ca: %[1]q}]
`

func TestTheChartRunsTheImage(t *testing.T) {
	Run(t, Options{Services: true, Tools: []tools.Tool{tools.Helm, tools.Gatekeeper}}, func(t *testing.T, c *Cluster) {
		installChart(t, c)

		offer := func(name string) stack.Verdict {
			state, workload := caseObjects(t, name)
			check(t, c.Apply(t.Context(), state...))
			verdict, err := c.Create(t.Context(), workload, client.DryRunAll)
			check(t, err)
			return verdict
		}
		working := func(context.Context) error {
			bad, good, repaired := offer("missing-tag"), offer("account-secret-inherited"), offer("pod-secret-hides-account")
			return errors.Join(
				expect(bad.Has(stack.Error, "image-not-found"), "a missing tag was %s", bad),
				expect(!good.Denied && len(good.Findings) == 0, "a good cluster was %s", good),
				expect(!repaired.Denied && len(repaired.Notes) > 0, "a repairable cluster was %s", repaired))
		}
		c.Await(t, "enforcement", working)
		if log := c.Kubectl(t, "", "logs", "-n", "raygate-system", "-l", "app.kubernetes.io/name=raygate", "--tail=-1"); strings.Contains(log, "is forbidden") {
			t.Errorf("the chart's roles lack something:\n%s", log)
		}
		doctor, err := c.Command(t.Context(), tools.Raygate, "doctor")
		check(t, err)
		t.Log("\n" + run(t, doctor))

		deleteImageAfterAdmission(t, c)

		// Both pods are replaced, and no admission meanwhile may notice.
		old := strings.Fields(c.Kubectl(t, "", "get", "pods", "-n", "raygate-system", "-o", "name"))
		c.Kubectl(t, "", "rollout", "restart", "deployment/raygate", "-n", "raygate-system")
		c.Await(t, "the rollout", func(ctx context.Context) error {
			check(t, working(ctx))
			pods := c.Kubectl(t, "", "get", "pods", "-n", "raygate-system", "-o", "name")
			return expect(!strings.Contains(pods, old[0]) && !strings.Contains(pods, old[1]), "still there: %s", pods)
		})

		helm(t, c, "uninstall", "raygate")
		c.Await(t, "every trace to go", func(context.Context) error {
			left := c.Kubectl(t, "", "get", "providers,validatingadmissionpolicies,constrainttemplates,pods,secrets", "-n", "raygate-system", "-o", "name")
			return expect(strings.TrimSpace(left) == "", "left: %s", left)
		})
	})
}

// installChart starts Gatekeeper, and installs raygate as the README does.
func installChart(t *testing.T, c *Cluster) {
	root, err := tools.Root()
	check(t, err)
	importRaygate(t, c, root)
	_, err = c.StartGatekeeper(t.Context())
	check(t, err)
	c.Kubectl(t, "", "apply", "-f", root+"/deploy/manifests/enforce/namespace.yaml")
	values := write(t, scratch+"/values.yaml", fmt.Sprintf(chartValues, c.CA.PEM))
	helm(t, c, "install", "raygate", root+"/deploy/chart", "-f", root+"/deploy/recommended.yaml", "-f", values)
}

func helm(t *testing.T, c *Cluster, args ...string) {
	run(t, exec.CommandContext(t.Context(), c.Tool(tools.Helm), append(args, "-n", "raygate-system", "--wait", "--timeout", "5m")...))
}

func caseObjects(t *testing.T, name string) ([]*unstructured.Unstructured, *unstructured.Unstructured) {
	found, err := cases.Named(name)
	check(t, err)
	state, workload, err := found.Objects()
	check(t, err)
	return state, workload
}

// importRaygate builds the image as `make image ARCH=amd64` does.
func importRaygate(t *testing.T, c *Cluster, root string) {
	out := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "run", "./deploy/image", "-arch", "amd64", "-out", out)
	build.Dir = root
	run(t, build)
	index, err := layout.ImageIndexFromPath(out)
	check(t, err)
	images, err := index.IndexManifest()
	check(t, err)
	index, err = index.ImageIndex(images.Manifests[0].Digest)
	check(t, err)
	platforms, err := index.IndexManifest()
	check(t, err)
	image, err := index.Image(platforms.Manifests[0].Digest)
	check(t, err)
	c.ImportImage(t, image, "preloaded.test/raygate:test")
}
