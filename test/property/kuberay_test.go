package property

import (
	"context"
	"slices"
	"testing"

	"github.com/go-logr/logr"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/common"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	"github.com/ray-project/kuberay/ray-operator/pkg/features"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// childName stands for the random name of a RayJob's or a RayService's cluster.
const childName = "child-x7k2p"

const operatorsDefault = "the operator's default"

func enableCollector(t *testing.T) {
	features.SetFeatureGateDuringTest(t, features.RayClusterHistoryServer, true)
}

// built returns the pods that KubeRay's builders make for an object, or false if
// the object lacks something without which the operator builds none.
func built(t *testing.T, object *unstructured.Unstructured) ([]Pod, bool) {
	ctx := logr.NewContext(t.Context(), logr.Discard())
	switch object.GetKind() {
	case "RayCluster":
		cluster := typed[rayv1.RayCluster](t, object)
		return clusterPods(ctx, cluster.Name, &cluster.Spec)
	case "RayService":
		return clusterPods(ctx, childName, &typed[rayv1.RayService](t, object).Spec.RayClusterSpec)
	case "RayJob":
		return jobPods(ctx, &typed[rayv1.RayJob](t, object).Spec)
	default:
		return jobPods(ctx, &typed[rayv1.RayCronJob](t, object).Spec.JobTemplate.Spec)
	}
}

func typed[T any](t *testing.T, object *unstructured.Unstructured) *T {
	out := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, out); err != nil {
		t.Fatal(err)
	}
	return out
}

// jobPods follows the RayJob controller, whose own choice between the builders is not exported.
func jobPods(ctx context.Context, job *rayv1.RayJobSpec) (pods []Pod, ok bool) {
	cluster, selects := job.RayClusterSpec, len(job.ClusterSelector) > 0
	if !selects {
		if cluster == nil || !complete(cluster) {
			return nil, false
		}
		if head := &cluster.HeadGroupSpec.Template.Spec; job.SubmissionMode == rayv1.SidecarMode {
			head.Containers = append(head.Containers, common.GetDefaultSubmitterContainer(cluster))
		}
		pods, _ = clusterPods(ctx, childName, cluster.DeepCopy())
	}
	switch {
	case job.SubmissionMode != rayv1.K8sJobMode:
		return pods, true
	case selects && job.SubmitterPodTemplate == nil: // only a lookup can tell the image
		return []Pod{Admitted("submitter", "", corev1.PodSpec{})}, true
	case job.SubmitterPodTemplate != nil && len(job.SubmitterPodTemplate.Spec.Containers) == 0: // the controller indexes the first
		return nil, false
	default:
		return append(pods, Admitted("submitter", "", common.GetSubmitterTemplate(job, cluster).Spec)), true
	}
}

func clusterPods(ctx context.Context, name string, spec *rayv1.RayClusterSpec) ([]Pod, bool) {
	if !complete(spec) {
		return nil, false
	}
	cluster := rayv1.RayCluster{Spec: *spec}
	cluster.Name, cluster.Namespace = name, "ml"
	autoscaled := utils.IsAutoscalingEnabled(spec)
	build := func(template corev1.PodTemplateSpec, role rayv1.RayNodeType, group string) Pod {
		// The model leaves out a collector that gets the operator's default image, which the object does not show.
		common.SetDefaultCollectorImage(&cluster, &template, operatorsDefault)
		template.Spec.Containers = slices.DeleteFunc(template.Spec.Containers, func(c corev1.Container) bool { return c.Image == operatorsDefault })
		made := common.BuildPod(ctx, template, role, map[string]string{}, "6379", autoscaled, utils.RayClusterCRD, "head.ml.svc", nil, spec.RayVersion)
		return Admitted(string(role), group, made.Spec)
	}
	spec.HeadGroupSpec.RayStartParams = map[string]string{}
	pods := []Pod{build(common.DefaultHeadPodTemplate(ctx, cluster, spec.HeadGroupSpec, "head", "6379"), rayv1.HeadNode, "")}
	if pods[0].Account == childName {
		pods[0].Account = ""
	}
	for _, group := range spec.WorkerGroupSpecs {
		group.RayStartParams = map[string]string{}
		worker := build(common.DefaultWorkerPodTemplate(ctx, cluster, group, "worker", "head.ml.svc", "6379", "", 0, 0), rayv1.WorkerNode, group.GroupName)
		if autoscaled {
			group.Replicas = group.MaxReplicas
		}
		// Apart, since their product can overflow.
		hosts := group.NumOfHosts
		group.NumOfHosts = 1
		worker.Idle = utils.GetWorkerGroupDesiredReplicas(group) == 0 || hosts <= 0
		pods = append(pods, worker)
	}
	return pods, true
}

// complete holds the few of the operator's checks that the builders rely on.
func complete(spec *rayv1.RayClusterSpec) bool {
	return len(spec.HeadGroupSpec.Template.Spec.Containers) > 0 && !slices.ContainsFunc(spec.WorkerGroupSpecs, func(group rayv1.WorkerGroupSpec) bool {
		return len(group.Template.Spec.Containers) == 0 || *group.MinReplicas < 0 || *group.MinReplicas > *group.MaxReplicas
	})
}
