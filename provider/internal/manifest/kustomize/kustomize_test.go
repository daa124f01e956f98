//go:build unix

package kustomize_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/provider/internal/manifest/kustomize"
	"github.com/raygate/raygate/test/tools"
)

const (
	top       = "kustomization.yaml"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {a: b}\n"
)

// files maps names to their text, or to "-> target" for a link.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range f {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			err = os.Symlink(target, path)
		} else {
			err = os.WriteFile(path, []byte(text), 0o755)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func render(folder string) kustomize.Result {
	return kustomize.Render([]kustomize.Request{{Folder: folder}})[0]
}

// problems gives the causes of the gaps and of the failure.
func problems(result kustomize.Result) string {
	var causes []string
	for _, gap := range result.Gaps {
		causes = append(causes, gap.Cause)
	}
	if result.Failure != nil {
		causes = append(causes, result.Failure.Cause)
	}
	return strings.Join(causes, "\n")
}

func TestRenderingsAreThoseOfTheRealKustomize(t *testing.T) {
	program, err := tools.Path(t.Context(), tools.Kustomize)
	if err != nil {
		t.Fatal(err)
	}
	const patch = "apiVersion: ray.io/v1\nkind: RayCluster\nmetadata: {name: ray}\nspec: {headGroupSpec: {template: {spec: {containers: [{name: log, image: log}]}}}}\n"
	overlays := map[string]string{
		"a-schema": "openapi: {path: schema.json}\npatches: [{path: patch.yaml}]",
		"b-merge":  "patchesStrategicMerge: [patch.yaml]",
		"names":    "namePrefix: a-\nnamespace: prod\ncommonLabels: {team: ml}\nimages: [{name: ray, newName: r.test/ray, newTag: '2.50'}]",
		"json":     "patches:\n- target: {kind: RayCluster}\n  patch: '- {op: add, path: /spec/suspend, value: true}'",
		"values":   "secretGenerator: [{name: s, literals: [A=b], envs: [env], files: [blob]}]\nconfigMapGenerator: [{name: c, behavior: merge, literals: [x=y]}]",
		"parts":    "components: [../part]\ntransformers: ['{apiVersion: builtin, kind: SuffixTransformer, metadata: {name: s}, suffix: -z, fieldSpecs: [{path: metadata/name}]}']",
		"replace":  "replacements: [{source: {kind: ConfigMap, fieldPath: data.a}, targets: [{select: {kind: RayCluster}, fieldPaths: [spec.rayVersion], options: {create: true}}]}]",
	}
	tree := files{
		"base/" + top: "\ufeffresources: [all.yaml]\r\n",
		"base/all.yaml": "apiVersion: ray.io/v1\nkind: RayCluster\nmetadata: {name: ray}\nspec:\n" +
			"  headGroupSpec: {template: &pod {spec: {containers: [{name: ray, image: ray}]}}}\n  workerGroupSpecs: [{template: *pod}]\n---\n" + configMap,
		"part/" + top: "kind: Component\ncommonAnnotations: {part: 'on'}",
		"values/env":  "K=v\r\n",
		"values/blob": "\xff\xfe\x00\x01",
		"a-schema/schema.json": `{"definitions": {"ray": {"x-kubernetes-group-version-kind": [{"group": "ray.io", "kind": "RayCluster", "version": "v1"}], "properties": ` +
			`{"spec": {"properties": {"headGroupSpec": {"properties": {"template": {"properties": {"spec": {"properties": ` +
			`{"containers": {"type": "array", "items": {"type": "object"}, "x-kubernetes-patch-merge-key": "name", "x-kubernetes-patch-strategy": "merge"}}}}}}}}}}}}}`,
		"a-schema/patch.yaml": patch,
		"b-merge/patch.yaml":  patch,
	}
	for name, text := range overlays {
		tree[name+"/"+top] = "resources: [../base]\n" + text
	}
	folder := tree.write(t)
	// One renderer then takes them all in turn, so that the first one's schema would show in the second.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var requests []kustomize.Request
	for _, name := range slices.Sorted(maps.Keys(overlays)) {
		requests = append(requests, kustomize.Request{Folder: filepath.Join(folder, name)})
	}
	for i, result := range kustomize.Render(requests) {
		want, err := exec.CommandContext(t.Context(), program, "build", requests[i].Folder).Output()
		if err != nil {
			t.Fatal(requests[i].Folder, err)
		}
		var got []string
		for _, object := range result.Objects {
			got = append(got, object.YAML)
		}
		if diff := cmp.Diff(string(want), strings.Join(got, "---\n")); diff != "" {
			t.Errorf("%s: %s\n%s", requests[i].Folder, problems(result), diff)
		}
	}
}

func TestASchemaIsLeftOutOnlyWhereNothingNeedsIt(t *testing.T) {
	const definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\n" +
		"spec:\n  versions:\n  - schema:\n      openAPIV3Schema:\n        type: object\n\n        title: deep\n    name: after\n---\n"
	for field, want := range map[string]string{"name": "after", "schema.openAPIV3Schema.title": "deep"} {
		folder := files{
			"all.yaml": definition + configMap,
			top: "resources: [all.yaml]\nreplacements: [{source: {kind: CustomResourceDefinition, fieldPath: spec.versions.0." + field + "}, " +
				"targets: [{select: {kind: ConfigMap}, fieldPaths: [data.a]}]}]",
		}.write(t)
		result := kustomize.Render([]kustomize.Request{{Folder: folder}})[0]
		if len(result.Objects) != 1 || !strings.Contains(result.Objects[0].YAML, "a: "+want) {
			t.Errorf("%s: got %v, want a ConfigMap with %q. %s", field, result.Objects, want, problems(result))
		}
	}
}

func TestNothingIsFetchedOrRun(t *testing.T) {
	var asked atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	defer server.Close()
	const spy = "#!/bin/sh\necho >\"${0%/*}/ran\"\n"
	bin := files{"git": spy, "helm": spy, "plugin": spy}.write(t)
	t.Setenv("PATH", bin)
	host := strings.TrimPrefix(server.URL, "http://")
	builtin := func(rest string) string { return "['{apiVersion: builtin, metadata: {name: a}, " + rest + "}']" }
	cases := map[string]files{
		"a linked kustomization":         {top: "-> prod.yaml", "prod.yaml": "resources: [" + server.URL + "/a/b.git//c]"},
		"a linked base":                  {top: "resources: [base]", "base/" + top: "-> x", "base/x": "resources: [" + server.URL + "/a/b.git]"},
		"a folder named like an address": {top: "resources: ['git@" + host + "/a/b']", "git@" + host + "/a/b/" + top: "namePrefix: a"},
		"a chart":                        {top: "helmCharts: [{name: a, repo: " + server.URL + "}]"},
		"a chart's generator":            {top: "generators: " + builtin("kind: HelmChartInflationGenerator, name: a")},
		"a built-in's patch":             {top: "transformers: " + builtin(`kind: PatchTransformer, path: "`+server.URL+`"`)},
		"a program": {top: "generators: [plugins]", "plugins/" + top: "resources: [a.yaml]", "plugins/a.yaml": "apiVersion: a/v1\nkind: A\nmetadata:\n  name: a\n" +
			"  annotations: {config.kubernetes.io/function: 'exec: {path: " + bin + "/plugin}'}"},
	}
	for _, address := range []string{server.URL + "/a.yaml", "git::" + server.URL + "/a/b.git", "git@" + host + "/a/b", "ssh://" + host + "/a/b", "file://" + bin + "/a.git"} {
		for _, field := range []string{
			"resources: [%q]", "bases: [%q]", "components: [%q]", "generators: [%q]", "transformers: [%q]", "validators: [%q]", "configurations: [%q]", "crds: [%q]",
			"openapi: {path: %q}", "patches: [{path: %q}]", "patchesStrategicMerge: [%q]", "patchesJson6902: [{path: %q, target: {name: a}}]", "replacements: [{path: %q}]",
			"secretGenerator: [{name: a, envs: [%q]}]", "configMapGenerator: [{name: a, files: [%q]}]",
		} {
			text := fmt.Sprintf(field, address)
			cases[text] = files{top: text}
		}
	}
	names := slices.Sorted(maps.Keys(cases))
	var requests []kustomize.Request
	for _, name := range names {
		requests = append(requests, kustomize.Request{Folder: cases[name].write(t)})
	}
	for i, result := range kustomize.Render(requests) {
		if said := problems(result); !strings.Contains(said, "raygate fetches nothing") && !strings.Contains(said, "raygate runs no") {
			t.Errorf("%s: %q", names[i], said)
		}
	}
	if _, err := os.Stat(filepath.Join(bin, "ran")); err == nil || asked.Load() > 0 {
		t.Errorf("a program was run (%t), or the server was asked (%d times)", err == nil, asked.Load())
	}
}

func TestLimits(t *testing.T) {
	bomb := configMap + "x0: &x0 [a, b, c, d, e, f, g, h, i, j]\n"
	for i := range 8 {
		bomb += fmt.Sprintf("x%d: &x%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*x%d, ", i), 10))
	}
	diamond := files{top: "resources: [./0]", "30/" + top: "namePrefix: a"}
	copies := "resources: [a.yaml]\npatches:\n- target: {kind: ConfigMap}\n  patch: |\n"
	for i := range 30 {
		diamond[fmt.Sprintf("%d/%s", i, top)] = fmt.Sprintf("resources: [../%[1]d, ../%[1]d/]", i+1)
		copies += fmt.Sprintf("    - {op: copy, from: /data, path: /data/k%d}\n", i)
	}
	plugin := fmt.Sprintf("apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: a}\npatch: %q\n", bomb)
	for name, test := range map[string]struct {
		files
		want string
	}{
		"aliases in a resource":        {files{top: "resources: [a.yaml]", "a.yaml": bomb}, "aliases expand"},
		"in one with no extension":     {files{top: "resources: [a]", "a": "-> b.txt", "b.txt": bomb}, "aliases expand"},
		"in the kustomization":         {files{top: bomb}, "aliases expand"},
		"in an inline patch":           {files{top: fmt.Sprintf("patches: [{patch: %q}]", bomb)}, "aliases expand"},
		"in an inline plugin's patch":  {files{top: fmt.Sprintf("transformers: [%q]", plugin)}, "aliases expand"},
		"an alias inside its anchor":   {files{top: "resources: [a.yaml]", "a.yaml": configMap + "x: &x [*x]"}, "inside the anchor"},
		"bases that multiply":          {diamond, "multiply to more than the limit"},
		"a patch that doubles its own": {files{top: copies, "a.yaml": configMap}, "more memory than the limit"},
		"a long document":              {files{top: "resources: [a.yaml]", "a.yaml": configMap + "x: " + strings.Repeat("x", 16<<20)}, "limit of 16 MiB"},
		"a file of another folder":     {files{top: "secretGenerator: [{name: a, files: [b]}]", "b": "-> " + files{"c": "d"}.write(t) + "/c"}, "outside the folders"},
	} {
		if result := render(test.write(t)); result.Failure == nil || !strings.Contains(result.Failure.Cause, test.want) {
			t.Errorf("%s: got %q, want %q", name, problems(result), test.want)
		}
	}

	folder := files{top: "secretGenerator: [{name: a, files: [huge]}]", "huge": ""}.write(t)
	if err := os.Truncate(filepath.Join(folder, "huge"), 129<<20); err != nil {
		t.Fatal(err)
	}
	if said := problems(render(folder)); !strings.Contains(said, "limit of 128 MiB") {
		t.Errorf("a huge file: %q", said)
	}
}

