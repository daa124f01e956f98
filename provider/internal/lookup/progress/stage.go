package progress

import (
	"cmp"
	"slices"
	"strings"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
)

const (
	// QueueLabel names the Kueue queue that a workload waits in.
	QueueLabel = "kueue.x-k8s.io/queue-name"
	kubeRay    = "ray.io/kuberay-operator"
)

// newRayObject returns nil for a resource that is not KubeRay's.
func newRayObject(resource string) cluster.Object {
	return map[string]cluster.Object{
		"rayclusters": &rayv1.RayCluster{}, "rayjobs": &rayv1.RayJob{}, "rayservices": &rayv1.RayService{}, "raycronjobs": &rayv1.RayCronJob{},
	}[resource]
}

// Resource is the plural of one of KubeRay's kinds.
func Resource(kind string) string { return strings.ToLower(kind) + "s" }

// StageOf reads a Ray object's stage with no request. `ready` in policies/kinds must agree with it on what is running.
func StageOf(object *unstructured.Unstructured) facts.Stage {
	typed := newRayObject(Resource(object.GetKind()))
	if typed == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed) != nil {
		return facts.StageStarting
	}
	return stageOf(typed)
}

func stageOf(object cluster.Object) facts.Stage {
	var ready, suspended bool
	var manager *string
	switch ray := object.(type) {
	case *rayv1.RayCluster:
		ready, suspended, manager = isReady(&ray.Status), ptr.Deref(ray.Spec.Suspend, false), ray.Spec.ManagedBy
	case *rayv1.RayJob:
		switch ray.Status.JobDeploymentStatus {
		case rayv1.JobDeploymentStatusComplete:
			return facts.StageFinished
		case rayv1.JobDeploymentStatusFailed:
			return facts.StageFailed
		case rayv1.JobDeploymentStatusValidationFailed:
			if ray.DeletionTimestamp == nil {
				return facts.StageStarting // It is stuck, even if it is suspended.
			}
		}
		// jobDeploymentStatus says Running as soon as the submitter's Job exists, so only Ray's own status counts.
		ready = !slices.Contains([]rayv1.JobStatus{rayv1.JobStatusNew, rayv1.JobStatusPending}, ray.Status.JobStatus) ||
			ray.Status.JobDeploymentStatus == rayv1.JobDeploymentStatusWaiting
		suspended, manager = ray.Spec.Suspend, ray.Spec.ManagedBy
	case *rayv1.RayService:
		serves := meta.IsStatusConditionTrue(ray.Status.Conditions, string(rayv1.RayServiceReady)) ||
			ray.Status.ServiceStatus == rayv1.Running //nolint:staticcheck // KubeRay before 1.3 has only this.
		ready = serves && ray.Status.PendingServiceStatus.RayClusterName == ""
		suspended, manager = ray.Spec.Suspend, ray.Spec.ManagedBy
	case *rayv1.RayCronJob:
		suspended = ptr.Deref(ray.Spec.Suspend, false)
	}
	switch {
	case object.GetDeletionTimestamp() != nil:
		return facts.StageFinished
	case cmp.Or(ptr.Deref(manager, ""), kubeRay) != kubeRay:
		return facts.StageElsewhere
	case suspended && object.GetLabels()[QueueLabel] == "":
		return facts.StageSuspended
	case ready && !suspended:
		return facts.StageRunning
	}
	return facts.StageStarting
}

// isReady does not trust `state` alone, which stays "ready" whatever happens later.
func isReady(status *rayv1.RayClusterStatus) bool {
	head := string(rayv1.HeadPodReady)
	return (wasReady(status) || meta.IsStatusConditionTrue(status.Conditions, head)) &&
		!meta.IsStatusConditionFalse(status.Conditions, head) && status.ReadyWorkerReplicas >= status.DesiredWorkerReplicas
}

func wasReady(status *rayv1.RayClusterStatus) bool {
	return status.State == rayv1.Ready //nolint:staticcheck // KubeRay's RayJob controller goes by this field.
}

// Owner returns the Ray object that made this one, or nil if something else did.
func Owner(object metav1.Object) *metav1.OwnerReference {
	if owner := metav1.GetControllerOf(object); owner != nil && strings.HasPrefix(owner.APIVersion, rayv1.GroupVersion.Group+"/") {
		return owner
	}
	return nil
}
