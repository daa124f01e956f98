package pairs

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func TestGaps(t *testing.T) {
	const lowered, raised = "severities: {image-not-found: warning}", "severities: {version-skew: error}"
	for name, test := range map[string]struct{ errors, warnings, match, want string }{
		"alike":                    {errors: lowered, warnings: lowered},
		"lowered on one":           {errors: lowered, want: "a sets image-not-found to warning and b does not"},
		"raised on one":            {warnings: raised, want: "b sets version-skew to error and a does not"},
		"reported twice, not lost": {errors: raised},
		"ignored on purpose":       {errors: lowered, warnings: "severities: {image-not-found: ignore}"},
		"failClosed on the wrong":  {warnings: "failClosed: true", want: "neither reports provider-unavailable"},
		"no pair":                  {errors: lowered, match: "namespaces: [ml]"},
	} {
		t.Run(name, func(t *testing.T) {
			got := strings.Join(Gaps([]*unstructured.Unstructured{
				parse(t, "{kind: RayGate, metadata: {name: a}, spec: {match: {}, parameters: {"+test.errors+"}}}"),
				parse(t, "{kind: RayGate, metadata: {name: b}, spec: {match: {"+test.match+"}, parameters: {report: warnings, "+test.warnings+"}}}"),
			}), "\n")
			if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &object.Object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestOnlyExactTwinsAreJoined(t *testing.T) {
	constraint := func(name, kind, reports, exempt string) *unstructured.Unstructured {
		return parse(t, fmt.Sprintf("{kind: %s, metadata: {name: %s}, spec: {enforcementAction: %s, parameters: {report: %[3]s, exemptImages: [%s]}}}", kind, name, reports, exempt))
	}
	var got []string
	for _, joined := range Join([]*unstructured.Unstructured{
		constraint("a", "A", "errors", "p"), constraint("b", "B", "warnings", "p"), constraint("c", "A", "warnings", "q"),
		constraint("d", "A", "errors", "p"), constraint("e", "A", "warnings", "p"),
	}) {
		reports, _, _ := unstructured.NestedString(joined.Object, "spec", "parameters", "report")
		got = append(got, joined.GetName()+joined.GetAnnotations()[WarningsName]+" "+reports)
	}
	if want := "[ae all b warnings c warnings d errors]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
