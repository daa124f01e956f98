package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/tools"
)

// The action's own scripts fetch the archive, from a folder that stands in for the release, and check a manifest outside the checkout.
func TestTheActionRunsTheArchive(t *testing.T) {
	root, err := tools.Root()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	release, work := filepath.Join(t.TempDir(), "v1.2.3"), t.TempDir()
	if err := run(t.Context(), "v1.2.3", []string{runtime.GOOS + "/" + runtime.GOARCH}, release); err != nil {
		t.Fatal(err)
	}
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	text, _ := os.ReadFile("action.yml")
	if err := yaml.Unmarshal(text, &action); err != nil || len(action.Runs.Steps) != 2 {
		t.Fatalf("action.yml: %v, %+v", err, action)
	}
	manifest := "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: a}, spec: {headGroupSpec: {template: {spec: {containers: [{name: ray, image: Ray}]}}}}}"
	if err := os.WriteFile(filepath.Join(work, "ray.yaml"), []byte(manifest), 0o644); err != nil {
		t.Fatal(err)
	}
	bash := func(script string) string {
		cmd := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
		cmd.Dir, cmd.Env = work, append(os.Environ(),
			"DOWNLOADS=file://"+filepath.Dir(release), "VERSION=v1.2.3", "ARGS=check --no-registry .", "RUNNER_TEMP="+work, "GITHUB_PATH="+os.DevNull,
			"RUNNER_OS="+map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS],
			"RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH],
			"PATH="+filepath.Join(work, "raygate")+":"+os.Getenv("PATH"))
		output, err := cmd.CombinedOutput()
		return string(output) + map[bool]string{true: "passed", false: "failed"}[err == nil]
	}
	expect := func(script string, parts ...string) {
		t.Helper()
		output := bash(script)
		for _, part := range parts {
			if !strings.Contains(output, part) {
				t.Errorf("no %q in:\n%s", part, output)
			}
		}
	}
	install, check := action.Runs.Steps[0].Run, action.Runs.Steps[1].Run
	expect(install, "passed")
	expect(check, "error image-invalid", "failed")
	expect("raygate version; tar tzf "+release+"/raygate-1.2.3.tgz", "raygate v1.2.3", "raygate/files/template.yaml")
	expect("for archive in "+release+"/*.tar.gz; do echo >>$archive; done; "+install, "checksum", "failed")
}
