// Package cli_test runs the raygate binary as its users do.
package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestScripts(t *testing.T) {
	runScripts(t, "testdata/scripts", tools.Gator,
		"KUBERAY="+must(tools.ModuleDir(t.Context(), tools.KubeRayModule))(t), "GATEKEEPER="+must(tools.ModuleDir(t.Context(), tools.GatekeeperModule))(t))
}

func TestScriptsAgainstAnAPIServer(t *testing.T) {
	group := must(process.NewGroup())(t)
	t.Cleanup(func() { _ = group.Close() })
	plane := must(stack.StartControlPlane(t.Context(), group, stack.ControlPlaneOptions{}))(t)
	if err := plane.InstallKubeRay(t.Context()); err != nil {
		t.Fatal(err)
	}
	runScripts(t, "testdata/live", tools.Kubectl, "KUBECONFIG="+plane.Kubeconfig,
		"STRANGER="+must(plane.AccountKubeconfig(t.Context(), "default", "default"))(t))
}

// runScripts gives each script raygate, one more tool, a registry of its own, and a copy of testdata/files.
func runScripts(t *testing.T, dir string, tool tools.Tool, vars ...string) {
	bin := t.TempDir()
	for _, tool := range []tools.Tool{tools.Raygate, tool} {
		if err := os.Symlink(must(tools.Path(t.Context(), tool))(t), filepath.Join(bin, string(tool))); err != nil {
			t.Fatal(err)
		}
	}
	vars = append(vars, "ROOT="+must(tools.Root())(t), "REPOS="+must(filepath.Abs("testdata/repos"))(t), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "windows": windows, "repeat": repeat, "requests": requests, "rego": rego, "constraint": constraint},
		Setup: func(env *testscript.Env) error {
			served := registry.New(nil)
			server, err := registry.Start(served, t.TempDir())
			if err != nil {
				return err
			}
			env.Defer(server.Close)
			env.Values[registryKey{}] = served
			env.Vars = append(append(env.Vars, vars...), server.Env()...)
			env.Setenv("HOME", env.WorkDir)
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/files"))
		},
	})
}

type registryKey struct{}

// exits STATUS PROGRAM ARG... demands that exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// windows FILE... saves them again as PowerShell would: UTF-16 with CRLF.
func windows(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n"))
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o644))
	}
}

// repeat COUNT FILE makes the file that many documents, with each one's number for NUMBER.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[0])
	ts.Check(err)
	var text strings.Builder
	for i := range count {
		text.WriteString("---\n" + strings.ReplaceAll(ts.ReadFile(args[1]), "NUMBER", strconv.Itoa(i)))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text.String()), 0o644))
}

// requests MOST demands that the registry has had no more than that many.
func requests(ts *testscript.TestScript, _ bool, args []string) {
	most, err := strconv.Atoi(args[0])
	ts.Check(err)
	if got := ts.Value(registryKey{}).(*registry.Registry).Requests(""); len(got) > most {
		ts.Fatalf("%d requests, want at most %d: %v", len(got), most, got)
	}
}
