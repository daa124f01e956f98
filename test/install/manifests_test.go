package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

func TestPlainManifestsAreWhatTheChartRenders(t *testing.T) {
	for _, mode := range []string{"enforce", "warn", "audit-only"} {
		text, err := output(t, tools.Kubectl, "kustomize", "../../deploy/manifests/recommended/"+mode)
		check(t, err)
		got := byName(t, text)
		check(t, expect(got["Namespace/"+namespace] != nil, "%s has no namespace", mode))
		delete(got, "Namespace/"+namespace)
		if diff := cmp.Diff(rendered(t, "{image: {repository: registry.example/raygate}, mode: "+mode+"}"), got); diff != "" {
			t.Errorf("%s: run `make generate` (-chart +manifests):\n%s", mode, diff)
		}
	}
}

func TestManifestsHoldNoSecretAndNoUID(t *testing.T) {
	objects, err := stack.Read("deploy/manifests/recommended/enforce/*.yaml")
	check(t, err)
	for _, object := range objects {
		text, err := object.MarshalJSON()
		check(t, err)
		holdsData := object.GetKind() == "Secret" && (object.Object["data"] != nil || object.Object["stringData"] != nil)
		check(t, expect(!holdsData && !strings.Contains(string(text), "/v1/repair/") && !strings.Contains(string(text), "runAsUser"), "%s", text))
	}
}

// Flux leaves symbolic links out of its archive of a repository.
func TestACopyOfTheChartAloneRenders(t *testing.T) {
	check(t, filepath.WalkDir(chart, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return expect(entry.IsDir() || entry.Type().IsRegular(), "%s is a link", path)
	}))
	alone := t.TempDir()
	check(t, os.CopyFS(alone, os.DirFS(chart)))
	_, err := output(t, tools.Helm, "lint", "--strict", alone, "--kube-version", "1.34.0", "--set", "image.repository=registry.test/raygate")
	check(t, err)
	text, err := renderChart(t, alone, "")
	check(t, err)
	check(t, expect(byName(t, text)["ConstraintTemplate/raygate"] != nil, "the copy has no template"))
}
