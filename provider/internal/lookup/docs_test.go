package lookup_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/types"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const lookupsManual = "../../../docs/reference/lookups.md"

func firstGroups(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestTheManualHasEveryField(t *testing.T) {
	manual := readText(t, lookupsManual)
	var check func(shape reflect.Type)
	check = func(shape reflect.Type) {
		for shape.Kind() == reflect.Pointer || shape.Kind() == reflect.Slice {
			shape = shape.Elem()
		}
		if shape.Kind() != reflect.Struct {
			return
		}
		var fields []string
		for field := range shape.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "-" {
				continue
			}
			fields = append(fields, name)
			check(field.Type)
		}
		_, section, _ := strings.Cut(manual, "\n## "+shape.Name()+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		documented := firstGroups("(?m)^\\| `(\\w+)` \\|", section)
		lt.Equal(t, "the fields of "+shape.Name(), slices.Sorted(slices.Values(fields)), slices.Sorted(slices.Values(documented)))
	}
	check(reflect.TypeFor[facts.Key]())
	for name, answer := range lookup.UnknownAnswers() {
		if !strings.Contains(manual, "\n| `"+string(name)+"` |") {
			t.Errorf("the manual does not list lookup %q", name)
		}
		check(reflect.TypeOf(answer))
	}
}

func TestTheManualHasEveryValue(t *testing.T) {
	manual := readText(t, lookupsManual)
	sources, _ := filepath.Glob("../facts/*.go")
	var values []string
	for _, source := range sources {
		values = append(values, firstGroups(`(?m)^\t[A-Z]\w+ +[A-Z]\w+ = "(.+)"$`, readText(t, source))...)
	}
	if !slices.Contains(values, string(facts.PullWorks)) {
		t.Fatalf("found only the constants %q", values)
	}
	for _, value := range values {
		if !strings.Contains(manual, "`"+value+"`") {
			t.Errorf("the manual does not mention %q", value)
		}
	}
}

func TestTheManualsTemplate(t *testing.T) {
	var template struct {
		Spec struct {
			Targets []struct {
				Code []struct{ Source struct{ Rego string } }
			}
		}
	}
	if err := yaml.Unmarshal([]byte(firstGroups("(?s)```yaml\n(.*?)```", readText(t, lookupsManual))[0]), &template); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		uid, platform string
		violations    int
	}{{"u", "linux/arm64", 0}, {"", "linux/arm64", 0}, {"u", "linux/amd64", 1}, {"u", "", 1}} {
		provider := func(_ rego.BuiltinContext, request *ast.Term) (*ast.Term, error) {
			text := request.Get(ast.StringTerm("keys")).Get(ast.IntNumberTerm(0)).Value.(ast.String)
			key, err := lookup.ParseKey(string(text))
			lt.Equal(t, "key", []any{nil, "ml", "ray", []string{"s"}, c.uid, c.uid == ""}, []any{err, key.Namespace, key.Image, key.Secrets, key.Request, key.Period != 0})
			if c.platform == "" {
				return ast.MustParseTerm(`{"responses": null, "system_error": "down"}`), nil
			}
			value, err := ast.InterfaceToValue(map[string]any{"responses": [][]any{{string(text), facts.Pull{Platforms: []string{c.platform}}}}})
			return ast.NewTerm(value), err
		}
		results, err := rego.New(
			rego.Query("data.rayheadarm64.violation[_]"),
			rego.Module("example.rego", template.Spec.Targets[0].Code[0].Source.Rego),
			rego.Function1(&rego.Function{Name: "external_data", Decl: types.NewFunction(types.Args(types.A), types.A)}, provider),
			rego.ParsedInput(ast.MustParseTerm(`{"review": {"uid": "`+c.uid+`", "object": {"metadata": {"namespace": "ml"}, "spec": {"headGroupSpec":
				{"template": {"spec": {"containers": [{"image": "ray"}], "imagePullSecrets": [{"name": "s"}]}}}}}}}`).Value),
		).Eval(t.Context())
		if err != nil || len(results) != c.violations {
			t.Errorf("%+v: got %v, %v", c, results, err)
		}
	}
}
