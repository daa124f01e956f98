// Package rehearsal tests admission and the command line with dry runs of the pods, behind the fence that ships.
package rehearsal

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

var s *stack.Stack

func TestMain(m *testing.M) { e2e.Main(m, &s, stack.Options{}) }

const (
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

func TestWithoutTheFenceNothingIsRehearsed(t *testing.T) {
	ns, broken := restricted(t), workload.With(workload.Public)
	e2e.Kubectl(t, s.Cluster, "delete", "validatingadmissionpolicybinding", "raygate-rehearsal")
	t.Cleanup(func() {
		e2e.Must(t, s.Provider.Install(context.Background()))
		e2e.Eventually(t, "rehearsal to come back", func() error {
			if fenced, err := s.Provider.Metric(context.Background(), stack.Fenced); fenced != 1 {
				return fmt.Errorf("the metric is %v: %w", fenced, err)
			}
			return nil
		})
	})
	unverified := e2e.Warning("start-unverified", "metadata")
	e2e.Eventually(t, "raygate to notice", func() error { return e2e.Is(ns.Judge(broken), unverified) })
	if e2e.Metric(t, s, stack.Fenced) != 0 {
		t.Error("the metric says that the fence holds")
	}
	e2e.Expect(t, ns.Judge(workload.With(workload.Missing)), e2e.Denial("image-not-found", e2e.HeadImage), unverified)
}
