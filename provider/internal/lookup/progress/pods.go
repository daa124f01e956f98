package progress

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/redact"
)

// podGroup is the head, a worker group or the submitter. Only a worker group has a name.
type podGroup struct {
	role facts.Role
	name string
}

// podSetKey is what pods must share to be shown as one.
type podSetKey struct {
	group  podGroup
	status string
}

// podSet holds the oldest of the pods that share a podSetKey, without the bulk of its spec.
type podSet struct {
	metadata metav1.ObjectMeta
	entry    facts.Observed
}

// pods adds the pods that have a label, and counts them by role and group.
func (w *walk) pods(ctx context.Context, depth int, label, value string) (counts map[podGroup]int, read bool) {
	counts = map[podGroup]int{}
	sets, sizes, newest := map[podSetKey]podSet{}, map[podSetKey]int{}, map[podGroup]int{}
	like := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{label: value}}}
	read = w.wasRead(w.snap.State().List(ctx, w.namespace, like, func(object cluster.Object) {
		pod := object.(*corev1.Pod)
		group, known := groupOf(pod, label)
		if !known || pod.DeletionTimestamp != nil {
			return
		}
		entry := w.describePod(pod, group)
		entry.Depth, entry.Age = depth, w.sawProgress(pod.CreationTimestamp.Time)
		key := podSetKey{group, entry.Status}
		if oldest, seen := sets[key]; !seen || entry.Age > oldest.entry.Age {
			sets[key] = podSet{metav1.ObjectMeta{Name: pod.Name, UID: pod.UID, CreationTimestamp: pod.CreationTimestamp}, entry}
		}
		if age, seen := newest[group]; pod.Status.Phase != corev1.PodFailed && (!seen || entry.Age < age) {
			newest[group] = entry.Age
		}
		counts[group]++
		sizes[key]++
	}))
	for _, key := range slices.SortedFunc(maps.Keys(sets), compareSetKeys) {
		set := sets[key]
		// A pod that failed and has been replaced is history.
		if age, replaced := newest[key.group]; set.entry.Pod.Phase == string(corev1.PodFailed) && replaced && age <= set.entry.Age {
			continue
		}
		set.entry.Pod.Count = sizes[key]
		w.add(ctx, &set.metadata, set.entry)
	}
	return counts, read
}

func compareSetKeys(a, b podSetKey) int {
	return cmp.Or(cmp.Compare(a.group.role, b.group.role), cmp.Compare(a.group.name, b.group.name), cmp.Compare(a.status, b.status))
}

// groupOf is false for a cluster's other pods, such as the one that cleans up Redis.
func groupOf(pod *corev1.Pod, foundBy string) (podGroup, bool) {
	switch role := facts.Role(pod.Labels[roleLabel]); {
	case foundBy == jobLabel:
		return podGroup{role: facts.RoleSubmitter}, true
	case role == facts.RoleWorker:
		return podGroup{role: role, name: pod.Labels[groupLabel]}, true
	default:
		return podGroup{role: role}, role == facts.RoleHead
	}
}

func (w *walk) describePod(pod *corev1.Pod, group podGroup) facts.Observed {
	described := &facts.Pod{Role: group.role, Group: group.name, Phase: string(cmp.Or(pod.Status.Phase, corev1.PodPending))}
	entry := facts.Observed{Kind: "Pod", Pod: described}
	for _, gate := range pod.Spec.SchedulingGates {
		described.Gates = append(described.Gates, gate.Name)
	}
	if pod.Status.Phase == corev1.PodFailed && pod.Status.Reason != "" {
		// The kubelet's own reason for ending or refusing the whole pod, such as Evicted.
		entry.Conditions = append(entry.Conditions, facts.Event{Reason: pod.Status.Reason, Warning: true, Message: redact.Clip(pod.Status.Message)})
	}
	for _, condition := range pod.Status.Conditions {
		switch {
		case condition.Type == corev1.PodReady:
			described.Ready = condition.Status == corev1.ConditionTrue
		case condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse:
			entry.Conditions = append(entry.Conditions, w.condition(condition.Reason, condition.Message, condition.LastTransitionTime.Time))
		}
	}
	specs := slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		container := w.describeContainer(&status)
		// The status has the image as the runtime spells it.
		if i := slices.IndexFunc(specs, func(spec corev1.Container) bool { return spec.Name == status.Name }); i >= 0 {
			container.Image = specs[i].Image
		}
		described.Containers = append(described.Containers, container)
	}
	entry.Status = podStatus(&entry)
	return entry
}

func (w *walk) describeContainer(status *corev1.ContainerStatus) facts.Container {
	container := facts.Container{Name: status.Name, Image: status.Image, Ready: status.Ready, Restarts: int(status.RestartCount)}
	if ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); ended != nil {
		container.Exit = &facts.Exit{Code: int(ended.ExitCode), Reason: ended.Reason, Age: w.age(ended.FinishedAt.Time), Restarted: status.State.Running != nil}
		container.Message = quotable(ended.Reason, ended.Message)
	}
	if waiting := status.State.Waiting; waiting != nil {
		container.Waiting = waiting.Reason
		container.Message = cmp.Or(quotable(waiting.Reason, waiting.Message), container.Message)
	}
	return container
}

// podStatus gives the first thing that is out of the ordinary.
func podStatus(entry *facts.Observed) string {
	pod := entry.Pod
	if len(entry.Conditions) > 0 {
		return entry.Conditions[0].Reason
	}
	var usual string
	for _, container := range pod.Containers {
		switch exit := container.Exit; {
		case container.Waiting == "ContainerCreating", container.Waiting == "PodInitializing":
			usual = container.Waiting
		case container.Waiting != "":
			return container.Waiting
		case exit != nil && exit.Code != 0 && !container.Ready:
			return fmt.Sprintf("%s (exit code %d)", exit.Reason, exit.Code)
		}
	}
	if pod.Phase == string(corev1.PodRunning) && !pod.Ready {
		return cmp.Or(usual, "Running, not ready")
	}
	return cmp.Or(usual, pod.Phase)
}
