package cli_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/tools"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the mistakes that are made in files with secrets")
	seeds = flag.Int("seeds", 1, "how many times as many such files to try")
)

// The files in testdata/leaks have SECRET or BASE64 in each place where a secret can stand.
const (
	marker       = "Qz7xKw9vJp4m"
	numberMarker = "739184620573"
)

func plant(text string) string {
	login := fmt.Sprintf(`{"auths": {"private.test": {"username": "alice", "password": %q}}}`, marker)
	return strings.NewReplacer("SECRET", marker, "NUMBER", numberMarker, "BASE64", base64.StdEncoding.EncodeToString([]byte(login))).Replace(text)
}

// traces are the markers' short pieces, since libraries shorten what they quote. Base64 has three forms of a text, by where it starts.
func traces() (all []string) {
	const length = 6
	forms := []string{marker, numberMarker}
	for skip := range 3 {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(marker[skip:][:9])))
	}
	for _, form := range forms {
		for at := range len(form) - length + 1 {
			all = append(all, strings.ToLower(form[at:at+length]))
		}
	}
	return all
}

// hunt runs raygate in a folder of its own, and looks for the markers in all that it prints.
type hunt struct {
	*testing.T
	random *rand.Rand
	dir    string
	env    []string
}

func newHunt(t *testing.T) hunt {
	t.Parallel()
	server := must(registry.Start(registry.New(nil), t.TempDir()))(t)
	t.Cleanup(server.Close)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/files")); err != nil {
		t.Fatal(err)
	}
	return hunt{t, rand.New(rand.NewPCG(*seed, 0)), dir, append(server.Env(), "HOME="+dir)}
}

func (h hunt) sample(name string) string {
	return string(must(os.ReadFile(filepath.Join("testdata/leaks", name)))(h.T))
}

func (h hunt) broken(sample string, count int) []string {
	return broken(h.random, h.sample(sample), count**seeds)
}

func (h hunt) write(name, text string) string {
	path := filepath.Join(h.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		h.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		h.Fatal(err)
	}
	return name
}

// run returns standard output and standard error together.
func (h hunt) run(command string, more ...string) string {
	h.Helper()
	cmd := exec.CommandContext(h.Context(), must(tools.Path(h.Context(), tools.Raygate))(h.T), append(strings.Fields(command), more...)...)
	cmd.Dir, cmd.Env = h.dir, h.env
	output, _ := cmd.CombinedOutput() // Most runs fail, as they should.
	all := traces()
	var leaks []string
	for line := range strings.Lines(string(output)) {
		if lower := strings.ToLower(line); slices.ContainsFunc(all, func(trace string) bool { return strings.Contains(lower, trace) }) {
			leaks = append(leaks, fmt.Sprintf("%.600s", strings.TrimSpace(line)))
		}
	}
	if leaks = slices.Compact(slices.Sorted(slices.Values(leaks))); len(leaks) > 0 {
		h.Errorf("raygate %s printed a secret in %d lines:\n%s", plant(command), len(leaks), strings.Join(leaks[:min(len(leaks), 12)], "\n"))
	}
	return string(output)
}

// says shows that the messages which could have leaked were printed, and still name their cause.
func (h hunt) says(output string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			h.Errorf("%q is missing from:\n%.600s", part, output)
		}
	}
}

func TestNoSecretOfAManifestIsPrinted(t *testing.T) {
	h := newHunt(t)
	var names []string
	for _, sample := range []struct {
		name  string
		count int
	}{{"job.yaml", 120}, {"service.yaml", 20}, {"logins.yaml", 10}, {"template.yaml", 10}, {"secrets.yaml", 40}, {"wrapper.yaml", 10}} {
		for i, text := range h.broken(sample.name, sample.count) {
			names = append(names, h.write(fmt.Sprintf("broken/%d-%s", i, sample.name), text))
		}
	}
	// Of several Secrets with one name the last counts, so a whole copy comes last.
	names = append(names, h.write("whole/secrets.yaml", plant(h.sample("secrets.yaml"))), "state.yaml")
	// A file that is named must be sound, while one that is found in a folder may be a template.
	found := []string{"broken", "whole", "state.yaml"}
	for _, format := range []string{"text", "json", "sarif", "junit"} {
		output := h.run("check --config config.yaml --assume-complete -o "+format, names...)
		h.says(output, "file-unreadable", "field-invalid", "field-unknown", "key-duplicate", "image-invalid", "image-not-found", "spec-rejected", "eu.corp.test")
	}
	h.says(h.run("check --config config.yaml", found...), "manifest-unrendered")
	h.says(h.run("fix --config config.yaml --by-name --diff", found...), "- name: team\n", "repaired")
	h.says(h.run("fix --config config.yaml --by-name -w -o json", names...), `"written": true`)
	h.says(h.run("answers --config config.yaml", names...), "not valid YAML")

	for _, sample := range []string{"job.yaml", "service.yaml", "logins.yaml", "wrapper.yaml"} {
		h.write("whole/"+sample, plant(h.sample(sample)))
	}
	for _, format := range []string{"yaml", "json"} {
		h.says(h.run("answers --config config.yaml whole -o "+format), "***@private.test/team/ray:2.52.0", "eu.corp.test")
	}
}

