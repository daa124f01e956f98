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
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// siteValues name the image that the node has, and the test registry's CA.
const siteValues = `
image: {repository: preloaded.test/raygate, tag: test, pullPolicy: Never}
config:
  registries:
  - {host: public.test, ca: %[1]q}
  - {host: private.test, ca: %[1]q}
  - {host: hub.test, ca: %[1]q}
  - {host: "` + stack.InternalRegistry + `", ca: %[1]q}
`

func TestTheChartRunsTheImage(t *testing.T) {
	Run(t, Options{Services: true, Tools: []tools.Tool{tools.Helm, tools.Gatekeeper}}, func(t *testing.T, c *Cluster) {
		installChart(t, c)

		offer := func(name string) stack.Verdict {
			state, workload := caseObjects(t, name)
			e2e.Must(t, c.Apply(t.Context(), state...))
			verdict, err := c.Create(t.Context(), workload, client.DryRunAll)
			e2e.Must(t, err)
			return verdict
		}
		working := func(context.Context) error {
			bad, good, repaired := offer("missing-tag"), offer("account-secret-inherited"), offer("pod-secret-hides-account")
			return errors.Join(
				e2e.Want(bad.Has(stack.Error, "image-not-found"), "a missing tag was %s", bad),
				e2e.Want(!good.Denied && len(good.Findings) == 0, "a good cluster was %s", good),
				e2e.Want(!repaired.Denied && len(repaired.Notes) > 0, "a repairable cluster was %s", repaired))
		}
		c.Await(t, "enforcement", working)
		if log := e2e.Kubectl(t, c.Cluster, "logs", "-n", stack.ProviderNamespace, "-l", "app.kubernetes.io/name=raygate", "--tail=-1"); strings.Contains(log, "is forbidden") {
			t.Errorf("the chart's roles lack something:\n%s", log)
		}
		doctor, err := c.Command(t.Context(), tools.Raygate, "doctor")
		e2e.Must(t, err)
		t.Log("\n" + run(t, doctor))

		deleteImageAfterAdmission(t, c)

		// Both pods are replaced, and no admission meanwhile may notice.
		old := strings.Fields(e2e.Kubectl(t, c.Cluster, "get", "pods", "-n", stack.ProviderNamespace, "-o", "name"))
		e2e.Kubectl(t, c.Cluster, "rollout", "restart", "deployment/raygate", "-n", stack.ProviderNamespace)
		c.Await(t, "the rollout", func(ctx context.Context) error {
			e2e.Must(t, working(ctx))
			pods := e2e.Kubectl(t, c.Cluster, "get", "pods", "-n", stack.ProviderNamespace, "-o", "name")
			return e2e.Want(!strings.Contains(pods, old[0]) && !strings.Contains(pods, old[1]), "still there: %s", pods)
		})

		uninstallChart(t, c)
		c.Await(t, "every trace to go", func(context.Context) error {
			left := e2e.Kubectl(t, c.Cluster, "get", "providers,validatingadmissionpolicies,constrainttemplates,pods,secrets", "-n", stack.ProviderNamespace, "-o", "name")
			return e2e.Want(strings.TrimSpace(left) == "", "left: %s", left)
		})
	})
}

// installChart starts Gatekeeper and installs the chart's defaults. It returns when both pods are ready and rehearse.
func installChart(t *testing.T, c *Cluster) {
	root, err := tools.Root()
	e2e.Must(t, err)
	importRaygate(t, c, root)
	gatekeeper, err := c.StartGatekeeper(t.Context())
	e2e.Must(t, err)
	c.SiteValues = fmt.Sprintf(siteValues, c.CA.PEM)
	e2e.Must(t, c.CreateProviderNamespace(t.Context()))
	e2e.Must(t, c.InstallChart(t.Context()))
	e2e.Kubectl(t, c.Cluster, "rollout", "status", "deployment/raygate", "-n", stack.ProviderNamespace, "--timeout", "5m")
	c.Await(t, "the installation", func(ctx context.Context) error {
		return errors.Join(gatekeeper.Installed(ctx), e2e.Want(replicasWith(t, c, stack.Fenced+" 1\n") == 2, "a replica has not seen the fence hold"))
	})
}

func uninstallChart(t *testing.T, c *Cluster) {
	_, err := c.Helm(t.Context(), "uninstall", stack.ProviderName, "--wait", "--timeout", "5m")
	e2e.Must(t, err)
}

func caseObjects(t *testing.T, name string) ([]*unstructured.Unstructured, *unstructured.Unstructured) {
	found, err := cases.Named(name)
	e2e.Must(t, err)
	state, workload, err := found.Objects()
	e2e.Must(t, err)
	return state, workload
}

// importRaygate builds the image as `make image ARCH=amd64` does.
func importRaygate(t *testing.T, c *Cluster, root string) {
	out := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "run", "./deploy/image", "-arch", "amd64", "-out", out)
	build.Dir = root
	run(t, build)
	index, err := layout.ImageIndexFromPath(out)
	e2e.Must(t, err)
	images, err := index.IndexManifest()
	e2e.Must(t, err)
	index, err = index.ImageIndex(images.Manifests[0].Digest)
	e2e.Must(t, err)
	platforms, err := index.IndexManifest()
	e2e.Must(t, err)
	image, err := index.Image(platforms.Manifests[0].Digest)
	e2e.Must(t, err)
	c.ImportImage(t, image, "preloaded.test/raygate:test")
}
