package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// output runs a tool that needs no cluster. The error holds what it wrote to standard error.
func output(t *testing.T, tool tools.Tool, args ...string) (string, error) {
	program, err := tools.Path(t.Context(), tool)
	check(t, err)
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %s%s", err, out, stderr.String())
	}
	return string(out), nil
}

func renderChart(t *testing.T, path, values string, flags ...string) (string, error) {
	return output(t, tools.Helm, slices.Concat([]string{
		"template", "raygate", path, "-n", namespace, "--kube-version", "1.34.0", "-f", file(t, "image: {repository: registry.test/raygate}"), "-f", file(t, values),
	}, flags)...)
}

type objects map[string]*unstructured.Unstructured

// byName returns the objects by "Kind/name".
func byName(t *testing.T, text string) objects {
	all, err := stack.Decode([]byte(text))
	check(t, err)
	named := objects{}
	for _, object := range all {
		named[object.GetKind()+"/"+object.GetName()] = object
	}
	return named
}

func rendered(t *testing.T, values string, flags ...string) objects {
	text, err := renderChart(t, chart, values, flags...)
	check(t, err)
	return byName(t, text)
}

// constraintsSpec is the part of ConfigMap raygate-installation that describes the constraints.
type constraintsSpec struct {
	Kinds, UnusedKinds []string
	Items              []struct {
		Metadata struct{ Name string }
		Spec     struct {
			EnforcementAction string
			Match             struct {
				Namespaces []string
				Kinds      []struct{ APIGroups, Kinds []string }
			}
			Parameters json.RawMessage
		}
	}
}

func (o objects) constraints(t *testing.T) constraintsSpec {
	text, _, err := unstructured.NestedString(o["ConfigMap/raygate-installation"].Object, "data", "installation.yaml")
	check(t, err)
	var installation struct{ Constraints constraintsSpec }
	check(t, yaml.Unmarshal([]byte(text), &installation))
	return installation.Constraints
}

// summaries maps each constraint's name to its action and parameters, less the default of `repair`.
func (c constraintsSpec) summaries() map[string]string {
	all := map[string]string{}
	for _, item := range c.Items {
		all[item.Metadata.Name] = item.Spec.EnforcementAction + " " + strings.Replace(string(item.Spec.Parameters), `"repair":"auto",`, "", 1)
	}
	return all
}

