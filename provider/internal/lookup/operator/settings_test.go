package operator_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/operator"
)

const probesOff = "env: [{name: ENABLE_PROBES_INJECTION, value: 'false'}]"

func probesOf(settings operator.Settings) string {
	if value, known := settings.Env[operator.ProbesInjection]; known {
		return value
	}
	return "unknown"
}

func TestAVariableIsReadAsTheKubeletSetsIt(t *testing.T) {
	const named = "name: ENABLE_PROBES_INJECTION"
	configMap := ct.Object("v1", "ConfigMap", "ops/settings", "data: {ENABLE_PROBES_INJECTION: whole, PROBES_INJECTION: prefixed, probes: keyed}")
	for _, c := range []struct{ container, want string }{
		{"", ""},
		{probesOff, "false"},
		{"env: [{" + named + ", value: first}, {" + named + ", value: last}]", "last"},
		{"env: [{" + named + ", value: '$(OTHER)'}]", "unknown"},
		{"env: [{" + named + ", valueFrom: {configMapKeyRef: {name: settings, key: probes}}}]", "keyed"},
		{"env: [{" + named + ", valueFrom: {configMapKeyRef: {name: absent, key: probes}}}]", "unknown"},
		{"env: [{" + named + ", valueFrom: {secretKeyRef: {name: settings, key: probes}}}]", "unknown"},
		{"envFrom: [{configMapRef: {name: settings}}]", "whole"},
		{"envFrom: [{prefix: ENABLE_, configMapRef: {name: settings}}]", "prefixed"},
		{"envFrom: [{configMapRef: {name: absent, optional: true}}]", ""},
		{"envFrom: [{secretRef: {name: settings}}]", "unknown"},
		{"envFrom: [{prefix: AWS_, secretRef: {name: settings}}]", ""},
		{"envFrom: [{secretRef: {name: settings}}], " + probesOff, "false"},
		{"command: [sh, -c, 'ENABLE_PROBES_INJECTION=false /manager']", "unknown"},
	} {
		if got := probesOf(operatorsIn(t, ct.OperatorDeployment("ops", c.container)+configMap).KubeRay[0].Settings); got != c.want {
			t.Errorf("%s: got %q, want %q", c.container, got, c.want)
		}
	}
}

func TestFeatureGates(t *testing.T) {
	for container, want := range map[string]operator.Settings{
		"image: 'kuberay/operator:v1.8.2', args: ['--feature-gates=A=true,B=false']": {Gates: map[string]bool{"A": true, "B": false}, DefaultGates: true},
		"image: 'kuberay/operator:v1.9.0', args: [--feature-gates, A=true]":          {Gates: map[string]bool{"A": true}},
		"image: 'kuberay/operator:v1.8.0', args: ['--feature-gates=$(GATES)']":       {},
	} {
		got := operatorsIn(t, ct.OperatorDeployment("ops", container)).KubeRay[0].Settings
		got.Env = nil
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", container, diff)
		}
	}
}

func TestTheConfigFileAddsToPods(t *testing.T) {
	manifest := ct.Object("apps/v1", "Deployment", "ops/op", `spec: {template: {spec: {volumes: [{name: config, configMap: {name: settings}}],
		containers: [{image: kuberay/operator, args: [--config=/etc/ray/config.yaml], volumeMounts: [{name: config, mountPath: /etc/ray}]}]}}}`) +
		ct.Object("v1", "ConfigMap", "ops/settings", "data: {config.yaml: '{workerSidecarContainers: [{name: logs}], defaultPodLabels: {site: a}}'}")
	want := operator.PodDefaults{WorkerSidecars: []corev1.Container{{Name: "logs"}}, Labels: map[string]string{"site": "a"}}
	if diff := cmp.Diff(want, operatorsIn(t, manifest).KubeRay[0].Settings.PodDefaults); diff != "" {
		t.Error(diff)
	}
}

type noObserver struct{}

func (noObserver) Cache(string, bool) {}

func TestEachNamespaceHasTheSettingsOfItsOwnOperator(t *testing.T) {
	genuine := func(namespace, container string) string {
		return ct.OperatorDeployment(namespace, container) + ct.Grant("", namespace+"/op", ct.OperatorRules())
	}
	cfg := config.Default()
	cfg.Deadline.Duration = time.Minute
	store := snapshot.NewStore(ct.Files(t, true,
		genuine("one", "args: ['--watch-namespace=a,both'], "+probesOff)+genuine("two", "args: ['--watch-namespace=b,both']")+
			ct.OperatorDeployment("impostor", "args: ['--watch-namespace=a,b']"),
	), cfg, noObserver{})
	t.Cleanup(store.Close)
	for namespace, want := range map[string]struct {
		account rbac.Account
		probes  string
	}{
		"a":    {rbac.Account{Namespace: "one", Name: "op"}, "false"},
		"b":    {rbac.Account{Namespace: "two", Name: "op"}, ""},
		"both": {probes: "unknown"},
		"none": {probes: "unknown"},
	} {
		got := operator.ActingOn(t.Context(), store.Snapshot(facts.Key{}), namespace)
		if got.Account != want.account || probesOf(got.Settings) != want.probes {
			t.Errorf("%s: got %+v", namespace, got)
		}
	}
}
