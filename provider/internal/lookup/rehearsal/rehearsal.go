// Package rehearsal asks KubeRay's validators about a Ray object, and the API server, by dry runs, about the pods that KubeRay would create.
package rehearsal

import (
	"context"
	"slices"
	"sync"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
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
		return r.Unknown(key, "the key's object is not a JSON object")
	}
	// A key that asks for no dry run may be about an object that another cluster runs.
	var acting operator.Acting
	if key.DryRun {
		acting = operator.ActingOn(ctx, snap, key.Namespace)
	}
	object, err := kuberay.Decode(key.Resource, key.Namespace, key.Name, fields, acting.Settings)
	switch {
	case err != nil:
		return r.Unknown(key, err.Error())
	case object.Rejection != nil:
		return facts.Rehearsal{State: facts.Present, Rejection: quotable(fields, object.Rejection.Error())}
	case !r.triesPods(key):
		return facts.Rehearsal{State: facts.Present}
	}

	around := kuberay.Surroundings{Settings: acting.Settings}
	if name := object.SelectedCluster(); name != "" {
		around.Selected = snapshot.Get[rayv1.RayCluster](ctx, snap, key.Namespace, name).Object
	}
	pods, err := object.Pods(ctx, around)
	if err != nil {
		return r.Unknown(key, err.Error())
	}
	lenientPods := sync.OnceValues(func() ([]*kuberay.Pod, error) {
		return object.Pods(ctx, kuberay.Surroundings{Settings: kuberay.Lenient(around.Settings), Selected: around.Selected})
	})

	answer := facts.Rehearsal{State: facts.Present}
	for _, pod := range (trial{Rehearser: r, snap: snap, key: key, operator: acting.Account, pods: pods, lenientPods: lenientPods}).run(ctx) {
		answer.Late = answer.Late || pod.late
		if pod.refused() {
			pod.Detail = quotable(fields, pod.Detail)
		}
		answer.Pods = append(answer.Pods, pod.RehearsedPod)
	}
	if r.Pending != nil && Outcome(answer) == string(facts.DryRunRefused) {
		answer.PendingObject = r.Pending(ctx, key.Namespace)
		answer.Pending = answer.PendingObject.String()
	}
	return answer
}

// Unknown is Rehearse's answer when it failed.
func (Rehearser) Unknown(_ facts.Key, detail string) facts.Rehearsal {
	return facts.Rehearsal{State: facts.Unknown, Detail: detail}
}

// Late is Rehearse's answer when time ran out. That cut a dry run short only if one would have been made.
func (r Rehearser) Late(key facts.Key, detail string) facts.Rehearsal {
	return facts.Rehearsal{State: facts.Unknown, Detail: detail, Late: r.triesPods(key) && r.Fence.Err() == nil}
}

// NeedsRecheck picks a refusal, which may rest on settings that the operator no longer has.
func NeedsRecheck(answer facts.Rehearsal) bool {
	return Outcome(answer) == string(facts.DryRunRefused)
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

// quotable hides the object's free text, which a validator or an admission policy may repeat.
func quotable(object map[string]any, message string) string {
	return redact.Clip(redact.Hider(redact.In(object))(message))
}