func (c constraintsSpec) expectSummaries(t *testing.T, want map[string]string) {
	t.Helper()
	got := c.summaries()
	maps.DeleteFunc(got, func(name, _ string) bool { return want[name] == "" })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func pairOverrides(errors, warnings string) string {
	return fmt.Sprintf("constraints: {overrides: {ray-image-pull: {parameters: {%s}}, ray-image-pull-warnings: {parameters: {%s}}}}", errors, warnings)
}

func TestBadValuesAreNamed(t *testing.T) {
	for values, want := range map[string]string{
		"image: {repository: ''}":                        "make push",
		"mode: deny":                                     "audit-only",
		"failclosed: true":                               "failclosed",
		"config: {network: {allowHosts: [a]}}":           "allowHosts",
		"config: {secrets: {namespaces: [a]}}":           "secrets",
		"severities: {image-gone: error}":                "no template has the code image-gone",
		"constraints: {overrides: {ray-images: {a: b}}}": "no constraint is named ray-images",
		"certificates: {source: existing}":               "certificates.existingSecret",
		"mutators: {enabled: true}":                      "mutators.streamNamespaces",
		"constraints: {layout: single}":                  "combined",
		"kinds: [Pod]":                                   `"Pod" is unknown; the kinds are RayCluster, RayJob`,
		"kinds: [Notebook]":                              "Notebook needs constraints.layout=combined",

		"constraints: {overrides: {raygate-warnings: {enforcementAction: dryrun}}}": "raygate-warnings exists only with constraints.layout=combined",
		"kinds: [AppWrapper]\n" + mixed:                                             "AppWrapper would not get the checks of RayImagePull",

		pairOverrides("severities: {image-invalid: warning}", "severities: {image-invalid: error}"): "neither would report image-invalid",
		pairOverrides("failClosed: false", "failClosed: true"):                                      "neither would report provider-unavailable",
	} {
		if _, err := renderChart(t, chart, values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error with %q, got %v", values, want, err)
		}
	}
}

func TestEachConstraintGetsTheValuesThatItsTemplateKnows(t *testing.T) {
	spec := rendered(t, `
failClosed: true
repair: always
pinDigests: true
exemptImages: ["legacy.test/**"]
severities: {image-not-found: warning, operator-not-found: ignore}
match: {namespaces: [ml]}
constraints: {overrides: {ray-finalizer-rbac: {enforcementAction: warn, parameters: {failClosed: false}}}}
`).constraints(t)
	for _, item := range spec.Items {
		check(t, expect(slices.Equal(item.Spec.Match.Namespaces, []string{"ml"}), "%s matches %v", item.Metadata.Name, item.Spec.Match))
	}
	spec.expectSummaries(t, map[string]string{
		"ray-image-pull":              `deny {"exemptImages":["legacy.test/**"],"failClosed":true,"pinDigests":true,"repair":"always","report":"errors","severities":{"image-not-found":"warning"}}`,
		"ray-finalizer-rbac":          `warn {"failClosed":false,"report":"errors","severities":{"operator-not-found":"ignore"}}`,
		"ray-finalizer-rbac-warnings": `warn {"failClosed":false,"report":"warnings","severities":{"operator-not-found":"ignore"}}`,
	})
}

func TestAnOverriddenSeverityReachesTheTwin(t *testing.T) {
	for name, c := range map[string]struct{ onErrors, onWarnings, errors, warnings string }{
		"lowered on the denying constraint":   {"severities: {image-invalid: warning}", "", "warning", "warning"},
		"raised on the denying constraint":    {"severities: {image-invalid: error}", "", "error", "error"},
		"raised on the warning constraint":    {"", "severities: {image-invalid: error}", "error", "error"},
		"two values that both report it stay": {"severities: {image-invalid: error}", "severities: {image-invalid: warning}", "error", "warning"},
		"ignore stays where it was set":       {"severities: {image-invalid: error}", "severities: {image-invalid: ignore}", "error", "ignore"},
	} {
		t.Run(name, func(t *testing.T) {
			rendered(t, pairOverrides(c.onErrors, c.onWarnings)).constraints(t).expectSummaries(t, map[string]string{
				"ray-image-pull":          `deny {"report":"errors","severities":{"image-invalid":"` + c.errors + `"}}`,
				"ray-image-pull-warnings": `warn {"report":"warnings","severities":{"image-invalid":"` + c.warnings + `"}}`,
			})
		})
	}
}

func TestOverridingTheWarningsLiftsNoDenial(t *testing.T) {
	for _, override := range []string{"severities: {image-invalid: ignore}", "severities: {image-invalid: warning}", "failClosed: false"} {
		rendered(t, "failClosed: true\n"+pairOverrides("", override)).constraints(t).
			expectSummaries(t, map[string]string{"ray-image-pull": `deny {"failClosed":true,"report":"errors"}`})
	}
}

func TestFailingClosedOnTheWarningsReachesTheTwin(t *testing.T) {
	rendered(t, pairOverrides("", "failClosed: true")).constraints(t).
		expectSummaries(t, map[string]string{"ray-image-pull": `deny {"failClosed":true,"report":"errors"}`})
}

func TestRayGateLeavesOverriddenTemplatesToTheirOwnPairs(t *testing.T) {
	spec := rendered(t, `
pinDigests: true
severities: {version-skew: error, secret-missing: error}
constraints: {layout: combined, overrides: {ray-versions: {enforcementAction: warn}, raygate: {parameters: {failClosed: true}}}}
`).constraints(t)
	check(t, expect(len(spec.Items) == 4, "got %v", spec.summaries()))
	spec.expectSummaries(t, map[string]string{
		"ray-versions":          `warn {"report":"errors","severities":{"version-skew":"error"}}`,
		"ray-versions-warnings": `warn {"report":"warnings","severities":{"version-skew":"error"}}`,
		"raygate":               `deny {"failClosed":true,"pinDigests":true,"report":"errors","severities":{"secret-missing":"error","version-skew":"ignore"}}`,
		"raygate-warnings":      `warn {"failClosed":true,"pinDigests":true,"report":"warnings","severities":{"secret-missing":"error","version-skew":"ignore"}}`,
	})

	got := rendered(t, "pinDigests: true\n"+mixed).constraints(t).summaries()
	check(t, expect(strings.Contains(got["ray-image-pull"], "pinDigests") && !strings.Contains(got["raygate"], "pinDigests"), "want only ray-image-pull to pin: %v", got))
}

// Replicas from before RayGate delete at once whatever `kinds` lists and `items` lacks.
func TestKindsListsOnlyWhatAnOlderReplicaMayPrune(t *testing.T) {
	const five = "RayFinalizerRBAC RayImagePull RayImageStreams RayPullSecrets RayVersions"
	for values, want := range map[string]string{
		"": "[" + five + "] [RayGate]",
		// These two values are absent after `helm upgrade --reuse-values` from a chart that had neither.
		"{kinds: null, constraints: {layout: null}}": "[" + five + "] [RayGate]",
		combined:                       "[RayGate] [" + five + "]",
		mixed:                          "[RayImagePull RayGate] [RayFinalizerRBAC RayImageStreams RayPullSecrets RayVersions]",
		"constraints: {create: false}": "[RayFinalizerRBAC RayGate RayImagePull RayImageStreams RayPullSecrets RayVersions] []",
	} {
		spec := rendered(t, values).constraints(t)
		if got := fmt.Sprint(spec.Kinds, spec.UnusedKinds); got != want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}

func TestKindsSetTheConstraintsAndTheWebhookAlike(t *testing.T) {
	const (
		rayKinds     = "{[ray.io] [RayCluster RayJob RayService RayCronJob]}"
		rayResources = "[ray.io] [rayclusters rayjobs rayservices raycronjobs]"
	)
	for _, c := range []struct{ values, match, rules string }{
		{"", rayKinds, rayResources},
		{"kinds: [rayjob]", "{[ray.io] [RayJob]}", "[ray.io] [rayjobs]"},
		{"kinds: [Notebook]\n" + combined, "{[kubeflow.org] [Notebook]} " + rayKinds, "[kubeflow.org] [notebooks], " + rayResources},
		{"kinds: [AppWrapper, RayJob]\n" + combined, "{[ray.io] [RayJob]} {[workload.codeflare.dev] [AppWrapper]}", "[ray.io] [rayjobs], [workload.codeflare.dev] [appwrappers]"},
	} {
		all := rendered(t, c.values)
		for _, item := range all.constraints(t).Items {
			if got := fmt.Sprint(item.Spec.Match.Kinds); got != "["+c.match+"]" {
				t.Errorf("%s: %s matches %s", c.values, item.Metadata.Name, got)
			}
		}
		var configuration admissionv1.MutatingWebhookConfiguration
		check(t, runtime.DefaultUnstructuredConverter.FromUnstructured(all["MutatingWebhookConfiguration/raygate"].Object, &configuration))
		var rules []string
		for _, rule := range configuration.Webhooks[0].Rules {
			rules = append(rules, fmt.Sprint(rule.APIGroups, rule.Resources))
		}
		if got := strings.Join(rules, ", "); got != c.rules {
			t.Errorf("%s: the webhook's rules are %s", c.values, got)
		}
	}

	all := rendered(t, "{kinds: [RayJob], mutators: {enabled: true, streamNamespaces: [a]}}")
	check(t, expect(all["Assign/raygate-rayjob-head-containers"] != nil && all["Assign/raygate-raycluster-head-containers"] == nil, "want mutators for RayJob alone"))
}

func TestOptionalObjects(t *testing.T) {
	plain := rendered(t, "")
	full := rendered(t, "{certificates: {source: cert-manager}, monitoring: {serviceMonitor: true, prometheusRule: true}}", "--api-versions", "config.openshift.io/v1")
	for _, name := range []string{
		"Certificate/raygate", "Certificate/raygate-ca", "Issuer/raygate-ca", "Issuer/raygate-self-signed",
		"ServiceMonitor/raygate", "PrometheusRule/raygate", "Role/raygate-registry-cas",
	} {
		check(t, expect(plain[name] == nil && full[name] != nil, "want %s only when asked for", name))
	}
	secret, _, err := unstructured.NestedString(full["Certificate/raygate"].Object, "spec", "secretName")
	check(t, err)
	for _, name := range []string{"Role/raygate", "ConfigMap/raygate-installation"} {
		text, err := full[name].MarshalJSON()
		check(t, expect(err == nil && strings.Contains(string(text), secret), "%s does not name Secret %s", name, secret))
	}
}
