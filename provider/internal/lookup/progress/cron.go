package progress

import (
	"cmp"
	"context"
	"slices"
	"time"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/robfig/cron/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
)

const (
	// cronJobsFollowed is enough to tell a cause, since a RayCronJob's jobs share one template.
	cronJobsFollowed = 3
	overdueAfter     = 10 * time.Second
)

// cronJob follows the oldest jobs that have yet to start. With none, it counts as running.
func (w *walk) cronJob(ctx context.Context, entry facts.Observed, ray *rayv1.RayCronJob) {
	var jobs []*rayv1.RayJob
	var newest time.Time
	like := &rayv1.RayJob{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{cronLabel: ray.Name}}}
	read := w.wasRead(w.snap.State().List(ctx, w.namespace, like, func(object cluster.Object) {
		if created := object.GetCreationTimestamp().Time; created.After(newest) {
			newest = created
		}
		if lifecycleOf(object).stage() == facts.StageStarting {
			jobs = append(jobs, object.(*rayv1.RayJob).DeepCopy())
		}
	}))
	// A rejected job stays for good, also after the template is mended.
	jobs = slices.DeleteFunc(jobs, func(job *rayv1.RayJob) bool {
		return job.Status.JobDeploymentStatus == rayv1.JobDeploymentStatusValidationFailed && job.CreationTimestamp.Time.Before(newest)
	})
	slices.SortStableFunc(jobs, func(a, b *rayv1.RayJob) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	entry.Kind = "RayCronJob"
	w.noteJobLiterals(&ray.Spec.JobTemplate.Spec)
	if due, known := nextRun(ray); known && entry.Stage == facts.StageStarting && w.now.Sub(due) > overdueAfter {
		w.sawProgress(due)
		entry.Missing = []facts.MissingChild{{Role: facts.RoleJob}}
	} else if read && len(jobs) == 0 && entry.Stage == facts.StageStarting {
		entry.Stage, entry.Status = facts.StageRunning, "no job is waiting to start"
	}
	w.add(ctx, ray, entry)
	for _, job := range jobs[:min(len(jobs), cronJobsFollowed)] {
		w.rayObject(ctx, entry.Depth+1, job)
	}
}

// nextRun takes a schedule with no time zone to be in UTC, as the operator's image does.
func nextRun(ray *rayv1.RayCronJob) (due time.Time, known bool) {
	schedule, err := cron.ParseStandard("TZ=" + ptr.Deref(ray.Spec.TimeZone, "UTC") + " " + ray.Spec.Schedule)
	if err != nil {
		return time.Time{}, false
	}
	due = schedule.Next(cmp.Or(ray.Status.LastScheduleTime, &ray.CreationTimestamp).Time)
	return due, !due.IsZero()
}