func TestAnErrorNamesItsCauseAndQuotesNothing(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {key: hunter2}\n"
	for text, want := range map[string]string{
		"secretGenerator: [{name: a, literals: [A=hunter2, 'B:hunter2']}]":                                            "not KEY=value",
		"secretGenerator: [{name: a, literals: [hunter2=a, hunter2=b]}]":                                              "a key twice",
		"secretGenerator: [{name: a, literals: [{hunter2: a}]}]":                                                      "`literals` has a value of the wrong type",
		"secretGenerator: [{name: a, hunter2: a}]":                                                                    "unknown field",
		"secretGenerator: [{name: a, envs: [latin.env]}]":                                                             "not UTF-8",
		"secretGenerator: [{name: a, envs: [A=hunter2]}]":                                                             "does not exist",
		"secretGenerator: [{name: a, envs: [hunter2]}]":                                                               "does not exist",
		"patches: [{path: password hunter2}]":                                                                         "does not exist",
		"secretGenerator: [{name: a, files: [A=hunter2]}]":                                                            "does not exist",
		"secretGenerator: [{name: a, behavior: merge, literals: [A=hunter2]}]":                                        "no base has",
		"secretGenerator: [{name: a, literals: [*hunter2]}]":                                                          "not valid YAML",
		"resources: ['https://a:hunter2@127.0.0.1:1/b.git?token=hunter2']":                                            "is remote",
		"resources: [s.yaml, ./s.yaml]":                                                                               "includes Secret s twice",
		"resources: [nameless.yaml]":                                                                                  "no metadata.name",
		"resources: [broken.yaml]":                                                                                    "not valid YAML",
		"resources: [twice.yaml]":                                                                                     "a key twice",
		"patches: [{path: s.yaml}]":                                                                                   "patches Secret s, which none",
		"patchesStrategicMerge: [s.yaml]":                                                                             "patches Secret s, which none",
		"patchesStrategicMerge: ['stringData: hunter2']":                                                              "does not exist",
		"patches: [{patch: 'stringData: hunter2'}]":                                                                   "neither a strategic merge patch",
		"patches: [{patch: '[{\"op\": \"add\", \"path\": \"/a\", \"value\": \"hunter2\"}]'}]":                         "has no target",
		"resources: [s.yaml]\npatches: [{target: {name: s}, patch: '- {op: add, path: /a/hunter2, value: hunter2}'}]": "add operation",
		"resources: [s.yaml]\nreplacements: [{source: {name: s, fieldPath: stringData.key, options: {delimiter: /, index: 3}}, targets: [{select: {name: s}}]}]": "does not fit",
	} {
		folder := files{
			top: text, "s.yaml": secret, "latin.env": "A=hunter2\xe9", "nameless.yaml": strings.Replace(secret, "name: s", "", 1),
			"broken.yaml": secret + "data: *hunter2", "twice.yaml": secret + "data: {hunter2: a, hunter2: b}",
		}.write(t)
		if said := problems(render(folder)); !strings.Contains(said, want) || strings.Contains(said, "hunter") {
			t.Errorf("%s: got %q, want %q", text, said, want)
		}
	}
}
