package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/raygate/raygate/test/tools"
)

const module = "github.com/raygate/raygate"

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// assertChecks runs the installed binary far from the checkout, so that it has only what it embeds.
func assertChecks(t *testing.T, bin string) {
	t.Helper()
	text := strings.Replace(string(must(os.ReadFile("testdata/files/good.yaml"))(t)), "team/ray", "team/Ray", 1)
	cmd := exec.CommandContext(t.Context(), filepath.Join(bin, "raygate"), "check", "--no-registry", "-")
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(text)
	out, err := cmd.CombinedOutput()
	if exit := (*exec.ExitError)(nil); !errors.As(err, &exit) || exit.ExitCode() != 1 || !strings.Contains(string(out), "error image-invalid") {
		t.Errorf("got %v\n%s", err, out)
	}
}

func TestGoInstallFromTheCheckout(t *testing.T) {
	bin := t.TempDir()
	run(t, must(tools.Root())(t), []string{"GOBIN=" + bin}, "go", "install", "./provider/cmd/raygate")
	assertChecks(t, bin)
}

func TestGoInstallOfAVersion(t *testing.T) {
	root, repository, bin := must(tools.Root())(t), t.TempDir(), t.TempDir()
	run(t, root, nil, "go", "list", "-deps", "./provider/cmd/raygate") // Fills the module cache.
	cache := run(t, root, nil, "go", "env", "GOMODCACHE")
	env := []string{
		"GOBIN=" + bin, "GOFLAGS=-modcacherw", "GOSUMDB=off", "GONOPROXY=" + module, "GOPROXY=file://" + filepath.Join(cache, "cache/download"),
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}
	git := func(args ...string) string {
		return run(t, root, env, "git", append([]string{"--git-dir", repository, "--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	run(t, repository, env, "git", "init", "--quiet", "--bare")
	git("add", "--all")
	git("commit", "--quiet", "--message", "Snapshot")
	commit := git("rev-parse", "HEAD")[:12]
	t.Cleanup(func() { forget(t, cache, commit) })

	run(t, t.TempDir(), env, "go", "install", module+"/provider/cmd/raygate@"+commit)
	assertChecks(t, bin)
	if got := run(t, bin, nil, filepath.Join(bin, "raygate"), "version"); !strings.Contains(got, commit) {
		t.Errorf("the version is %q, want commit %s", got, commit)
	}
}

// forget takes the made-up version out of the module cache. A cache of the test's own
// would move every dependency, and so compile them all again.
func forget(t *testing.T, cache, commit string) {
	downloads := filepath.Join(cache, "cache/download", module, "@v")
	doomed := []string{filepath.Join(downloads, "list")}
	for _, pattern := range []string{filepath.Join(cache, module+"@*"+commit), filepath.Join(downloads, "*"+commit+".*")} {
		doomed = append(doomed, must(filepath.Glob(pattern))(t)...)
	}
	for _, info := range must(filepath.Glob(filepath.Join(cache, "cache/vcs/*.info")))(t) {
		if text, err := os.ReadFile(info); err == nil && strings.HasSuffix(string(text), "https://"+module) {
			clone := strings.TrimSuffix(info, ".info")
			doomed = append(doomed, info, clone, clone+".lock")
		}
	}
	for _, name := range doomed {
		if err := os.RemoveAll(name); err != nil {
			t.Error(err)
		}
	}
}
