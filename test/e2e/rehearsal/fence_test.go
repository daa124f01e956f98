// Package rehearsal tests admission and the command line with dry runs of the pods, behind the fence that ships.
package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

var s *stack.Stack

func TestMain(m *testing.M) {
	e2e.Main(m, &s, stack.Options{ControlPlane: stack.ControlPlaneOptions{ExemptUser: exemptUser}})
}

const (
	account      = "system:serviceaccount:" + stack.ProviderNamespace + ":" + stack.ProviderName
	headSecurity = "spec.headGroupSpec.template.spec.securityContext"
	passed       = `raygate_lookups_total{lookup="rehearsal",outcome="passed"}`
)

func newTenant(t *testing.T) *e2e.Tenant {
	ns := e2e.NewTenant(t, s)
	ns.Link("default")
	return ns
}

// restricted is a tenant in which no plain workload can start.
func restricted(t *testing.T) *e2e.Tenant {
	ns := newTenant(t)
	ns.ApplyYAML(namespaceWith("restricted"))
	e2e.Eventually(t, "Pod Security", func() error {
		return e2e.Is(ns.Judge(workload.With(workload.Public)), e2e.Denial("pod-refused", headSecurity))
	})
	return ns
}

func namespaceWith(level string) string {
	return "apiVersion: v1\nkind: Namespace\nmetadata: {name: $NS, labels: {pod-security.kubernetes.io/enforce: " + level + "}}\n"
}

func TestRaygatesAccountCannotCreateAPodOrAJob(t *testing.T) {
	ns := newTenant(t)
	kubeconfig, err := s.AccountKubeconfig(t.Context(), stack.ProviderNamespace, stack.ProviderName)
	e2e.Must(t, err)
	for _, command := range []string{"run", "create job"} {
		output, _ := ns.Kubectl(nil, append(strings.Fields(command), "real", "--image", workload.Public, "--kubeconfig", kubeconfig)...)
		e2e.Mentions(t, output, "ValidatingAdmissionPolicy 'raygate-rehearsal'", "denied request")
	}
	if left, err := ns.Kubectl(nil, "get", "pods,jobs", "-o", "name"); left != "" || err != nil {
		t.Errorf("found %s, %v", left, err)
	}
	_, err = ns.Kubectl(nil, "run", "others", "--image", workload.Public)
	e2e.Must(t, err)
}

// During an upgrade, a provider of release 0.2 reads what follows the colon, and gives up at a toleration.
func TestTheFenceListsTolerationsWhereAnOlderProviderDoesNotLook(t *testing.T) {
	kubeconfig, err := s.AccountKubeconfig(t.Context(), stack.ProviderNamespace, stack.ProviderName)
	e2e.Must(t, err)
	output, _ := newTenant(t).Kubectl(nil, "run", "real", "--image", workload.Public, "--kubeconfig", kubeconfig,
		"--overrides", `{"spec": {"tolerations": [{"operator": "Exists"}, {"key": "team", "value": "ml", "effect": "NoSchedule"}]}}`)
	e2e.Mentions(t, output+"\n", "denied request: toleration,,Exists,, toleration,team,,NoSchedule,ml raygate's rehearsal ends here: "+
		"account,default container,real,IfNotPresent,false,"+workload.Public+"\n")
}

// A validating webhook that always fails stands beside Gatekeeper's. A dry run that got that far would come back unverified.
func TestABurstOfRehearsalsReachesNoValidatingWebhook(t *testing.T) {
	ns := newTenant(t)
	ns.ApplyYAML(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: $NS}
webhooks:
- name: closed.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://127.0.0.1:1"}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
  rules: [{apiGroups: ["", batch], apiVersions: [v1], operations: [CREATE], resources: [pods, jobs]}]`)
	e2e.Eventually(t, "the webhook", func() error {
		if output, _ := ns.Kubectl(nil, "run", "probe", "--image", "probe", "--dry-run=server"); !strings.Contains(output, "closed.lab.test") {
			return fmt.Errorf("a pod was %s", output)
		}
		return nil
	})
	ns.Judge(workload.With(workload.Public))
	before := e2e.Metric(t, s, passed)

	const burst = 20
	var applies sync.WaitGroup
	for i := range burst {
		job := workload.Ray{Kind: workload.Job, Name: fmt.Sprint("job-", i), Head: workload.Pod{Image: workload.Public}}
		applies.Go(func() {
			if verdict, err := s.Create(t.Context(), job.In(ns.Name)); err != nil || len(verdict.Findings) > 0 {
				t.Errorf("%s was %s, %v", job.Name, verdict, err)
			}
		})
	}
	applies.Wait()
	if got := e2e.Metric(t, s, passed) - before; got < burst {
		t.Errorf("only %d of %d were rehearsed", got, burst)
	}
}

// refuseOwnPods keeps every pod and Job out of raygate's namespace until the test ends, before the fence can see them.
func refuseOwnPods(t *testing.T) {
	const name = "refuse-own-pods"
	e2e.Must(t, s.ApplyYAML(t.Context(), `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: `+name+`}
