package operator_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/operator"
	"github.com/raygate/raygate/test/tools"
)

const kubeRayLabel = "app.kubernetes.io/component: kuberay-operator"

var butSettings = cmpopts.IgnoreFields(operator.KubeRay{}, "Settings")

func operatorsIn(t *testing.T, manifest string) operator.Deployments {
	t.Helper()
	found, err := operator.ReadDeployments(t.Context(), ct.Files(t, true, manifest))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestWhatLooksLikeKubeRay(t *testing.T) {
	for _, c := range []struct {
		labels, image string
		want          int
	}{
		{kubeRayLabel, "corp.test/x", 1},
		{"app: x", "quay.io/kuberay/operator:v1.7.0", 1},
		{"app: x", "kuberay/operator", 1},
		{"app: x", "mirror.test:5000/rhoai/odh-kuberay-operator-controller-rhel9@sha256:00", 1},
		{"app: x", "quay.io/kuberay/apiserver:v1.7.0", 0},
		{"app: x", "quay.io/other/operator:kuberay-operator", 0},
	} {
		if got := operatorsIn(t, ct.Deployment("ops/op", c.labels, "op", "image: '"+c.image+"'")).KubeRay; len(got) != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestWatchedNamespaces(t *testing.T) {
	for container, want := range map[string][]string{
		"":                                  nil,
		"args: [--watch-namespace, 'a,b']":  {"a", "b"},
		"args: ['--watch-namespace=a,b']":   {"a", "b"},
		"command: [m, -watch-namespace, a]": {"a"},
		"args: [-watch-namespace=a, --watch-namespace=b]":                                                              {"b"},
		`command: [sh, -c, 'm --watch-namespace "a,b" -v 2']`:                                                          {"a", "b"},
		"args: [--watch-namespace, '', --metrics-addr=:80]":                                                            nil,
		"args: ['--watch-namespace=a,']":                                                                               nil,
		"args: [--watch-namespace]":                                                                                    nil,
		"args: ['--watch-namespace=$(FROM_A_CONFIG_MAP)']":                                                             nil,
		"args: ['--watch-namespace=$(N)'], env: [{name: 'N', value: a}]":                                               {"a"},
		"args: ['--watch-namespace=$(N)'], env: [{name: 'N', valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]": {"ops"},
	} {
		got := operatorsIn(t, ct.Deployment("ops/op", kubeRayLabel, "", container)).KubeRay
		if diff := cmp.Diff([]operator.KubeRay{{Account: rbac.Account{Namespace: "ops", Name: "default"}, Namespaces: want}}, got, butSettings); diff != "" {
			t.Errorf("%s:\n%s", container, diff)
		}
	}
}

func TestTheConfigFileReplacesTheFlags(t *testing.T) {
	deployment := ct.Object("apps/v1", "Deployment", "ops/op", `spec: {template: {metadata: {labels: {`+kubeRayLabel+`}}, spec: {
  volumes: [{name: config, configMap: {name: settings}}],
  containers: [{args: [--watch-namespace=flag, --config=/etc/kuberay/config.yaml], volumeMounts: [{name: config, mountPath: /etc/kuberay}]}]}}}`)
	settings := ct.Object("v1", "ConfigMap", "ops/settings", "data: {config.yaml: 'watchNamespace: a,b'}")
	for manifest, want := range map[string][]string{deployment + settings: {"a", "b"}, deployment: nil} {
		if diff := cmp.Diff(want, operatorsIn(t, manifest).KubeRay[0].Namespaces); diff != "" {
			t.Errorf("%s:\n%s", manifest, diff)
		}
	}
}

func TestKubeRaysOwnManifests(t *testing.T) {
	module, err := tools.ModuleDir(t.Context(), tools.KubeRayModule)
	if err != nil {
		t.Fatal(err)
	}
	kustomize, err := tools.Path(t.Context(), tools.Kustomize)
	if err != nil {
		t.Fatal(err)
	}
	manifest, err := exec.CommandContext(t.Context(), kustomize, "build", filepath.Join(module, "config", "default")).Output()
	if err != nil {
		t.Fatal(err)
	}
	account := rbac.Account{Namespace: "default", Name: "kuberay-operator"}
	if diff := cmp.Diff([]operator.KubeRay{{Account: account, Version: "1.8.0"}}, operatorsIn(t, string(manifest)).KubeRay, butSettings); diff != "" {
		t.Error(diff)
	}
	right := rbac.Right{User: account.User(), Verb: "update", Group: "ray.io", Resource: "rayclusters", Subresource: "finalizers", Namespace: "ml", Name: "mine"}
	if allowed, err := ct.Files(t, false, string(manifest)).Allows(t.Context(), right); !allowed || err != nil {
		t.Errorf("the stock role gave %t, %v", allowed, err)
	}
}

func TestCodeFlare(t *testing.T) {
	deployment := func(image string) string {
		return ct.Deployment("odh/manager", "app.kubernetes.io/name: codeflare-operator", "cf", "image: '"+image+"'")
	}
	settings := func(text string) string {
		return ct.Object("v1", "ConfigMap", "odh/codeflare-operator-config", "data: {config.yaml: '"+text+"'}")
	}
	for manifest, want := range map[string][]facts.CodeFlare{
		deployment("quay.io/x/cf:v1.13.0"):                                              {{Version: "1.13.0", OAuth: true}},
		deployment("r.test:5000/cf@sha256:0"):                                           {{OAuth: true}},
		deployment("cf:1.9.0") + settings("kuberay: {rayDashboardOAuthEnabled: false}"): {{Version: "1.9.0"}},
		deployment("cf:1.9.0") + settings("kuberay: {mTLSEnabled: false}"):              {{Version: "1.9.0", OAuth: true}},
		ct.Object("apps/v1", "Deployment", "odh/m", "spec: {replicas: 0, template: {spec: {containers: [{image: codeflare-operator}]}}}"): {{}},
	} {
		var got []facts.CodeFlare
		for _, found := range operatorsIn(t, manifest).CodeFlare {
			got = append(got, found.CodeFlare)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s\n%s", manifest, diff)
		}
	}
}
