//go:build components

package components

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/property"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// The real operator of an older release must create the pods that the Rego model predicts, for every case that it can run.
func TestModelAgreesWithAnOlderOperator(t *testing.T) {
	plane, err := stack.StartControlPlane(t.Context(), newGroup(t), stack.ControlPlaneOptions{})
	e2e.Must(t, err)
	module, err := tools.OldKubeRayDir(t.Context())
	e2e.Must(t, err)
	e2e.Must(t, plane.InstallCRDs(filepath.Join(module, "config", "crd", "bases")))
	program, err := tools.Path(t.Context(), tools.OldRayOperator)
	e2e.Must(t, err)
	_, err = plane.Group.Start("operator", program,
		[]string{"--enable-leader-election=false", "--reconcile-concurrency=8", "--metrics-addr=0", "--health-probe-bind-address=0"},
		[]string{"KUBECONFIG=" + plane.Kubeconfig})
	e2e.Must(t, err)

	all, err := cases.Portable()
	e2e.Must(t, err)
	all = slices.DeleteFunc(all, func(c cases.Case) bool { return !canRun(c) })
	t.Logf("%d cases", len(all))
	model := property.LoadModel(t)
	for _, c := range all {
		t.Run(c.Name, func(t *testing.T) {
			state, object, err := c.Objects()
			e2e.Must(t, err)
			addStartParams(object.Object)
			e2e.Must(t, plane.Apply(t.Context(), append(state, object)...))
			want := slices.DeleteFunc(model.Pods(t, object), func(pod property.Pod) bool { return pod.Idle })
			for i := range want {
				want[i].Images = withoutPolicies(want[i].Images)
			}
			e2e.Eventually(t, "the pods", func() error {
				if diff := gocmp.Diff(created(t, plane, c.Name), want, cmpopts.EquateEmpty(), cmpopts.SortSlices(byRole)); diff != "" {
					return fmt.Errorf("(-KubeRay +model)\n%s", diff)
				}
				return nil
			})
			e2e.Must(t, plane.Client.Delete(t.Context(), object))
		})
	}
}

// addStartParams gives each group the field that this release's CRD requires.
func addStartParams(value any) {
	switch typed := value.(type) {
	case []any:
		for _, item := range typed {
			addStartParams(item)
		}
	case map[string]any:
		if typed["template"] != nil && typed["rayStartParams"] == nil {
			typed["rayStartParams"] = map[string]any{}
		}
		for _, item := range typed {
			addStartParams(item)
		}
	}
}

func byRole(a, b property.Pod) bool { return a.Role+a.Group < b.Role+b.Group }

// canRun leaves out what that release or this API server lacks, pods that are never created, and workloads that wait for something else.
func canRun(c cases.Case) bool {
	for _, word := range []string{
		"RayCronJob", "SidecarMode", "historyServerOptions", "reference:", "clusterSelector", "suspend: true", "replicas: 0", "managedBy", "version: v2",
	} {
		if bytes.Contains(c.Manifest, []byte(word)) {
			return false
		}
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(c.Pods)), func(fate cases.Fate) bool {
		return slices.Contains([]cases.Fate{cases.NoAccount, cases.NotMountable, cases.InvalidPod, cases.Unwanted}, fate)
	})
}

// created returns one pod of each group, and plays the kubelet so that a job gets as far as its submitter.
func created(t *testing.T, plane *stack.ControlPlane, namespace string) []property.Pod {
	var pods corev1.PodList
	var jobs batchv1.JobList
	e2e.Must(t, cmp.Or(plane.Client.List(t.Context(), &pods, client.InNamespace(namespace)), plane.Client.List(t.Context(), &jobs, client.InNamespace(namespace))))
	found := map[string]property.Pod{}
	for _, pod := range pods.Items {
		one := property.Admitted(pod.Labels[utils.RayNodeTypeLabelKey], pod.Labels[utils.RayNodeGroupLabelKey], pod.Spec)
		if one.Role == "head" {
			one.Group = ""
		}
		// The model cannot know the name of a parent's cluster, only that this release makes it 17 longer.
		if regexp.MustCompile(`-raycluster-\w{5}$`).MatchString(one.Account) {
			one.Account = ""
		}
		found[one.Role+one.Group] = one
		if pod.Status.Phase != corev1.PodRunning {
			pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
			_ = plane.Client.Status().Update(t.Context(), &pod) // the next round tries again
		}
	}
	for _, job := range jobs.Items {
		found["submitter"] = property.Admitted("submitter", "", job.Spec.Template.Spec)
	}
	all := slices.Collect(maps.Values(found))
	for i := range all {
		all[i].Images = withoutPolicies(all[i].Images)
	}
	return all
}

// withoutPolicies is needed since the API server fills in those of a stored pod.
func withoutPolicies(images []string) (names []string) {
	for _, image := range images {
		names = append(names, image[:strings.LastIndex(image, " (")])
	}
	return slices.Compact(names)
}
