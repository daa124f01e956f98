package install

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/pki"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// Gatekeeper runs as a process here; doctor reads its version from this.
const gatekeeperDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: gatekeeper, namespace: gatekeeper-system, labels: {gatekeeper.sh/system: "yes"}}
spec:
  selector: {matchLabels: {app: gatekeeper}}
  template:
    metadata: {labels: {app: gatekeeper}}
    spec: {containers: [{name: manager, image: "openpolicyagent/gatekeeper:v3.23.1"}]}
`

type result struct{ Check, Status, Detail, Remedy string }

// doctor returns the results, having checked that the exit status agrees with them and that each break has a remedy.
func (s *site) doctor(t *testing.T, flags ...string) []result {
	t.Helper()
	out, err := s.Run(t.Context(), tools.Raygate, append([]string{"doctor", "-o", "json"}, flags...)...)
	var report struct{ Checks []result }
	if json.Unmarshal([]byte(out), &report) != nil {
		t.Fatalf("doctor printed %q: %v", out, err)
	}
	got, want := 0, 0
	if !slices.ContainsFunc(report.Checks, func(r result) bool { return r.Status == "ok" }) {
		want = 2
	}
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		got = exit.ExitCode()
	}
	for _, r := range report.Checks {
		if r.Status == "failed" {
			want = 1
		}
		e2e.Must(t, e2e.Want(r.Remedy != "" || r.Status == "ok" || r.Status == "skipped", "no remedy: %+v", r))
	}
	e2e.Must(t, e2e.Want(got == want, "doctor's exit status is %d for %s", got, out))
	return report.Checks
}

// awaitFinding waits for a result that starts with "status check" and holds a part.
func (s *site) awaitFinding(t *testing.T, verdict, part string, flags ...string) {
	t.Helper()
	e2e.Eventually(t, fmt.Sprintf("doctor to say %s: %s", verdict, part), func() error {
		results := s.doctor(t, flags...)
		for _, r := range results {
			if r.Status+" "+r.Check == verdict && strings.Contains(r.Detail, part) {
				return nil
			}
		}
		return fmt.Errorf("got %+v", results)
	})
}

// awaitOK waits for doctor to pass these checks.
func (s *site) awaitOK(t *testing.T, checks ...string) {
	t.Helper()
	e2e.Eventually(t, fmt.Sprint("doctor to pass ", checks), func() error {
		results := s.doctor(t)
		for _, name := range checks {
			if !slices.ContainsFunc(results, func(r result) bool { return r.Check == name && r.Status == "ok" }) {
				return fmt.Errorf("got %+v", results)
			}
		}
		return nil
	})
}

func (s *site) awaitHealthy(t *testing.T) {
	t.Helper()
	e2e.Eventually(t, "doctor to find nothing", func() (err error) {
		for _, r := range s.doctor(t) {
			err = errors.Join(err, e2e.Want(r.Status == "ok", "%+v", r))
		}
		return err
	})
}

// damage applies a JSON patch to an object, or with none deletes it, and puts it back when the test ends.
func (s *site) damage(t *testing.T, object, patch string) {
	var before unstructured.Unstructured
	e2e.Must(t, before.UnmarshalJSON([]byte(e2e.Kubectl(t, s.Cluster, strings.Fields("get -o json --show-managed-fields "+object)...))))
	damaged := before.DeepCopy()
	if patch == "" {
		e2e.Must(t, s.Client.Delete(t.Context(), damaged))
	} else {
		e2e.Must(t, s.Client.Patch(t.Context(), damaged, client.RawPatch(types.JSONPatchType, []byte(patch))))
	}
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		restore := func() error {
			restored := before.DeepCopy()
			restored.SetUID("")
			err := s.Client.Get(ctx, client.ObjectKeyFromObject(damaged), damaged)
			if apierrors.IsNotFound(err) {
				restored.SetResourceVersion("")
				return s.Client.Create(ctx, restored)
			}
			restored.SetResourceVersion(damaged.GetResourceVersion())
			return errors.Join(err, s.Client.Update(ctx, restored))
		}
		// The second write changes nothing but the fields' managers, or Helm would meet a conflict.
		for range 2 {
			e2e.Eventually(t, "restoring "+object, restore)
		}
	})
}

func set(path string, value any) string {
	text, _ := json.Marshal(value) // Only plain values are passed.
	return fmt.Sprintf(`[{"op":"add","path":%q,"value":%s}]`, path, text)
}

type breakage struct{ name, object, patch, verdict, detail string }

func (s *site) breakEach(t *testing.T, breaks []breakage) {
	for _, b := range breaks {
		t.Run(b.name, func(t *testing.T) {
			s.damage(t, b.object, b.patch)
			s.awaitFinding(t, b.verdict, b.detail)
		})
	}
}

func (s *site) testDoctor(t *testing.T) {
	e2e.Must(t, s.ApplyYAML(t.Context(), gatekeeperDeployment))
	e2e.Must(t, s.SetReadyReplicas(t.Context(), stack.GatekeeperNamespace, "gatekeeper", 1))
	s.awaitFinding(t, "warning audit", "has not audited")
	audit, err := s.Gatekeeper.StartAudit(t.Context(), 2*time.Second)
	e2e.Must(t, err)
	s.awaitHealthy(t)
	audit.Kill()
	text, err := s.Run(t.Context(), tools.Raygate, "doctor")
	e2e.Must(t, errors.Join(err, e2e.Want(strings.Contains(text, "ok       canary"), "doctor printed %s", text)))
	t.Log("\n" + text)

	s.awaitFinding(t, "warning installation", "namespace other has no ConfigMap", "-n", "other")
	s.awaitFinding(t, "failed canary", `namespaces "other" not found`, "--workload-namespace", "other")
	nobody, err := s.AccountKubeconfig(t.Context(), "default", "default")
	e2e.Must(t, err)
	s.awaitFinding(t, "skipped canary", "you may not", "--kubeconfig", nobody)
	_, err = s.Run(t.Context(), tools.Raygate, "doctor", "--kubeconfig", nobody)
	e2e.Must(t, e2e.Want(err != nil && strings.Contains(err.Error(), "nothing could be checked"), "with no rights, doctor ended with %v", err))

	const (
		validating = "validatingwebhookconfiguration " + stack.ValidatingWebhook
		gatekeeper = "deployment gatekeeper -n " + stack.GatekeeperNamespace
		webhook    = "mutatingwebhookconfiguration raygate"
		constraint = "raygate raygate"
		container  = "/spec/template/spec/containers/0"
		own        = " -n " + namespace
	)
	stranger, err := pki.NewCA("stranger")
	e2e.Must(t, err)
	otherName, err := s.Gatekeeper.CA.Issue("other.svc")
	e2e.Must(t, err)
	s.breakEach(t, []breakage{
		{"shedding", "provider raygate", set("/metadata/annotations", map[string]time.Time{"raygate.io/last-shed": time.Now()}), "warning shedding", "in place of a verdict"},
		{"no Gatekeeper", validating, "", "failed gatekeeper", "does not exist"},
		{"Gatekeeper sees no Ray", validating, set("/webhooks/0/rules/0/apiGroups", []string{"apps"}), "failed gatekeeper", "does not send"},
		{"Gatekeeper sees only Ray", validating, set("/webhooks/0/rules", []map[string][]string{
			{"apiGroups": {"ray.io"}, "apiVersions": {"*"}, "resources": {"*"}, "operations": {"*"}},
		}), "warning gatekeeper", "cannot measure its queue"},
		{"old Gatekeeper", gatekeeper, set(container+"/image", "gatekeeper:v3.18.2"), "failed gatekeeper-version", "3.18.2"},
		{"no external data", gatekeeper, set(container+"/args", []string{"--enable-external-data=false"}), "failed gatekeeper-version", "external data off"},
		{"Gatekeeper's certificate", "secret " + stack.GatekeeperSecret + " -n " + stack.GatekeeperNamespace, set("/data/tls.crt", otherName.Cert), "failed client-certificate", "other.svc"},
		{"closed behind an open Gatekeeper", constraint, set("/spec/parameters/failClosed", true), "failed failure-policy", "failurePolicy Ignore"},
		{"hasty Gatekeeper", validating, set("/webhooks/0/timeoutSeconds", 20), "warning failure-policy", "(20 s)"},
		{"edited constraint", constraint, set("/spec/enforcementAction", "warn"), "warning constraints", "installed with deny"},
		{"a severity on one constraint", constraint, set("/spec/parameters/severities", map[string]string{"image-not-found": "warning"}), "warning severities", "differ in more parameters than `report`"},
		{"the repair webhook lacks a kind", webhook, set("/webhooks/0/rules/0/resources", []string{"rayclusters"}), "failed kinds", "rayjobs"},
		{"Gatekeeper lacks a kind", validating, set("/webhooks/0/rules/0/resources", []string{"rayclusters"}), "failed kinds", "rayjobs"},
		{"exempt canary", constraint, set("/spec/match/excludedNamespaces", []string{"default"}), "failed canary", "was admitted"},
		{"edited Rego", "constrainttemplate raygate", set("/spec/targets/0/code/0/source/libs/-", "package lib.extra"), "warning templates", "raygate"},
		{"bad config", "configmap raygate-config" + own, set("/data/config.yaml", "{version: 1, dedline: 1s}"), "failed installation", "dedline"},
		{"unreachable webhook", webhook, set("/webhooks/0/clientConfig/service/name", "gone"), "failed repair-webhook", "calls to repair.raygate.io fail"},
		{"no fence", "validatingadmissionpolicybinding raygate-rehearsal", "", "failed rehearsal", "rehearses nothing"},
		{"no operator", "clusterrolebinding " + stack.OperatorAccount, "", "warning operator", "no KubeRay operator"},
		{"operator without finalizers", "clusterrole " + stack.OperatorAccount, set("/rules", []map[string][]string{
			{"apiGroups": {"", "ray.io"}, "resources": {"pods", "rayclusters"}, "verbs": {"*"}},
		}), "failed operator", "rayclusters/finalizers"},
	})

	e2e.Must(t, s.InstallChart(t.Context(), "kinds: [RayJob]"))
	s.awaitFinding(t, "skipped canary", "no constraint matches")
	s.awaitFinding(t, "ok kinds", "judged: RayJob")
	e2e.Must(t, s.Provider.Install(t.Context()))
	s.awaitOK(t, "rehearsal")

	// A running replica would mend most of these before doctor saw them.
	e2e.Must(t, s.Provider.Stop())
	e2e.Must(t, s.SetReadyReplicas(t.Context(), namespace, "raygate", 0))
	s.awaitFinding(t, "failed pods", "0 of 2")
	s.awaitFinding(t, "failed canary", "provider-unavailable")
	s.breakEach(t, []breakage{
		{"no Provider", "provider raygate", "", "failed provider", "does not exist"},
		{"Provider elsewhere", "provider raygate", set("/spec/url", "https://127.0.0.1:1"), "failed provider", "points at"},
		{"hasty Provider", "provider raygate", set("/spec/timeout", 1), "failed provider", "gives up after 1 s"},
		{"stale caBundle", "provider raygate", set("/spec/caBundle", base64.StdEncoding.EncodeToString(stranger.PEM)), "failed certificate", "unknown authority"},
		{"no certificate", "secret raygate-tls" + own, set("/data", nil), "failed certificate", "has no tls.crt"},
		{"no constraint", constraint, "", "failed constraints", "raygate does not exist"},
		{"stale token", webhook, set("/webhooks/0/clientConfig/service/path", "/v1/repair/old"), "failed repair-webhook", "current token"},
		{"stale webhook CA", webhook, set("/webhooks/0/clientConfig/caBundle", stranger.PEM), "failed repair-webhook", "caBundle"},
		{"the right with no fence", "validatingadmissionpolicybinding raygate-rehearsal", "", "failed rehearsal", "does not stop"},
		{"no rights", "clusterrolebinding raygate", "", "failed rbac", "get secrets"},
		{"too many rights", "clusterrole raygate", set("/rules/0/verbs/-", "list"), "warning rbac", "list every Secret"},
		{"no template", "constrainttemplate raygate", "", "failed templates", "raygate does not exist"},
	})

	// The constraints went with their template, so new replicas have all of it to create again.
	e2e.Kubectl(t, s.Cluster, "delete", "provider/raygate")
	e2e.Must(t, s.Provider.Restart(t.Context()))
	audit, err = s.Gatekeeper.StartAudit(t.Context(), 2*time.Second)
	e2e.Must(t, err)
	defer audit.Kill()
	s.awaitHealthy(t)
}

func (s *site) testLeftoverTemplate(t *testing.T) {
	e2e.Must(t, s.ApplyYAML(t.Context(), `
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: rayversions, labels: {app.kubernetes.io/part-of: raygate}}
spec:
  crd: {spec: {names: {kind: RayVersions}}}
  targets: [{target: admission.k8s.gatekeeper.sh, rego: "package a\nviolation[{\"msg\": \"no\"}] { false }"}]`))
	s.awaitFinding(t, "warning templates", "left ConstraintTemplates rayversions,")
	e2e.Kubectl(t, s.Cluster, "delete", "constrainttemplate", "rayversions")
	s.awaitOK(t, "templates")
}
