package lookup_test

import (
	goast "go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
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

func TestTheManualLinksEveryLookupToItsAnswer(t *testing.T) {
	manual := readText(t, lookupsManual)
	for name, answer := range lookup.UnknownAnswers() {
		files := firstGroups("(?m)^\\| \\[`"+string(name)+"`\\]\\((.+?)\\)", manual)
		if len(files) != 1 {
			t.Errorf("the manual lists lookup %q %d times", name, len(files))
			continue
		}
		declaration := "\ntype " + reflect.TypeOf(answer).Name() + " struct {"
		if !strings.Contains(readText(t, filepath.Join(filepath.Dir(lookupsManual), files[0])), declaration) {
			t.Errorf("the manual links lookup %q to %s, which does not declare its answer", name, files[0])
		}
	}
}

// The manual leaves the fields to the comments in package facts.
func TestEveryFieldOfTheFactsHasAComment(t *testing.T) {
	sources, err := filepath.Glob("../facts/*.go")
	if err != nil || len(sources) == 0 {
		t.Fatalf("found no source of package facts: %v", err)
	}
	positions := token.NewFileSet()
	for _, source := range sources {
		file, err := parser.ParseFile(positions, source, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for node := range goast.Preorder(file) {
			field, ok := node.(*goast.Field)
			if ok && field.Tag != nil && field.Doc == nil {
				t.Errorf("%s: the field %s has no comment", positions.Position(field.Pos()), field.Tag.Value)
			}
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
