package lookup

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/raygate/raygate/provider/internal/cluster"
)

const (
	// A survey is reused for reuseFactor times what it cost, within these bounds.
	reuseFactor = 20
	minReuse    = 2 * time.Second
	maxReuse    = time.Minute
	// After staleFactor times that, an answer waits for a new one.
	staleFactor = 3
	// A survey that costs more than this is not repeated for every failing workload.
	cheapSurvey = 250 * time.Millisecond
	surveyLimit = 2 * time.Minute
	// lastGoodLife is how long a good survey stands in for failed ones.
	lastGoodLife = 5 * time.Minute
)

// survey keeps a summary of something cluster-wide. It reads only when asked, so an idle raygate costs the API server nothing.
type survey[T any] struct {
	service *Service
	read    func(context.Context) (T, error)

	mu   sync.Mutex
	last *snapshot[T]
	// running is closed when the read under way ends, and is nil if there is none.
	running chan struct{}
}

type snapshot[T any] struct {
	value T
	err   error
	// version changes when the value does.
	version      int
	began, ended time.Time
	// cost is the lesser of the last two reads' times, so that one hiccup does not pass for a large cluster.
	cost time.Duration
	// good is when value was read without error, if ever.
	good time.Time
}

func (s *snapshot[T]) reuse() time.Duration {
	if s.err != nil {
		return minReuse
	}
	return min(max(reuseFactor*s.cost, minReuse), maxReuse)
}

// stale is soon true of a failed read, so that answers recover with the API server.
func (s *snapshot[T]) stale() bool {
	age := time.Since(s.ended)
	return age > staleFactor*s.reuse() || s.err != nil && age > s.reuse()
}

func (s *survey[T]) latest() *snapshot[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last
}

// refresh starts a read unless one is under way, or has ended since the caller saw seen.
func (s *survey[T]) refresh(seen *snapshot[T]) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil && s.last == seen {
		return s.running
	}
	done := make(chan struct{})
	if s.last != seen {
		close(done)
		return done
	}
	s.running = done
	s.service.background.run(surveyLimit, func(ctx context.Context) {
		next := s.take(ctx, seen)
		s.mu.Lock()
		s.last, s.running = next, nil
		s.mu.Unlock()
		close(done)
	})
	return done
}

func (s *survey[T]) take(ctx context.Context, previous *snapshot[T]) *snapshot[T] {
	next := &snapshot[T]{began: time.Now()}
	next.value, next.err = s.read(ctx)
	next.ended = time.Now()
	next.cost = next.ended.Sub(next.began)
	if next.err == nil {
		next.good = next.ended
	}
	if previous == nil {
		return next
	}
	if next.err != nil && time.Since(previous.good) < lastGoodLife {
		next.value, next.good = previous.value, previous.good
	}
	next.cost, next.version = min(next.cost, previous.ended.Sub(previous.began)), previous.version
	if (next.err == nil) != (previous.err == nil) || !reflect.DeepEqual(next.value, previous.value) {
		next.version++
	}
	return next
}

// get returns the summary, and the last read's error. With an error the summary is an older or a partial one.
func (s *survey[T]) get(ctx context.Context, from *scope) (T, error) {
	last := s.latest()
	switch {
	case last == nil:
		select {
		case <-s.refresh(nil):
		case <-ctx.Done():
		}
		if last = s.latest(); last == nil {
			var none T
			return none, cluster.ErrLate
		}
	case s.service.files != nil:
	case last.stale() && !from.hasConsulted(s):
		last = s.await(ctx, last)
	case time.Since(last.ended) > last.reuse():
		s.refresh(last)
	}
	from.consulted.LoadOrStore(s, last.version)
	return last.value, last.err
}

// await refreshes, and waits for that only as long as leaves time for the rest of the answer.
func (s *survey[T]) await(ctx context.Context, last *snapshot[T]) *snapshot[T] {
	done := s.refresh(last)
	deadline, _ := ctx.Deadline()
	patience := time.Until(deadline) / 3
	if last.cost > patience {
		return s.latest()
	}
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(patience):
	}
	return s.latest()
}

// changedSince gets a summary that was begun after the time, if that is affordable, and compares it with a version.
func (s *survey[T]) changedSince(ctx context.Context, moment time.Time, version int) bool {
	last := s.latest()
	for last.began.Before(moment) && (last.cost < cheapSurvey || time.Since(last.ended) > 4*last.cost) {
		next := s.await(ctx, last)
		if next == last {
			break
		}
		last = next
	}
	return last.version != version
}

type renewable interface {
	changedSince(ctx context.Context, moment time.Time, version int) bool
}

func (s *scope) hasConsulted(survey renewable) bool {
	_, consulted := s.consulted.Load(survey)
	return consulted
}

// outdated renews the surveys that the scope consulted, and says whether any of them changed.
func (s *scope) outdated(ctx context.Context) bool {
	var group sync.WaitGroup
	var changed atomic.Bool
	s.consulted.Range(func(survey, version any) bool {
		group.Go(func() {
			if survey.(renewable).changedSince(ctx, s.began, version.(int)) {
				changed.Store(true)
			}
		})
		return true
	})
	group.Wait()
	return changed.Load()
}