func TestNoSecretOfAKustomizationIsPrinted(t *testing.T) {
	h := newHunt(t)
	job, kustomization := plant(h.sample("job.yaml")), plant(h.sample("kustomization.in"))
	var flags []string
	add := func(kustomization, job, env string) {
		dir := fmt.Sprint("overlays/", len(flags))
		h.write(dir+"/kustomization.yaml", kustomization)
		h.write(dir+"/job.yaml", job)
		h.write(dir+"/hub.env", plant(env))
		flags = append(flags, "--kustomize="+dir)
	}
	for _, text := range h.broken("kustomization.in", 60) {
		add(text, job, "KEY=SECRET\n")
	}
	for _, text := range h.broken("job.yaml", 30) {
		add(kustomization, text, "KEY=SECRET\n")
	}
	for _, env := range []string{"KEY=SECRET\xff\n", "KEY=SECRET\nKEY=SECRET\n", "KEY: SECRET\n", "HF_TOKEN=SECRET\n"} {
		add(kustomization, job, env)
	}
	add(plant("resources: ['https://alice:SECRET@git.test/repo?token=SECRET']"), job, "")
	for _, format := range []string{"text", "sarif"} {
		h.says(h.run("check --no-registry -o "+format, flags...), "file-unreadable", "RayJob default/train")
	}
	h.says(h.run("check --no-registry overlays"), "RayJob default/train")
}

func TestNoSecretOfASettingIsPrinted(t *testing.T) {
	h := newHunt(t)
	var printed strings.Builder
	for _, text := range h.broken("config", 12) {
		printed.WriteString(h.run("check --no-registry good.yaml --config", h.write("settings", text)))
	}
	h.says(printed.String(), `unknown field "registries[0].password"`, "yaml: line ")

	commands := []string{"audit", "why", "doctor", "check --live good.yaml"}
	for i, text := range h.broken("kubeconfig", 12) {
		printed.WriteString(h.run(commands[i%len(commands)], "--kubeconfig", h.write("kubeconfig", text)))
	}
	h.says(printed.String(), "reading the kubeconfig", "cannot use the cluster at https://***@127.0.0.1:1")

	for mistake, says := range map[string]string{
		"token: *SECRET":       "unknown anchor",
		"token: !!int SECRET":  "cannot decode",
		"token: {[SECRET]: a}": "invalid map key",
		"client-key: SECRET\n    client-certificate-data: YQ==": "client-key for alice: no such file",
		"token: SECRET\n- name: alice\n  user: {token: SECRET}": `duplicate name "alice"`,
	} {
		text := strings.Replace(h.sample("kubeconfig"), "token: SECRET", mistake, 1)
		h.says(h.run("doctor --kubeconfig", h.write("kubeconfig", plant(text))), says)
	}
	proxied := strings.Replace(h.sample("kubeconfig"), "    server:", "    proxy-url: ftp://alice:SECRET@127.0.0.1:1\n    server:", 1)
	h.says(h.run("doctor --kubeconfig", h.write("kubeconfig", plant(proxied))), "proxy-url")

	h.write("plugins.yaml", "{version: 1, login: {credentialProviderConfig: providers, credentialProviderBinDir: .}}")
	h.write("providers", plant(strings.Replace(h.sample("providers"), "value: SECRET", "value: !!float SECRET", 1)))
	h.says(h.run("check --config plugins.yaml good.yaml"), "login.credentialProviderConfig providers: ")

	h.write(".docker/config.json", plant(`{"auths": {"private.test": {"auth": SECRET}}}`))
	h.says(h.run("check --docker-login good.yaml"), "its content is not JSON")

	h.says(h.run("check good.yaml", plant("-set=TOKEN=SECRET")), "unknown shorthand flag")
	h.says(h.run("check good.yaml --set", plant("TOKEN:SECRET")), "write --set as NAME=value")
	h.says(h.run("check --no-registry", plant("https://alice:SECRET@git.test/job.yaml?token=SECRET")), "git.test/job.yaml")

	h.write("template.yaml", strings.ReplaceAll(h.sample("logins.yaml"), "SECRET", "${TOKEN}"))
	h.says(h.run("check --no-registry template.yaml --set", plant("TOKEN=SECRET")), "| image: ***@private.test/team/ray:2.52.0")

	h.env = append(h.env, plant("HTTPS_PROXY=http://alice:SECRET@127.0.0.1:1"), plant("https_proxy=http://alice:SECRET@127.0.0.1:1"))
	h.says(h.run("check --config config.yaml good.yaml"), "pull-unverified")
}

func TestNoSecretOfAConstraintIsPrinted(t *testing.T) {
	h := newHunt(t)
	for _, mistake := range []struct{ right, wrong, says string }{
		{"token: SECRET", "token: [SECRET]", "token"},
		{"token: SECRET", "token: *SECRET", "not valid YAML"},
		{`!= "SECRET"`, `!= "SECRET" +`, "rego_parse_error"},
		{`!= "SECRET"`, `!= count("SECRET", 1, 2)`, "rego_type_error"},
	} {
		text := strings.Replace(h.sample("constraints"), mistake.right, mistake.wrong, 1)
		h.says(h.run("check --no-registry good.yaml --constraints", h.write("own.yaml", plant(text))), mistake.says)
	}
}
