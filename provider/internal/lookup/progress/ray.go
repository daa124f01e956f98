package progress

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
)

// The labels that KubeRay and the Job controller put on what they make.
const (
	clusterLabel = "ray.io/cluster"
	roleLabel    = "ray.io/node-type"
	groupLabel   = "ray.io/group"
	cronLabel    = "ray.io/cronjob-name"
	jobLabel     = "job-name"
)

func (w *walk) rayObject(ctx context.Context, depth int, object cluster.Object) {
	state := lifecycleOf(object)
	entry := facts.Observed{Depth: depth, Stage: state.stage(), Status: string(state.stage())}
	switch {
	case entry.Stage == facts.StageStarting:
		entry.Status, entry.Queue = "not ready", state.queue
	case entry.Stage == facts.StageSuspended && state.idle:
		entry.Status = "suspended for being idle"
	}
	switch ray := object.(type) {
	case *rayv1.RayCluster:
		w.cluster(ctx, entry, ray)
	case *rayv1.RayJob:
		w.job(ctx, entry, ray)
	case *rayv1.RayService:
		w.service(ctx, entry, ray)
	case *rayv1.RayCronJob:
		w.cronJob(ctx, entry, ray)
	}
}

// wantsPods says whether KubeRay should be making things for an object now.
func wantsPods(stage facts.Stage, suspended bool) bool {
	return !suspended && (stage == facts.StageStarting || stage == facts.StageRunning)
}

func (w *walk) cluster(ctx context.Context, entry facts.Observed, ray *rayv1.RayCluster) {
	entry.Kind, entry.Conditions = "RayCluster", w.conditions(ray.Status.Conditions)
	at := w.add(ctx, ray, entry)
	counts, read := w.pods(ctx, entry.Depth+1, clusterLabel, ray.Name)
	if !read || !wantsPods(entry.Stage, ptr.Deref(ray.Spec.Suspend, false)) {
		return
	}
	if counts[podGroup{role: facts.RoleHead}] == 0 {
		w.addMissing(at, facts.RoleHead, "")
	}
	for i := range ray.Spec.WorkerGroupSpecs {
		if group := &ray.Spec.WorkerGroupSpecs[i]; counts[podGroup{facts.RoleWorker, group.GroupName}] < wantedPods(group) {
			w.addMissing(at, facts.RoleWorker, group.GroupName)
		}
	}
}

// wantedPods takes a replica for at least one pod, so that a group with numOfHosts 0 shows as lacking.
func wantedPods(group *rayv1.WorkerGroupSpec) int {
	if ptr.Deref(group.Suspend, false) {
		return 0
	}
	replicas := min(max(ptr.Deref(group.Replicas, 0), ptr.Deref(group.MinReplicas, 0)), ptr.Deref(group.MaxReplicas, math.MaxInt32))
	return int(replicas) * int(max(group.NumOfHosts, 1))
}

// clusterNamed follows the cluster of a job or service, whose status may not name one yet.
func (w *walk) clusterNamed(ctx context.Context, depth int, name string) (*rayv1.RayCluster, facts.Presence) {
	ray := &rayv1.RayCluster{}
	state := w.get(ctx, name, ray)
	if state == facts.Present {
		w.rayObject(ctx, depth, ray)
	}
	return ray, state
}

func (w *walk) job(ctx context.Context, entry facts.Observed, job *rayv1.RayJob) {
	status := &job.Status
	entry.Kind, entry.Status = "RayJob", cmp.Or(string(status.JobDeploymentStatus), "new")
	switch {
	case status.Reason != "" && entry.Stage == facts.StageFailed:
		entry.Status += " (" + string(status.Reason) + ")"
	case status.JobDeploymentStatus == rayv1.JobDeploymentStatusRunning && entry.Stage == facts.StageStarting:
		entry.Status += " (Ray has not started the job)"
	case status.JobDeploymentStatus == rayv1.JobDeploymentStatusValidationFailed:
		entry.Conditions = []facts.Event{w.condition("ValidationFailed", status.Message, job.CreationTimestamp.Time)}
	}
	at, wanted := w.add(ctx, job, entry), entry.Stage == facts.StageStarting && !job.Spec.Suspend

	role, name := facts.RoleCluster, status.RayClusterName
	if selected := job.Spec.ClusterSelector[clusterLabel]; selected != "" {
		role, name = facts.RoleSelected, selected
	}
	ray, state := w.clusterNamed(ctx, entry.Depth+1, name)
	if wanted && state == facts.Missing {
		w.addMissing(at, role, name)
	}
	if cmp.Or(job.Spec.SubmissionMode, rayv1.K8sJobMode) != rayv1.K8sJobMode {
		return
	}
	if w.submitter(ctx, entry.Depth+1, job) == facts.Missing && wanted && wasReady(&ray.Status) {
		w.addMissing(at, facts.RoleSubmitter, "")
	}
}

func (w *walk) submitter(ctx context.Context, depth int, ray *rayv1.RayJob) facts.Presence {
	job := &batchv1.Job{}
	state := w.get(ctx, ray.Name, job)
	switch owner := metav1.GetControllerOf(job); {
	case state == facts.Unknown:
		// Whoever may not read Jobs may still see the pods.
		w.pods(ctx, depth, jobLabel, ray.Name)
		return state
	case state == facts.Missing, owner != nil && owner.Kind != "RayJob":
		return facts.Missing
	}
	entry := facts.Observed{Kind: "Job", Depth: depth, Status: "active"}
	for _, condition := range job.Status.Conditions {
		if condition.Status == corev1.ConditionTrue {
			entry.Status = string(condition.Type)
		}
	}
	at := w.add(ctx, job, entry)
	if counts, read := w.pods(ctx, depth+1, jobLabel, job.Name); read && len(counts) == 0 && entry.Status == "active" {
		w.addMissing(at, facts.RoleSubmitter, "")
	}
	return state
}

func (w *walk) service(ctx context.Context, entry facts.Observed, service *rayv1.RayService) {
	entry.Kind, entry.Conditions = "RayService", w.conditions(service.Status.Conditions)
	at := w.add(ctx, service, entry)
	active, pending := service.Status.ActiveServiceStatus.RayClusterName, service.Status.PendingServiceStatus.RayClusterName
	// The same name twice, if it has only one or none.
	for _, name := range slices.Compact([]string{cmp.Or(active, pending), cmp.Or(pending, active)}) {
		if _, state := w.clusterNamed(ctx, entry.Depth+1, name); state == facts.Missing && wantsPods(entry.Stage, service.Spec.Suspend) {
			w.addMissing(at, facts.RoleCluster, name)
		}
	}
}

// conditions keeps those that hold KubeRay's reason for making no pod.
func (w *walk) conditions(all []metav1.Condition) (kept []facts.Event) {
	for _, condition := range all {
		w.sawProgress(condition.LastTransitionTime.Time)
		failure := condition.Type == string(rayv1.RayClusterReplicaFailure) && condition.Status == metav1.ConditionTrue
		if failure || condition.Reason == string(rayv1.RayServiceValidationFailed) {
			// From 1.8 on KubeRay lists a refusal for each worker group, each under the reason. The first is about the first group that lacks a pod.
			first, _, _ := strings.Cut(condition.Message, "\n"+condition.Reason+"\n")
			kept = append(kept, w.condition(condition.Reason, first, condition.LastTransitionTime.Time))
		}
	}
	return kept
}

func (w *walk) condition(reason, message string, when time.Time) facts.Event {
	return facts.Event{Reason: reason, Warning: true, Message: quotable(reason, message), Age: w.age(when)}
}
