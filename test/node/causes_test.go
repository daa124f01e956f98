//go:build node

package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// cause is a case of testdata/causes, with its Ray object.
type cause struct {
	cases.Case
	ray *unstructured.Unstructured
}

func (c cause) starts() bool { return c.Why == cases.Why{} }

// secretText stands in the cases for what no message may repeat.
const secretText = "do-not-repeat"

// goesFirst is true of two cases. The operator hangs only if it has never been able to list roles, and the node's
// list stops being whole once the cases have pulled one image under five names.
func (c cause) goesFirst() bool {
	return c.Name == "operator-cannot-list-roles" || c.Name == "side-loaded-forgotten"
}

// TestCauses holds raygate against workloads that fail for a reason other than their manifest's image, and their sound twins.
// Each is offered to the installed chart. With nothing enforced, it is given to `check --live`, plays out, and `why` is asked.
func TestCauses(t *testing.T) {
	Run(t, Options{Services: true, ListsAllImages: true, Tools: []tools.Tool{tools.Raygate, tools.Helm, tools.Gatekeeper}}, func(t *testing.T, c *Cluster) {
		c.Registry.SetTag("public.test", "open/ray", "user-name", c.Registry.ImageAs("ray"))
		c.Registry.SetTag("public.test", "open/ray", "user-1000", c.Registry.ImageAs("1000"))
		causes, author := setUpCauses(t, c), newAuthor(t, c)
		first := slices.DeleteFunc(slices.Clone(causes), func(one cause) bool { return !one.goesFirst() })
		rest := slices.DeleteFunc(causes, cause.goesFirst)
		told := map[string]int{}
		offer := func(causes []cause) {
			for _, one := range causes {
				verdict := offerCause(t, c, one)
				expectFindings(t, one.Name+" at admission", one.Want, verdict)
				told[whenTold(one, verdict)]++
			}
		}

		e2e.Must(t, c.WithholdFromOperator(t.Context(), "roles", "rolebindings"))
		playCauses(t, author, first)
		installChart(t, c)
		offer(first)
		e2e.Must(t, c.WithholdFromOperator(t.Context()))
		time.Sleep(3 * time.Second) // raygate reuses a refused access review for 2 s.
		offer(rest)
		if log := e2e.Kubectl(t, c.Cluster, "logs", "-n", stack.ProviderNamespace, "-l", "app.kubernetes.io/name=raygate", "--tail=-1"); strings.Contains(log, secretText) {
			t.Errorf("the log has free text:\n%s", log)
		}
		uninstallChart(t, c)
		c.Await(t, "the offers' pods to go", func(context.Context) error {
			left := e2e.Kubectl(t, c.Cluster, "get", "rayclusters,jobs,pods", "-A", "-l", "app.kubernetes.io/created-by=kuberay-operator", "-o", "name")
			return e2e.Want(strings.TrimSpace(left) == "", "left: %s", left)
		})
		playCauses(t, author, rest)
		t.Log(told)
	})
}

func whenTold(one cause, verdict stack.Verdict) string {
	outcome := map[bool]string{true: "starts, ", false: "fails, "}[one.starts()]
	switch {
	case verdict.Denied:
		return outcome + "denied"
	case slices.ContainsFunc(verdict.Findings, func(f stack.Finding) bool { return !strings.HasSuffix(f.Code, "-unverified") }):
		return outcome + "warned"
	}
	return outcome + "not told at admission"
}

// setUpCauses stores every case's state but its Ray object.
func setUpCauses(t *testing.T, c *Cluster) (causes []cause) {
	all, err := cases.Read(os.DirFS("testdata/causes"))
	e2e.Must(t, err)
	called := servePodWebhooks(t, c)
	for _, one := range all {
		if !regexp.MustCompile(*only).MatchString(one.Name) {
			continue
		}
		state, ray, err := one.Objects()
		e2e.Must(t, err)
		e2e.Must(t, c.Apply(t.Context(), state...))
		c.Await(t, one.Name+" to take effect", func(ctx context.Context) error { return c.takesEffect(ctx, one.Name, string(one.Manifest), called) })
		causes = append(causes, cause{one, ray})
	}
	return causes
}

