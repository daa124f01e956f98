// Package compat_test gives today's raygate the files that earlier releases read and wrote. See README.md.
package compat_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

var record = flag.String("record", "", "write this checkout's output into the `folder` of testdata with that name")

// release is a folder of testdata.
type release struct {
	dir string
	// codes are the finding codes that the release had.
	codes []string
	// recording says that this checkout is the release, and writes its files.
	recording bool
}

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	folders, err := os.ReadDir("testdata")
	e2e.Must(t, err)
	if *record != "" {
		_, err := os.Stat(filepath.Join("testdata", *record))
		e2e.Must(t, err)
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			dir, err := filepath.Abs(filepath.Join("testdata", folder.Name()))
			e2e.Must(t, err)
			r := release{dir: dir, recording: folder.Name() == *record}
			r.codes = strings.Fields(string(r.read(t, "codes.txt")))
			test(t, r)
		})
	}
}

func (r release) hadCode(code string) bool { return slices.Contains(r.codes, code) }

func (r release) read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	e2e.Must(t, err)
	return data
}

func (r release) objects(t *testing.T, name string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := stack.Decode(r.read(t, name))
	e2e.Must(t, err)
	if len(objects) == 0 {
		t.Fatalf("%s holds no object", name)
	}
	return objects
}

// record saves today's output as the release's, if this run is recording it.
func (r release) record(t *testing.T, name string, output []byte) {
	t.Helper()
	if r.recording {
		e2e.Must(t, os.WriteFile(filepath.Join(r.dir, name), output, 0o644))
	}
}

// run runs a tool against the test registry. It works in a copy of the folder, since `fix -w` edits files.
func (r release) run(t *testing.T, wantExitCode int, tool tools.Tool, args ...string) []byte {
	t.Helper()
	program, err := tools.Path(t.Context(), tool)
	e2e.Must(t, err)
	server, err := registry.Start(registry.New(nil), t.TempDir())
	e2e.Must(t, err)
	defer server.Close()

	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
	cmd.Env = append(server.Env(), "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), "DOCKER_CONFIG=login")
	e2e.Must(t, os.CopyFS(cmd.Dir, os.DirFS(r.dir)))
	output, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		e2e.Must(t, err)
	}
	if got := cmd.ProcessState.ExitCode(); got != wantExitCode || len(output) == 0 {
		t.Fatalf("%s %q: exit code %d, want %d and output\n%s\n%.4000s", tool, args, got, wantExitCode, &stderr, output)
	}
	return output
}

func inCheckout(t *testing.T, path string) string {
	t.Helper()
	root, err := tools.Root()
	e2e.Must(t, err)
	return filepath.Join(root, path)
}
