package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGivenAssetsAreUsedOrNamed(t *testing.T) {
	t.Cleanup(paths.Clear)
	assets := t.TempDir()
	t.Setenv("KUBEBUILDER_ASSETS", assets)
	if _, err := Path(t.Context(), Etcd); err == nil || !strings.Contains(err.Error(), assets+", which holds no etcd") {
		t.Errorf("with an empty folder: %v", err)
	}
	want := filepath.Join(assets, "etcd")
	if err := os.WriteFile(want, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	if got, err := Path(t.Context(), Etcd); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestEveryWayThatFailedIsNamed(t *testing.T) {
	checkout := t.TempDir()
	if err := os.CopyFS(filepath.Join(checkout, "test", "tools"), os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(checkout)
	t.Setenv("KUBEBUILDER_ASSETS", "")
	t.Setenv("PATH", "")
	_, err := Path(t.Context(), APIServer)
	for _, want := range []string{"cannot get kube-apiserver", "KUBEBUILDER_ASSETS", "micromamba is not on PATH", "setup-envtest"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q is missing from: %v", want, err)
		}
	}
}
