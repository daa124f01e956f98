package redact

import (
	"errors"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func expect(t *testing.T, hide func(string) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if want == "" {
			want = text
		}
		if got := hide(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestName(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	expect(t, Name, map[string]string{
		"reg.test:5000/ray:2.52" + digest:   "",
		"ray:2.52@sha256:abc":               "",
		"ray@2.52.0":                        "",
		" ray:2.52 ":                        "",
		"${REGISTRY}/ray:{{ .Values.tag }}": "",
		"me:pw@reg.test/ray" + digest:       "***@reg.test/ray" + digest,
		"https://token@reg.test/ray":        "https://***@reg.test/ray",
		"me:p/w@1 2@reg.test/ray":           "***@reg.test/ray",
		"me:pw@localhost:5000":              "***@localhost:5000",
		"reg.test/ray?token=pw":             "reg.test/ray?***",
		"ray:2.52 - --token pw":             "ray:2.52 ***",
		"TOKEN=pw":                          "TOKEN=***",
	})
}

func TestTheRulesHideNamesByTheSamePatterns(t *testing.T) {
	rules, err := os.ReadFile("../../../policies/lib/text/redact.rego")
	if err != nil {
		t.Fatal(err)
	}
	for _, pattern := range []string{nameLogin.String(), nameTail.String()} {
		if !strings.Contains(string(rules), "`"+pattern+"`") {
			t.Errorf("redact.rego lacks %s", pattern)
		}
	}
}

func TestClip(t *testing.T) {
	expect(t, Clip, map[string]string{
		`docker://reg.test:5000/ray:2@sha256:abc: not found`:           "",
		`open C:\Users\me@corp\config`:                                 "",
		`open /home/me@corp/config: denied. Did you mean it?`:          "",
		`Get "https://blobs.test/x?sig=pw&expires=1": 403 Forbidden`:   `Get "https://blobs.test/x?***": 403 Forbidden`,
		`GET https://reg.test/token?account=pw: 401 Unauthorized`:      `GET https://reg.test/token?***: 401 Unauthorized`,
		`proxy http://me:p/w@1@proxy.test:3128 and s3://pw@bucket/zip`: `proxy http://***@proxy.test:3128 and s3://***@bucket/zip`,
		`parse "me:pw@reg.test/ray@sha256:abc"`:                        `parse "***@reg.test/ray@sha256:abc"`,
		`mount -o user=me,password=pw,ro failed`:                       `mount -o user=me,password=***,ro failed`,
	})
}

func TestParserError(t *testing.T) {
	expect(t, func(text string) string { return ParserError(errors.New(text)).Error() }, map[string]string{
		"yaml: line 3: did not find expected ',' or ']'":       "",
		`line 2: mapping key "version" already defined`:        "",
		`unknown field "registries[0].plainHttp"`:              "",
		`unknown field "password:pw"`:                          "unknown field ***",
		"yaml: unknown anchor 'pw' referenced":                 "yaml: unknown anchor ***",
		"yaml: cannot decode !!str `p`w` as a !!int":           "yaml: cannot decode !!str ***",
		`file "a b": duplicate name "me" in list: [{me {pw}}]`: `file "a b": duplicate name "me" in list: ***`,
	})
}

func TestHider(t *testing.T) {
	var object any
	if err := yaml.Unmarshal([]byte(`
metadata: {annotations: {note: "line one\nline two", kubectl.kubernetes.io/last-applied-configuration: '{"pool": "gpu-large"}'}}
spec:
  entrypoint: python train.py --password wonderland --key=k3y || echo request denied
  runtimeEnvYAML: "{env_vars: {PW: rabbit hole}, pip: [requests]}"
  metadata: {owner: cheshire-cat}
  priorityClassName: training
  image: me:Looking-Glass@reg.test/ray
  command: [env]
  env: [{name: A, value: "no"}, {name: B, value: pw1}, {name: C, value: "0"}, {name: D, value: training}, {name: E=tea}]
`), &object); err != nil {
		t.Fatal(err)
	}
	expect(t, Hider(In(object)), map[string]string{
		"denied the request: no PriorityClass with name training": "",
		"0/3 nodes; spec.containers[0].env[0].name; pw12":         "",
		"gpu-large must specify requests.cpu; requested: 1":       "",
		`A=no and B is pw1 and "E=tea"`:                           `A=*** and B is *** and "E=***"`,
		`saw wonderland, k3y and cheshire-cat`:                    `saw ***, *** and ***`,
		`{"env_vars":{"PW":"rabbit hole"}}`:                       `{"***":{"PW":"***"}}`,
		`"line one\nline two"`:                                    `"***"`,
		`repository name (looking) of Looking-Glass@reg.test/ray`: `repository name (looking) of ***@reg.test/ray`,
		`"wonderl..." or rabbit h`:                                `"***..." or ***`,
	})
}
