// Package progress finds what has become of a stored Ray object: the objects that were made for it, their pods, and the events of each.
package progress

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
)

// walk collects the facts about one Ray object and all that was created for it.
type walk struct {
	snap      *snapshot.Snapshot
	namespace string
	now       time.Time
	found     facts.Progress
	// audit says that each object is looked at in turn, and so a running job's cluster reports its own stuck workers.
	audit bool
	// literals are the free text of the objects that were met on the way.
	literals []string
}

// Follow answers a progress key.
func Follow(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.Progress {
	object := newRayObject(key.Resource)
	if object == nil {
		return Unknown(key, fmt.Sprintf("%q is not one of KubeRay's resources", key.Resource))
	}
	w := &walk{snap: snap, namespace: key.Namespace, now: time.Now(), found: facts.Progress{Quiet: math.MaxInt32}, audit: key.Period != 0}
	w.found.State = w.get(ctx, key.Name, object)
	if w.found.State != facts.Present {
		return facts.Progress{State: w.found.State, Unread: w.found.Unread}
	}
	w.rayObject(ctx, 0, object)
	hideLiterals(w.found.Objects, w.literals)
	return w.found
}

// Unknown is the answer when nothing could be read.
func Unknown(_ facts.Key, detail string) facts.Progress {
	return facts.Progress{State: facts.Unknown, Unread: []string{detail}}
}

// get bypasses the snapshot's cache: no other key asks about these objects, and they change by the second.
func (w *walk) get(ctx context.Context, name string, into cluster.Object) facts.Presence {
	switch err := w.snap.State().Get(ctx, w.namespace, name, into); {
	case errors.Is(err, cluster.ErrMissing):
		return facts.Missing
	case !w.wasRead(err):
		return facts.Unknown
	}
	return facts.Present
}

func (w *walk) wasRead(err error) bool {
	if err != nil && !slices.Contains(w.found.Unread, err.Error()) {
		w.found.Unread = append(w.found.Unread, err.Error())
	}
	return err == nil
}

func (w *walk) age(when time.Time) int {
	return int(min(max(w.now.Unix()-when.Unix(), 0), math.MaxInt32))
}

// sawProgress returns the age of a step that the workload took.
func (w *walk) sawProgress(when time.Time) int {
	w.found.Quiet = min(w.found.Quiet, w.age(when))
	return w.age(when)
}

// add completes an entry with what every object has, and returns its index.
func (w *walk) add(ctx context.Context, object metav1.Object, entry facts.Observed) int {
	w.noteLiterals(object)
	entry.Name, entry.Age = object.GetName(), w.sawProgress(object.GetCreationTimestamp().Time)
	if object.GetGeneration() > 1 {
		edited := entry.Age
		for _, write := range object.GetManagedFields() {
			if write.Subresource == "" && write.Time != nil {
				edited = min(edited, w.sawProgress(write.Time.Time))
			}
		}
		entry.SpecAge = &edited
	}
	if entry.Pod == nil || !entry.Pod.Ready {
		entry.Events = w.events(ctx, entry.Kind, object)
	}
	w.found.Objects = append(w.found.Objects, entry)
	return len(w.found.Objects) - 1
}

func (w *walk) addMissing(index int, role facts.Role, name string) {
	w.found.Objects[index].Missing = append(w.found.Objects[index].Missing, facts.MissingChild{Role: role, Name: name})
}
