package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/provider/internal/config"
)

func TestLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	text := "\ufeffversion: 1\r\ndeadline: 800ms\r\nregistries: [{host: '*.corp.test:5000/team', mirrors: ['[fd00::1]:5000/m']}]\r\n---\r\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	changed := config.Default()
	changed.Deadline.Duration = 800 * time.Millisecond
	changed.Registries = []config.Registry{{Host: "*.corp.test:5000/team", Mirrors: []string{"[fd00::1]:5000/m"}}}
	for path, want := range map[string]config.Config{"": config.Default(), path: changed} {
		got, err := config.Load(path)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("Load(%q): %v\n%s", path, err, diff)
		}
	}
	if _, err := config.Load(path + ".absent"); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestLoadDecodesAsKubectlDoes(t *testing.T) {
	const text = "version: 1\nplatform: openshift\n"
	for name, data := range map[string]string{
		"JSON with a BOM":      "\ufeff" + `{"version": 1, "platform": "openshift"}`,
		"UTF-16":               "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00",
		"Latin-1 in a comment": "# caf\xe9\n" + text,
	} {
		path := filepath.Join(t.TempDir(), "config.yaml")
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := config.Load(path); err != nil || got.Platform != config.PlatformOpenShift {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAnEmptyKeyKeepsItsDefault(t *testing.T) {
	got, err := config.Parse([]byte("version: 1\nplatform:\noperator:\n"))
	if diff := cmp.Diff(config.Default(), got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestErrorsNameTheKey(t *testing.T) {
	const v1 = "version: 1\n"
	for text, want := range map[string]string{
		"":                                     "version: missing",
		"- a":                                  "must be a mapping",
		"version: 2\nnewKey: 1":                "version: this raygate reads version 1, not 2",
		`version: "1"`:                         "version: must be the number 1",
		v1 + "---\n" + v1:                      "more than one YAML document",
		v1 + v1:                                `"version" already defined`,
		v1 + "a: [":                            "line 2",
		v1 + "dedline: 1s":                     `unknown field "dedline"`,
		v1 + "Platform: auto":                  `unknown field "Platform"`,
		v1 + "platform: okd":                   `platform: "okd" is not one of`,
		v1 + "deadline: 2":                     "deadline: must be a duration",
		v1 + "deadline:":                       "deadline: must be a duration",
		v1 + "deadline: -1s":                   "deadline: must be more than zero",
		v1 + "secrets: [ml]":                   "secrets: wants a mapping",
		v1 + "registries: [{}]":                "registries[0].host",
		v1 + "secrets: {namespaces: ml}":       "secrets.namespaces: wants a list",
		v1 + "secrets: {namespaces: [ml, ML]}": "secrets.namespaces[1]",
		v1 + "registries: [{host: a, plainHttp: true}]":  `unknown field "registries[0].plainHttp"`,
		v1 + "registries: [{host: 'https://a'}]":         "registries[0].host",
		v1 + "registries: [{host: 'a/b:tag'}]":           "registries[0].host",
		v1 + "registries: [{host: 'me:hunter2@a'}]":      "registries[0].host: must hold neither",
		v1 + "registries: [{host: a, ca: /etc/ca.crt}]":  "registries[0].ca: holds no PEM",
		v1 + "registries: [{host: a, mirrors: ['*.b']}]": "registries[0].mirrors[0]",
		v1 + "operator: {finalizerEnforcement: on}":      "operator.finalizerEnforcement",
		v1 + "operator: {accounts: [{name: a}]}":         "operator.accounts[0].namespace",
		v1 + "operator: {accounts: [{namespace: a}]}":    "operator.accounts[0].name:",
		v1 + "login: {credentialProviderBinDir: /bin}":   "login: credentialProviderConfig and",
		v1 + "network: {allowedHosts: ['a b']}":          "network.allowedHosts[0]",
		v1 + "mutators: {streamNamespaces: ['*']}":       "mutators.streamNamespaces[0]",
	} {
		_, err := config.Parse([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestTheManualHasEveryKeyAndOnlyValidExamples(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	var documented []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\|").FindAllSubmatch(manual, -1) {
		documented = append(documented, string(row[1]))
	}
	if diff := cmp.Diff(keysOf(reflect.TypeFor[config.Config](), ""), documented); diff != "" {
		t.Errorf("keys (-code +manual):\n%s", diff)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Error("the manual has no example")
	}
	for _, example := range examples {
		if _, err := config.Parse(example[1]); err != nil {
			t.Errorf("%v in:\n%s", err, example[1])
		}
	}
}

func keysOf(shape reflect.Type, path string) []string {
	if shape.Kind() == reflect.Slice && shape.Elem().Kind() == reflect.Struct {
		return keysOf(shape.Elem(), path+"[]")
	}
	if shape.Kind() != reflect.Struct || shape.Name() == "Duration" {
		return []string{strings.TrimPrefix(path, ".")}
	}
	var keys []string
	for field := range shape.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, keysOf(field.Type, path+"."+name)...)
	}
	return keys
}
