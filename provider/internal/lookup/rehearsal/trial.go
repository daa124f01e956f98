package rehearsal

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/kuberay"
)

const (
	// maxPods bounds the pods that are tried for one object.
	maxPods     = 32
	maxParallel = 8
)

// trial is the dry runs of one object's pods.
type trial struct {
	Rehearser
	snap *snapshot.Snapshot
	key  facts.Key
	// operator is zero if its account is unknown.
	operator rbac.Account

	pods []*kuberay.Pod
	// lenientPods gives the same pods under kuberay.Lenient settings.
	lenientPods func() ([]*kuberay.Pod, error)
}

// run returns an attempt for each pod, and tries each distinct one once.
func (t trial) run(ctx context.Context) []attempt {
	var distinct []*kuberay.Pod
	for _, pod := range t.pods {
		if pod != nil && len(distinct) < maxPods && !slices.Contains(distinct, pod) {
			distinct = append(distinct, pod)
		}
	}
	tried := iter.Mapper[*kuberay.Pod, attempt]{MaxGoroutines: maxParallel}.Map(distinct, func(pod **kuberay.Pod) attempt {
		result := t.try(ctx, *pod)
		if final := result.final; final != nil {
			result.Containers = t.changes(ctx, t.snap, pullKey(t.key, *pod, distinct, result.StandIn), *pod, final)
			result.Tolerations = without(final.tolerations, finalOf(&(*pod).Spec).tolerations)
		}
		return result
	})
	results := make([]attempt, len(t.pods))
	for i, pod := range t.pods {
		switch at := slices.Index(distinct, pod); {
		case at >= 0:
			results[i] = tried[at]
		case pod == nil:
			results[i] = ended(facts.DryRunSkipped, "the submitter cannot be built yet")
		default:
			results[i] = ended(facts.DryRunUnknown, fmt.Sprintf("raygate tries at most %d distinct pods", maxPods))
		}
	}
	return results
}

func (t trial) try(ctx context.Context, pod *kuberay.Pod) attempt {
	if pod.Job != nil {
		return t.trySubmitter(ctx, pod)
	}
	result := t.offerAs(ctx, t.operator, pod.Pod)
	if !result.refused() {
		return result
	}
	// Only a refusal that holds whatever the unknown settings are is certain.
	if all, err := t.lenientPods(); err == nil {
		if lenient := all[slices.Index(t.pods, pod)]; !reflect.DeepEqual(lenient.Pod, pod.Pod) {
			again := t.offerAs(ctx, t.operator, lenient.Pod)
			result.Assumed = !again.refused()
			if again.refused() {
				pod, result = lenient, again
			}
		}
	}
	result = t.blame(ctx, pod, result)
	result.DependsOnUser = t.userDependence(ctx, result, t.operator)
	return result
}

// trySubmitter passes only if both the Job and its pod do.
func (t trial) trySubmitter(ctx context.Context, pod *kuberay.Pod) attempt {
	job := t.offerAs(ctx, t.operator, pod.Job)
	if job.refused() {
		job.DependsOnUser = t.userDependence(ctx, job, t.operator)
		return job
	}
	result := t.offerAs(ctx, jobController(), pod.Pod)
	switch {
	case result.refused():
		result.DependsOnUser = t.userDependence(ctx, result, jobController())
	case result.passed():
		result.Outcome, result.Detail = job.Outcome, job.Detail
	}
	return result
}

// blame finds out whether a refusal is for the containers that KubeRay adds, and for which.
func (t trial) blame(ctx context.Context, pod *kuberay.Pod, refusal attempt) attempt {
	if len(pod.Added) == 0 {
		return refusal
	}
	bare := t.offerAs(ctx, t.operator, pod.WithOnly())
	if bare.refused() && pod.ShiftsInitContainers() && strings.Contains(refusal.Detail, "initContainers[") {
		refusal.Detail = bare.Detail // Its indexes are the manifest's.
	}
	if !bare.passed() {
		return refusal
	}
	var all []string
	for _, added := range pod.Added {
		all = append(all, added.Name)
		if len(pod.Added) > 1 && t.offerAs(ctx, t.operator, pod.WithOnly(added)).refused() {
			refusal.AtFault = append(refusal.AtFault, added.Name)
		}
	}
	// They may be too much only together.
	if len(refusal.AtFault) == 0 {
		refusal.AtFault = all
	}
	return refusal
}