// takesEffect fails until the namespace has its account and CA, its quota is counted, and its webhook has been called.
func (c *Cluster) takesEffect(ctx context.Context, namespace, manifest string, called *sync.Map) error {
	var quotas corev1.ResourceQuotaList
	if err := cmp.Or(c.Client.List(ctx, &quotas, client.InNamespace(namespace)),
		c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "default"}, &corev1.ServiceAccount{}),
		c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "kube-root-ca.crt"}, &corev1.ConfigMap{})); err != nil {
		return err
	}
	if slices.ContainsFunc(quotas.Items, func(quota corev1.ResourceQuota) bool { return len(quota.Status.Hard) == 0 }) {
		return fmt.Errorf("the quota of %s is not counted yet", namespace)
	}
	if !strings.Contains(manifest, "MutatingWebhookConfiguration") {
		return nil
	}
	probe := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "probe", Image: "probe"}}}}
	probe.Name, probe.Namespace = "probe", namespace
	err := c.Client.Create(ctx, probe, client.DryRunAll)
	_, wasCalled := called.Load(namespace)
	return e2e.Want(wasCalled, "the webhook is not called yet: %v", err)
}

func playCauses(t *testing.T, a author, causes []cause) {
	var trials []trial
	for _, one := range causes {
		trials = append(trials, trial{Case: one.Case, ray: []*unstructured.Unstructured{one.ray}})
	}
	if len(trials) == 0 {
		return
	}
	verdicts := judge(t, a.Cluster, trials)
	var running sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	for _, one := range causes {
		expectFindings(t, one.Name+" in check --live", one.Live, verdicts[one.Name])
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			t.Run(one.Name, func(t *testing.T) { playCause(t, a, one) })
		})
	}
	running.Wait()
}

func playCause(t *testing.T, a author, want cause) {
	ray := a.afresh(t, want)
	// Those of the offer would pass for this one's.
	e2e.Must(t, a.Client.DeleteAllOf(t.Context(), &corev1.Event{}, client.InNamespace(want.Name)))
	e2e.Must(t, a.Client.Create(t.Context(), ray))
	defer func() { e2e.Must(t, a.Client.Delete(t.Context(), ray)) }()
	if want.starts() {
		if fates := a.Observe(t, want.Name); !(cases.Case{Pods: fates}).Starts() || fates[cases.Worker] == cases.Unwanted {
			t.Fatalf("on the node: %v", fates)
		}
		a.expectNothing(t, ray)
		return
	}
	a.await(t, ray, func(report told) bool {
		if strings.Contains(report.String(), secretText) {
			t.Errorf("why repeats free text: %s", report)
		}
		if want.Why.Code == "" {
			return len(report.Findings) == 0 && strings.Contains(report.String(), want.Why.Says)
		}
		return report.status == 1 && len(report.Findings) == 1 && report.Findings[0].Code == want.Why.Code &&
			report.Findings[0].Field == want.Why.Field && strings.Contains(report.Findings[0].Message, want.Why.Says)
	})
}

// afresh returns a case's Ray object, once its name is free.
func (c *Cluster) afresh(t *testing.T, one cause) *unstructured.Unstructured {
	ray := one.ray.DeepCopy()
	c.Await(t, "the last "+one.Name+" to go", func(ctx context.Context) error {
		return e2e.Want(c.Client.Get(ctx, client.ObjectKeyFromObject(ray), ray.DeepCopy()) != nil, "it is still there")
	})
	return ray
}

// offerCause makes a real create, since a dry run only warns of what the same apply could mend.
func offerCause(t *testing.T, c *Cluster, one cause) stack.Verdict {
	ray := c.afresh(t, one)
	verdict, err := c.Create(t.Context(), ray)
	e2e.Must(t, err)
	e2e.Must(t, client.IgnoreNotFound(c.Client.Delete(t.Context(), ray)))
	return verdict
}

func expectFindings(t *testing.T, what string, want cases.Want, verdict stack.Verdict) {
	t.Helper()
	if err := errors.Join(want.CheckAlone(verdict), e2e.Want(!strings.Contains(verdict.String(), secretText), "it repeats free text: %s", verdict)); err != nil {
		t.Errorf("%s: %v", what, err)
	} else if want.Code != "" {
		t.Logf("%s: %s", what, verdict)
	}
}
