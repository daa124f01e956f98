package install

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

func render(t *testing.T, values string, flags ...string) (string, error) {
	helm, err := tools.Path(t.Context(), tools.Helm)
	check(t, err)
	out, err := exec.CommandContext(t.Context(), helm, slices.Concat([]string{
		"template", "raygate", chart, "-n", namespace, "--kube-version", "1.34.0", "-f", file(t, "image: {repository: registry.test/raygate}"), "-f", file(t, values),
	}, flags)...).CombinedOutput()
	return string(out), err
}

// rendered returns the chart's objects by "Kind/name".
func rendered(t *testing.T, values string, flags ...string) map[string]*unstructured.Unstructured {
	text, err := render(t, values, flags...)
	check(t, expect(err == nil, "%s", text))
	objects, err := stack.Decode([]byte(text))
	check(t, err)
	byName := map[string]*unstructured.Unstructured{}
	for _, object := range objects {
		byName[object.GetKind()+"/"+object.GetName()] = object
	}
	return byName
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
	} {
		if out, err := render(t, values); err == nil || !strings.Contains(out, want) {
			t.Errorf("%s: want an error with %q, got %.300s", values, want, out)
		}
	}
}

func TestEachConstraintGetsTheValuesThatItsTemplateKnows(t *testing.T) {
	objects := rendered(t, `
failClosed: true
repair: always
pinDigests: true
exemptImages: ["legacy.test/**"]
severities: {image-not-found: warning, operator-not-found: ignore}
match: {namespaces: [ml]}
constraints: {overrides: {ray-finalizer-rbac: {enforcementAction: warn, parameters: {failClosed: false}}}}
`)
	text, _, err := unstructured.NestedString(objects["ConfigMap/raygate-installation"].Object, "data", "installation.yaml")
	check(t, err)
	var installation struct {
		Constraints struct {
			Items []struct {
				Metadata struct{ Name string }
				Spec     struct {
					EnforcementAction string
					Match             struct{ Namespaces []string }
					Parameters        json.RawMessage
				}
			}
		}
	}
	check(t, yaml.Unmarshal([]byte(text), &installation))
	got := map[string]string{}
	for _, item := range installation.Constraints.Items {
		check(t, expect(slices.Equal(item.Spec.Match.Namespaces, []string{"ml"}), "%s matches %v", item.Metadata.Name, item.Spec.Match))
		got[item.Metadata.Name] = item.Spec.EnforcementAction + " " + string(item.Spec.Parameters)
	}
	for name, want := range map[string]string{
		"ray-image-pull":              `deny {"exemptImages":["legacy.test/**"],"failClosed":true,"pinDigests":true,"repair":"always","report":"errors","severities":{"image-not-found":"warning"}}`,
		"ray-finalizer-rbac":          `warn {"failClosed":false,"report":"errors","severities":{"operator-not-found":"ignore"}}`,
		"ray-finalizer-rbac-warnings": `warn {"failClosed":true,"report":"warnings","severities":{"operator-not-found":"ignore"}}`,
	} {
		if diff := cmp.Diff(want, got[name]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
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

func TestManifestsHoldNoSecretAndNoUID(t *testing.T) {
	objects, err := stack.Read("deploy/manifests/enforce/*.yaml")
	check(t, err)
	for _, object := range objects {
		text, err := object.MarshalJSON()
		check(t, err)
		holdsData := object.GetKind() == "Secret" && (object.Object["data"] != nil || object.Object["stringData"] != nil)
		check(t, expect(!holdsData && !strings.Contains(string(text), "/v1/repair/") && !strings.Contains(string(text), "runAsUser"), "%s", text))
	}
}
