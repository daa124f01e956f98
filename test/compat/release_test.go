// Package compat_test gives today's raygate the files that users stored with earlier releases. See README.md.
package compat_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/tools"
)

// release is the path of a folder of testdata.
type release string

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	folders, err := os.ReadDir("testdata")
	e2e.Must(t, err)
	for _, folder := range folders {
		dir, err := filepath.Abs(filepath.Join("testdata", folder.Name()))
		e2e.Must(t, err)
		t.Run(folder.Name(), func(t *testing.T) { test(t, release(dir)) })
	}
}

func (r release) read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(string(r), name))
	e2e.Must(t, err)
	return data
}

// denied runs a tool in the release's folder against the test registry, and expects it to find errors.
func (r release) denied(t *testing.T, tool tools.Tool, args ...string) []byte {
	t.Helper()
	program, err := tools.Path(t.Context(), tool)
	e2e.Must(t, err)
	server, err := registry.Start(registry.New(nil), t.TempDir())
	e2e.Must(t, err)
	defer server.Close()

	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = string(r), &stderr
	cmd.Env = append(server.Env(), "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), "DOCKER_CONFIG=login")
	output, err := cmd.Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); !exited || exit.ExitCode() != 1 || len(output) == 0 {
		t.Fatalf("%s %q: %v, want exit code 1 and output\n%s\n%.4000s", tool, args, err, &stderr, output)
	}
	return output
}
