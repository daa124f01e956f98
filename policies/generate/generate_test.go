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
	if want := map[string]int{"ConstraintTemplate": 10, "Assign": 49}; !maps.Equal(checked, want) {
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

func TestEveryCodeIsDeclaredAndDocumented(t *testing.T) {
	policies, _, err := load(os.DirFS(".."), "provider")
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile(filepath.Join(root, "docs", "findings.md"))
	if err != nil {
		t.Fatal(err)
	}
	// A repair-only finding has no severity to change, and users never see its code.
	emitted := regexp.MustCompile(`"code": "([a-z-]+)",\s*"severity": (?:[^"]|"[ew])`)
	for _, p := range policies {
		for _, code := range p.Codes {
			if !bytes.Contains(manual, []byte("| `"+code+"` |")) {
				t.Errorf("docs/findings.md has no row for %s", code)
			}
		}
		sources, err := filepath.Glob(filepath.Join("..", strings.ToLower(p.Kind), "*.rego"))
		if err != nil || len(sources) == 0 {
			t.Fatalf("no sources for %s: %v", p.Kind, err)
		}
		for _, name := range sources {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range emitted.FindAllSubmatch(text, -1) {
				if code := string(match[1]); !slices.Contains(p.Codes, code) {
					t.Errorf("%s gives %s, which the METADATA of %s does not list", name, code, p.Kind)
				}
			}
		}
	}
}
