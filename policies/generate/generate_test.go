package main

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	"github.com/open-policy-agent/gatekeeper/v3/apis"
	"github.com/open-policy-agent/gatekeeper/v3/apis/mutations/unversioned"
	mutationsv1 "github.com/open-policy-agent/gatekeeper/v3/apis/mutations/v1"
	assignmutator "github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/mutators/assign"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/yaml"
)

const root = "../.."

func rendered(t *testing.T) map[string][]byte {
	t.Helper()
	files, err := render(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files := rendered(t)
	committed, err := existing(root)
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(committed)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(files)), committed); diff != "" {
		t.Fatalf("run `make generate`:\n%s", diff)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join(root, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run `make generate` (%v)", name, err)
		}
	}
}

func TestTemplatesAndMutatorsFitGatekeepersTypes(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := apis.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	strict := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	checked := map[string]int{}
	for name, content := range rendered(t) {
		if !strings.HasPrefix(name, "templates/") && path.Dir(name) != "constraints/mutators" {
			continue
		}
		for documents := yaml.NewYAMLToJSONDecoder(bytes.NewReader(content)); ; {
			var document runtime.RawExtension
			if err := documents.Decode(&document); errors.Is(err, io.EOF) {
				break
			}
			object, gvk, err := strict.Decode(document.Raw, nil, nil)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			switch typed := object.(type) {
			case *templatesv1.ConstraintTemplate:
				_, err = typed.ToVersionless()
			case *mutationsv1.Assign:
				var plain unversioned.Assign
				if err = scheme.Convert(typed, &plain, nil); err == nil {
					err = assignmutator.IsValidAssign(&plain)
				}
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
			checked[gvk.Kind]++
		}
	}
	if want := map[string]int{"ConstraintTemplate": 12, "Assign": 49}; !maps.Equal(checked, want) {
		t.Errorf("checked %v, want %v", checked, want)
	}
}

func TestOnlyGatorsRenderingReadsTheInventory(t *testing.T) {
	for name, content := range rendered(t) {
		forGator := path.Dir(name) == "templates/gator"
		if got := bytes.Contains(content, []byte("data.inventory")); got != forGator {
			t.Errorf("%s reads the inventory: %t", name, got)
		}
		if forGator && bytes.Contains(content, []byte("external_data")) {
			t.Errorf("%s calls external_data, which gator cannot compile", name)
		}
	}
}

func codesOf(t *testing.T, source, kind string) []string {
	t.Helper()
	layout := "split"
	if kind == "RayGate" {
		layout = "combined"
	}
	policies, libs, err := load(os.DirFS(".."), source, layout)
	if err != nil {
		t.Fatal(err)
	}
	needed, err := libs.neededBy(policies[slices.IndexFunc(policies, func(p policy) bool { return p.Kind == kind })].entry)
	if err != nil {
		t.Fatal(err)
	}
	codes, err := codesIn(needed)
	if err != nil {
		t.Fatal(err)
	}
	return codes
}

func TestEveryCodeHasASectionInTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(root, "docs", "findings.md"))
	if err != nil {
		t.Fatal(err)
	}
	var documented []string
	for _, heading := range regexp.MustCompile(`(?m)^### ([a-z]+(?:-[a-z]+)+)$`).FindAllSubmatch(manual, -1) {
		documented = append(documented, string(heading[1]))
	}
	slices.Sort(documented)
	given := slices.Concat(codesOf(t, "provider", "RayGate"), codesOf(t, "gator", "RayGate"))
	slices.Sort(given)
	if diff := cmp.Diff(slices.Compact(given), documented); diff != "" {
		t.Errorf("the codes that RayGate gives (-) and the sections of docs/findings.md (+) differ:\n%s", diff)
	}
}

// Constraints of these kinds are in use, so they keep their codes and get no new ones.
func TestTheSingleTopicTemplatesKeepTheirCodes(t *testing.T) {
	for kind, want := range map[string]string{
		"RayImagePull":     "image-invalid image-not-found platform-mismatch pull-unauthorized pull-unverified registry-blocked secret-not-inherited short-name-ambiguous",
		"RayPullSecrets":   "account-missing codeflare-restart-loop secret-ignored secret-missing secret-not-mountable secret-undecodable",
		"RayImageStreams":  "imagestream-import-failed imagestream-pull-forbidden imagestream-tag-missing imagestream-unresolved",
		"RayFinalizerRBAC": "finalizer-forbidden operator-not-found",
		"RayVersions":      "version-skew",
	} {
		own := slices.DeleteFunc(codesOf(t, "provider", kind), func(code string) bool {
			return slices.Contains([]string{"provider-unavailable", "workload-too-large", "repair-undone"}, code)
		})
		if got := strings.Join(own, " "); got != want {
			t.Errorf("%s gives %s, want %s", kind, got, want)
		}
	}
}

func TestACodeThatIsNoLiteralIsRefused(t *testing.T) {
	m, err := parse(fstest.MapFS{"rules/a/a.rego": {Data: []byte(`package lib.a
findings contains {"code": concat("-", ["a", "b"])}`)}}, "rules/a/a.rego")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := codesIn([]module{m}); err == nil || !strings.Contains(err.Error(), "rules/a/a.rego:2") {
		t.Errorf("got %v", err)
	}
}
