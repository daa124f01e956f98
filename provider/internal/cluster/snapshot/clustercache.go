package snapshot

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/sourcegraph/conc"

	"github.com/raygate/raygate/provider/internal/background"
	"github.com/raygate/raygate/provider/internal/cluster"
)

// A fact that takes longer than cheapRead to read is rechecked only after a rest of
// restFactor times as long, so that failing workloads cannot keep a large cluster listing.
const (
	cheapRead  = 250 * time.Millisecond
	restFactor = 4
)

// newClusterCache needs no bound on its size: its keys are the few names that the code gives ClusterFact.
func newClusterCache(group *background.Group) *otter.Cache[string, *summary] {
	return otter.Must(&otter.Options[string, *summary]{
		RefreshCalculator: otter.RefreshWritingFunc(func(entry otter.Entry[string, *summary]) time.Duration { return entry.Value.reuseFor() }),
		Executor:          group.Go,
	})
}

// usedFact is a cluster-wide fact as a snapshot first saw it.
type usedFact struct {
	loader  summaryLoader
	version int
}

// ClusterFact returns what read makes of the whole cluster. The result is cached under name
// for all requests, and is read again in the background as it ages. With an error, the
// value is an older or a partial one. The first read starts even if ctx has ended.
func ClusterFact[T any](ctx context.Context, s *Snapshot, name string, read func(context.Context, cluster.State) (T, error)) (T, error) {
	loader := summaryLoader{s.store, func(ctx context.Context, state cluster.State) (any, error) { return read(ctx, state) }}
	current, err := s.summary(ctx, name, loader)
	if err != nil {
		var none T
		return none, cluster.ErrLate
	}
	value, _ := current.value.(T) // A read that panicked left none.
	return value, current.err
}

func (s *Snapshot) summary(ctx context.Context, name string, loader summaryLoader) (current *summary, err error) {
	get := func(ctx context.Context) (*summary, error) { return s.store.clusterCache.Get(ctx, name, loader) }
	_, used := s.clusterFacts.Load(name)
	current, cached := s.store.clusterCache.GetIfPresent(name)
	switch {
	case !cached:
		current, err = background.Await(ctx, s.store.background, get)
	case s.store.files != nil:
	case current.stale() && !used:
		current = s.store.refresh(ctx, name, loader, current)
	default:
		current, err = get(ctx) // Returns at once, and starts a refresh if one is due.
	}
	if err == nil && !used {
		s.clusterFacts.LoadOrStore(name, usedFact{loader, current.version})
	}
	return current, err
}

// refresh reads a fact again, and returns the newest summary. It waits for at most a
// third of the time left, so that the rest of the answer can still be found.
func (s *Store) refresh(ctx context.Context, name string, loader summaryLoader, current *summary) *summary {
	done := s.clusterCache.Refresh(ctx, name, loader)
	deadline, _ := ctx.Deadline()
	if maxWait := time.Until(deadline) / 3; current.cost <= maxWait {
		select {
		case <-done:
		case <-ctx.Done():
		case <-time.After(maxWait):
		}
	}
	newest, _ := s.clusterCache.GetIfPresent(name)
	return newest
}

// Recheck reads again the cluster-wide facts that the snapshot has used and that are older
// than it, and says whether any has changed. In audit, which nobody waits for and which
// comes round again, and for files it reads nothing.
func (s *Snapshot) Recheck(ctx context.Context) bool {
	if s.store.files != nil || s.scope.isAudit() {
		return false
	}
	var reads conc.WaitGroup
	var changed atomic.Bool
	for name, used := range s.clusterFacts.Range {
		reads.Go(func() {
			fact := used.(usedFact)
			if s.store.summarySince(ctx, name.(string), fact.loader, s.began).version != fact.version {
				changed.Store(true)
			}
		})
	}
	reads.Wait()
	return changed.Load()
}

// summarySince returns a summary whose read began after moment, or else the newest that there is time for.
func (s *Store) summarySince(ctx context.Context, name string, loader summaryLoader, moment time.Time) *summary {
	current, _ := s.clusterCache.GetIfPresent(name)
	// A refresh may join a read that began too early, and then takes a second turn.
	for current.began.Before(moment) && (current.cost < cheapRead || time.Since(current.ended) > restFactor*current.cost) {
		next := s.refresh(ctx, name, loader, current)
		if next == current {
			break
		}
		current = next
	}
	return current
}
