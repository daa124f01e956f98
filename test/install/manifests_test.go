package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

func TestPlainManifestsAreWhatTheChartRenders(t *testing.T) {
	for _, mode := range []string{"enforce", "warn", "audit-only"} {
		text, err := output(t, tools.Kubectl, "kustomize", "../../deploy/manifests/recommended/"+mode)
		e2e.Must(t, err)
		got := byName(t, text)
		e2e.Must(t, e2e.Want(got["Namespace/"+namespace] != nil, "%s has no namespace", mode))
		delete(got, "Namespace/"+namespace)
		if diff := cmp.Diff(rendered(t, "{image: {repository: registry.example/raygate}, mode: "+mode+"}"), got); diff != "" {
			t.Errorf("%s: run `make generate` (-chart +manifests):\n%s", mode, diff)
		}
	}
}

func TestManifestsHoldNoSecretAndNoUID(t *testing.T) {
	objects, err := stack.Read("deploy/manifests/recommended/enforce/*.yaml")
	e2e.Must(t, err)
	for _, object := range objects {
		text, err := object.MarshalJSON()
		e2e.Must(t, err)
		holdsData := object.GetKind() == "Secret" && (object.Object["data"] != nil || object.Object["stringData"] != nil)
		e2e.Must(t, e2e.Want(!holdsData && !strings.Contains(string(text), "/v1/repair/") && !strings.Contains(string(text), `"runAsUser":`), "%s", text))
	}
}

// Flux leaves symbolic links out of its archive of a repository.
func TestACopyOfTheChartAloneRenders(t *testing.T) {
	e2e.Must(t, filepath.WalkDir(chart, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return e2e.Want(entry.IsDir() || entry.Type().IsRegular(), "%s is a link", path)
	}))
	alone := t.TempDir()
	e2e.Must(t, os.CopyFS(alone, os.DirFS(chart)))
	_, err := output(t, tools.Helm, "lint", "--strict", alone, "--kube-version", "1.34.0", "--set", "image.repository=registry.test/raygate")
	e2e.Must(t, err)
	text, err := renderChart(t, alone, "")
	e2e.Must(t, err)
	e2e.Must(t, e2e.Want(byName(t, text)["ConstraintTemplate/raygate"] != nil, "the copy has no template"))
}
