package progress

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/redact"
)

// EventSource marks raygate's own events, which are no evidence.
const EventSource = "raygate"

const (
	recently      = 10 * time.Minute
	deletedWorker = "DeletedWorkerPod"
)

// eventIndex holds a namespace's events by "kind/name" in lower case, as the latest for each reason.
type eventIndex map[string][]series

type series struct {
	facts.Event
	uid  types.UID
	last time.Time
}

func (s series) isWorkersFailure() bool {
	return s.Reason == deletedWorker && s.Exit != nil && s.Exit.Code != 0
}

// Size is about the bytes that it takes in a cache.
func (index eventIndex) Size() (size int) {
	for _, all := range index {
		for _, one := range all {
			size += 256 + len(one.Message)
		}
	}
	return size
}

type eventsOf struct{ namespace string }

// events lists a namespace's events once for all its workloads: the API server has no index to find one object's.
func (w *walk) events(ctx context.Context, kind string, object metav1.Object) (events []facts.Event) {
	state, namespace := w.snap.State(), w.namespace
	index, err := snapshot.Once(ctx, w.snap, eventsOf{namespace}, func(ctx context.Context) (eventIndex, error) {
		index := eventIndex{}
		return index, cluster.EachIn(ctx, state, namespace, index.add)
	})
	w.wasRead(err)
	for _, one := range index[strings.ToLower(kind)+"/"+object.GetName()] {
		if one.uid != "" && one.uid != object.GetUID() {
			continue
		}
		one.Age = w.age(one.last)
		if !one.Warning {
			w.sawProgress(one.last)
		}
		events = append(events, one.Event)
	}
	slices.SortStableFunc(events, func(a, b facts.Event) int { return a.Age - b.Age })
	return events
}

func (index eventIndex) add(event *corev1.Event) {
	about := event.InvolvedObject
	next := series{
		Event: facts.Event{Reason: event.Reason, Warning: event.Type == corev1.EventTypeWarning, Message: quotable(event.Reason, event.Message)},
		uid:   about.UID,
		last:  lastSeen(event),
	}
	key := strings.ToLower(about.Kind) + "/" + about.Name
	switch {
	case event.Source.Component == EventSource:
		return
	case about.Kind == "Workload" && event.Reason == "Pending":
		// Kueue gives its reason on a Workload that it names KIND-NAME-HASH.
		kind, name, _ := strings.Cut(about.Name, "-")
		key, next.uid, next.Message = kind+"/"+name[:max(strings.LastIndex(name, "-"), 0)], "", redact.Clip(event.Message)
	case about.Kind == "Pod":
		_, container, _ := strings.Cut(about.FieldPath, "{")
		next.Container = strings.TrimSuffix(container, "}")
	case event.Reason == deletedHead, event.Reason == deletedWorker:
		next.Exit = exitOf(event.Message)
	case about.Kind != "Job" && !strings.HasPrefix(about.Kind, "Ray"):
		return
	}
	if time.Since(next.last) < recently {
		next.Recent = occurrences(event)
	}
	// The kubelet gives reason Failed both to a pull's error and to the back-off that follows it.
	// KubeRay gives one reason to the deletion of a worker that has failed and of one that is no longer wanted.
	i := slices.IndexFunc(index[key], func(s series) bool {
		return s.uid == next.uid && s.Reason == next.Reason && s.Container == next.Container &&
			(s.Message == "") == (next.Message == "") && s.isWorkersFailure() == next.isWorkersFailure()
	})
	if i < 0 {
		index[key] = append(index[key], next)
		return
	}
	known := &index[key][i]
	known.Recent += next.Recent
	if !next.last.Before(known.last) {
		known.last, known.Message, known.Exit = next.last, next.Message, next.Exit
	}
}

// lastSeen reads the fields of both event APIs.
func lastSeen(event *corev1.Event) time.Time {
	switch {
	case event.Series != nil:
		return event.Series.LastObservedTime.Time
	case !event.LastTimestamp.IsZero():
		return event.LastTimestamp.Time
	case !event.EventTime.IsZero():
		return event.EventTime.Time
	}
	return event.CreationTimestamp.Time
}

func occurrences(event *corev1.Event) int {
	if event.Series != nil {
		return int(event.Series.Count)
	}
	return int(max(event.Count, 1))
}
