package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

func TestPlainManifestsAreWhatTheChartRenders(t *testing.T) {
	for _, mode := range []string{"enforce", "warn", "audit-only"} {
		for folder, flags := range map[string][]string{mode: nil, "recommended/" + mode: {"-f", recommended}} {
			text, err := output(t, tools.Kubectl, "kustomize", "../../deploy/manifests/"+folder)
			check(t, err)
			got := byName(t, text)
			check(t, expect(got["Namespace/"+namespace] != nil, "%s has no namespace", folder))
			delete(got, "Namespace/"+namespace)
			want := rendered(t, "{image: {repository: registry.example/raygate}, mode: "+mode+"}", flags...)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("deploy/manifests/%s: run `make generate`, and list every template in templates/Kustomization (-chart +manifests):\n%s", folder, diff)
			}
		}
	}
}

func TestManifestsHoldNoSecretAndNoUID(t *testing.T) {
	objects, err := stack.Read("deploy/manifests/enforce/*.yaml")
	check(t, err)
	for _, object := range objects {
		text, err := object.MarshalJSON()
		check(t, err)
		holdsData := object.GetKind() == "Secret" && (object.Object["data"] != nil || object.Object["stringData"] != nil)
		check(t, expect(!holdsData && !strings.Contains(string(text), "/v1/repair/") && !strings.Contains(string(text), "runAsUser"), "%s", text))
	}
}

func TestThePackagedChartNeedsNoCheckout(t *testing.T) {
	_, err := output(t, tools.Helm, "lint", "--strict", chart, "--kube-version", "1.34.0", "--set", "image.repository=registry.test/raygate", "-f", recommended)
	check(t, err)
	dir := t.TempDir()
	_, err = output(t, tools.Helm, "package", chart, "--version", "0.0.0", "-d", dir)
	check(t, err)
	archive := filepath.Join(dir, "raygate-0.0.0.tgz")
	text, err := renderChart(t, archive, "")
	check(t, err)
	if diff := cmp.Diff(rendered(t, ""), byName(t, text)); diff != "" {
		t.Errorf("(-folder +archive):\n%s", diff)
	}
	files, err := exec.CommandContext(t.Context(), "tar", "tzf", archive).Output()
	check(t, err)
	check(t, expect(!strings.Contains(string(files), "gator") && !strings.Contains(string(files), ".go\n"), "the archive holds more than the chart needs:\n%s", files))
}

func TestACheckoutWithoutLinksFailsClearly(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(chart)))
	links, err := filepath.Glob(filepath.Join(dir, "files", "*"))
	check(t, err)
	// With core.symlinks off, git writes a file that holds the link's target.
	for _, link := range links {
		target, err := os.Readlink(link)
		check(t, err)
		check(t, os.Remove(link))
		check(t, os.WriteFile(link, []byte(target), 0o600))
	}
	for _, values := range []string{"", "constraints: {create: false}"} {
		_, err = renderChart(t, dir, values)
		check(t, expect(err != nil && strings.Contains(err.Error(), "core.symlinks=true"), "with %q, got %v", values, err))
	}
}
