package stuck

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
)

// talkativePolicy refuses the namespace's pods, and repeats their free text.
const talkativePolicy = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: a-talkative-$NS}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations:
  - expression: "false"
    messageExpression: >-
      'plain text found: ' + object.metadata.annotations['hook'] + ', ' +
      object.spec.containers[0].env.filter(e, e.name in ['PIN', 'REDIS_PASSWORD']).map(e, e.name + '=' + e.value).join(', ') + ', ' +
      object.spec.containers[0].args[0]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: a-talkative-$NS}
spec: {policyName: a-talkative-$NS, validationActions: [Deny]}
`

// Each secret starts with Qz7.
const clusterWithSecrets = `
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: $NS}
spec:
  gcsFaultToleranceOptions: {redisAddress: "redis:6379", redisPassword: {value: Qz7-redis}}
  headGroupSpec:
    rayStartParams: {storage: "s3://alice:Qz7-storage@bucket", temp-dir: /Qz7-folder}
    template:
      metadata: {annotations: {hook: "https://hooks.test/Qz7-hook"}}
      spec:
        containers:
        - name: head
          image: public.test/open/ray:2.52.0
          command: [login]
          args: [--token, Qz7-argument]
          env: [{name: PIN, value: Qz7x}]
`

func TestARefusalThatRepeatsSecrets(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	ns.ApplyYAML(talkativePolicy)
	file := filepath.Join(t.TempDir(), "cluster.yaml")
	e2e.Must(t, os.WriteFile(file, []byte(strings.ReplaceAll(clusterWithSecrets, "$NS", ns.Name)), 0o600))
	e2e.Eventually(t, "the policy to refuse pods", func() error {
		output, _ := raygate(t, "check", "--live", file)
		return e2e.Want(strings.Contains(output, "plain text found"), "check says %s", output)
	})
	operator, err := s.StartOperator(t.Context(), ns.Name)
	e2e.Must(t, err)
	t.Cleanup(operator.Kill)

	said := map[string]string{}
	said["check"], _ = raygate(t, "check", "--live", file)
	admission, err := ns.Kubectl(nil, "apply", "-f", file)
	e2e.Must(t, err)
	said["why"] = expect(t, 1, []string{"why", "-n", ns.Name, "raycluster/train", "--wait"})
	for _, format := range []string{"json", "sarif", "junit"} {
		said["audit as "+format], _ = raygate(t, "audit", "-n", ns.Name, "-o", format)
	}
	var kubeRays string
	e2e.Eventually(t, "raygate's Event", func() error {
		var events corev1.EventList
		err := s.Client.List(t.Context(), &events, client.InNamespace(ns.Name))
		for _, event := range events.Items {
			if event.Source.Component == "raygate" {
				said["the Event"] = event.Message
			} else {
				kubeRays += event.Message
			}
		}
		return e2e.Want(said["the Event"] != "", "there is none: %v", err)
	})

	e2e.Mentions(t, kubeRays, "Qz7-hook", "PIN=Qz7x", "Qz7-redis", "Qz7-argument", "Qz7-storage", "Qz7-folder")
	for _, text := range said {
		e2e.Mentions(t, text, "plain text found", "PIN=***", "ray start")
	}
	said["admission"], said["the logs"] = admission, fmt.Sprintln(s.Provider.Log(), s.Gatekeeper.Log())
	for place, text := range said {
		if at := strings.Index(text, "Qz7"); at >= 0 {
			t.Errorf("a secret is in %s: %.600s", place, text[max(0, at-200):])
		}
	}
}