webhooks:
- name: closed.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://127.0.0.1:1"}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: `+stack.ProviderNamespace+`}}
  rules: [{apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: `+name+`, namespace: `+stack.ProviderNamespace+`}
spec: {limits: [{type: Pod, max: {memory: 1Gi}}]}`))
	t.Cleanup(func() {
		_, err := s.Kubectl(context.Background(), "", "delete", "mutatingwebhookconfiguration,limitrange", name, "-n", stack.ProviderNamespace)
		e2e.Must(t, err)
	})
}

// awaitFence waits until every replica's metric, and the account's right to create pods, say that the fence holds or does not.
func awaitFence(ctx context.Context, t *testing.T, holds bool) {
	t.Helper()
	wantMetric, wantRight := 0, "no"
	if holds {
		wantMetric, wantRight = len(s.Provider.Replicas), "yes"
	}
	e2e.Must(t, process.Await(ctx, "the fence's state", func() error {
		fenced, err := s.Provider.Metric(ctx, stack.Fenced)
		right, _ := s.Kubectl(ctx, "", "auth", "can-i", "create", "pods", "--as", account)
		return errors.Join(err, e2e.Want(int(fenced) == wantMetric && strings.HasPrefix(right, wantRight), "the metric is %v, and the right: %s", fenced, right))
	}))
}

// breakFence runs kubectl, and has Helm put the fence back when the test ends.
func breakFence(t *testing.T, args ...string) {
	e2e.Kubectl(t, s.Cluster, args...)
	t.Cleanup(func() {
		ctx := context.Background()
		_, err := s.Helm(ctx, "rollback", stack.ProviderName, "1", "--force-conflicts")
		e2e.Must(t, err)
		awaitFence(ctx, t, true)
	})
}

func TestWithoutTheFenceTheRightGoesAndNothingIsRehearsed(t *testing.T) {
	for name, args := range map[string][]string{
		"no policy":  {"delete", "validatingadmissionpolicy", "raygate-rehearsal"},
		"no binding": {"delete", "validatingadmissionpolicybinding", "raygate-rehearsal"},
		"it only audits": {
			"patch", "validatingadmissionpolicybinding", "raygate-rehearsal", "--type=merge", "-p", `{"spec": {"validationActions": ["Audit"]}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			ns := restricted(t)
			refuseOwnPods(t) // Another's refusal must not pass for the fence's.
			breakFence(t, args...)
			awaitFence(t.Context(), t, false)
			unverified := e2e.Warning("start-unverified", "metadata")
			e2e.Expect(t, ns.Judge(workload.With(workload.Public)), unverified)
			e2e.Expect(t, ns.Judge(workload.With(workload.Missing)), e2e.Denial("image-not-found", e2e.HeadImage), unverified)
		})
	}
}

func TestAFenceWithAGapIsNotTrustedAgain(t *testing.T) {
	ns := newTenant(t)
	breakFence(t, "patch", "validatingadmissionpolicybinding", "raygate-rehearsal", "--type=merge", "-p", `{"spec": {"matchResources":
		{"namespaceSelector": {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["`+ns.Name+`"]}]}}}}`)
	// Every replica's own probes still meet the fence. Only a workload's dry run finds the gap.
	e2e.Eventually(t, "each replica to decline the right", func() error {
		ns.Judge(workload.With(workload.Public))
		count := strings.Count(s.Provider.Log(), "has let a pod or a Job through")
		return e2e.Want(count >= len(s.Provider.Replicas), "%d have", count)
	})
	awaitFence(t.Context(), t, false)
	e2e.Kubectl(t, s.Cluster, "patch", "validatingadmissionpolicybinding", "raygate-rehearsal", "--type=merge", "-p", `{"spec": {"matchResources": null}}`)
	awaitFence(t.Context(), t, true)
}

func TestPoliciesInRaygatesNamespaceLeaveRehearsalOn(t *testing.T) {
	refuseOwnPods(t)
	s.Provider.Kill()
	e2e.Kubectl(t, s.Cluster, "patch", "clusterrolebinding", "raygate-rehearsal", "--type=merge", "-p", `{"subjects": null}`)
	e2e.Must(t, s.Provider.Restart(t.Context()))
	e2e.Expect(t, restricted(t).Judge(workload.With(workload.Public)), e2e.Denial("pod-refused", headSecurity))
}

func TestRaygateCanBindTheRightToNobodyElse(t *testing.T) {
	for _, subject := range []string{
		`{"kind": "Group", "apiGroup": "rbac.authorization.k8s.io", "name": "system:authenticated"}`,
		`{"kind": "ServiceAccount", "namespace": "default", "name": "raygate"}`,
	} {
		binding := e2e.Kubectl(t, s.Cluster, "patch", "clusterrolebinding", "raygate-rehearsal", "--dry-run=client", "-o", "json",
			"--type=json", "-p", `[{"op": "add", "path": "/subjects/-", "value": `+subject+`}]`)
		output, _ := s.Kubectl(t.Context(), binding, "replace", "--validate=false", "-f", "-", "--as", account)
		e2e.Mentions(t, output, "ValidatingAdmissionPolicy 'raygate-rehearsal'", "denied request")
	}
}
