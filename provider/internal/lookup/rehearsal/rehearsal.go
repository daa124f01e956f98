// Package rehearsal asks KubeRay's validators about a Ray object, and the API server, by dry runs, about the pods that KubeRay would create.
package rehearsal

import (
	"context"
	"fmt"
	"slices"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/sourcegraph/conc/iter"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/operator"
	"github.com/raygate/raygate/provider/internal/lookup/pull"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/fence"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/kuberay"
	"github.com/raygate/raygate/provider/internal/redact"
)

const (
	// maxPods bounds the dry runs that one object can cause.
	maxPods     = 32
	maxParallel = 8
)

// Options turn dry runs on. With the zero value only the validators run.
type Options struct {
	API *cluster.Live
	// Fence, if set, must hold before any dry run is made.
	Fence *fence.Fence
	// Pending, if set, gives Rehearsal.PendingObject for a namespace.
	Pending func(ctx context.Context, namespace string) facts.ObjectName
}

// Rehearser answers the rehearsal lookup.
type Rehearser struct {
	Options
	Pulls *pull.Checker
}

// Rehearse answers a key.
func (r Rehearser) Rehearse(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.Rehearsal {
	var fields map[string]any
	if json.Unmarshal([]byte(key.Object), &fields) != nil {
		return facts.Rehearsal{State: facts.Unknown, Detail: "the key's object is not a JSON object"}
	}
	object, err := kuberay.Decode(key.Resource, key.Namespace, key.Name, fields)
	if err != nil {
		return facts.Rehearsal{State: facts.Unknown, Detail: err.Error()}
	}
	answer := facts.Rehearsal{State: facts.Present}
	if object.Rejection != nil {
		answer.Rejection = quotable(fields, object.Rejection.Error())
	}
	if object.Rejection != nil || !r.triesPods(key) {
		return answer
	}

	waits := operator.AddsWaitContainer(ctx, snap, key.Namespace)
	around := kuberay.Surroundings{NoWaitContainer: waits == facts.No}
	if name := object.SelectedCluster(); name != "" {
		around.Selected = snapshot.Get[rayv1.RayCluster](ctx, snap, key.Namespace, name).Object
	}
	for _, pod := range r.tryAll(ctx, snap, key, object.Pods(ctx, around)) {
		pod.Assumed = waits == facts.Maybe && slices.Contains(pod.AtFault, kuberay.WaitContainer)
		answer.Late = answer.Late || pod.Outcome == facts.DryRunUnknown && ctx.Err() != nil
		if pod.Outcome == facts.DryRunRefused {
			pod.Detail = quotable(fields, pod.Detail)
		}
		answer.Pods = append(answer.Pods, pod)
	}
	if r.Pending != nil && Outcome(answer) == string(facts.DryRunRefused) {
		answer.PendingObject = r.Pending(ctx, key.Namespace)
		answer.Pending = answer.PendingObject.String()
	}
	return answer
}

// Unknown is Rehearse's answer when nothing was found out.
func (r Rehearser) Unknown(key facts.Key, detail string) facts.Rehearsal {
	return facts.Rehearsal{State: facts.Unknown, Detail: detail, Late: r.triesPods(key)}
}

// Outcome sums an answer up for metrics.
func Outcome(answer facts.Rehearsal) string {
	for _, worst := range []facts.DryRunOutcome{facts.DryRunRefused, facts.DryRunUnknown, facts.DryRunPassed} {
		if slices.ContainsFunc(answer.Pods, func(pod facts.RehearsedPod) bool { return pod.Outcome == worst }) {
			return string(worst)
		}
	}
	if answer.Rejection != "" {
		return "rejected"
	}
	return string(answer.State)
}

func (r Rehearser) triesPods(key facts.Key) bool { return key.DryRun && r.API != nil }

// tryAll returns a result for each pod, and tries each distinct one once.
func (r Rehearser) tryAll(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, pods []*kuberay.Pod) []facts.RehearsedPod {
	var distinct []*kuberay.Pod
	for _, pod := range pods {
		if pod != nil && len(distinct) < maxPods && !slices.Contains(distinct, pod) {
			distinct = append(distinct, pod)
		}
	}
	tried := iter.Mapper[*kuberay.Pod, facts.RehearsedPod]{MaxGoroutines: maxParallel}.Map(distinct, func(pod **kuberay.Pod) facts.RehearsedPod {
		result, final := r.try(ctx, *pod)
		if final != nil {
			result.Containers = r.changes(ctx, snap, pullKey(key, *pod, distinct, result.StandIn), *pod, final)
		}
		return result
	})
	results := make([]facts.RehearsedPod, len(pods))
	for i, pod := range pods {
		switch at := slices.Index(distinct, pod); {
		case at >= 0:
			results[i] = tried[at]
		case pod == nil:
			results[i] = facts.RehearsedPod{Outcome: facts.DryRunSkipped, Detail: "the submitter cannot be built yet"}
		default:
			results[i] = facts.RehearsedPod{Outcome: facts.DryRunUnknown, Detail: fmt.Sprintf("raygate tries at most %d distinct pods", maxPods)}
		}
	}
	return results
}

// quotable hides the object's free text, which a validator or an admission policy may repeat.
func quotable(object map[string]any, message string) string {
	return redact.Clip(redact.Hider(redact.In(object))(message))
}
