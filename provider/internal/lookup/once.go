package lookup

import (
	"context"
	"time"

	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
)

// readLimit ends a read that its request gave up on.
const readLimit = 10 * time.Second

type readKey struct {
	occasion
	what any
}

// pendingRead's value and err may be used once done is closed.
type pendingRead struct {
	expires time.Time
	done    chan struct{}
	value   any
	err     error
}

func (r *pendingRead) finished() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (r *pendingRead) lifeLeft() time.Duration {
	left := max(time.Until(r.expires), time.Nanosecond)
	if r.finished() && r.err != nil {
		return min(left, briefly)
	}
	return left
}

// weight is roughly the bytes that it keeps alive.
func (r *pendingRead) weight() uint32 {
	const entry, podTemplate = 1 << 10, 8 << 10
	if !r.finished() {
		return entry
	}
	switch value := r.value.(type) {
	case interface{ Size() int }:
		return entry + uint32(value.Size())
	case *rayv1.RayCluster:
		if value != nil {
			return podTemplate * uint32(1+len(value.Spec.WorkerGroupSpecs))
		}
	}
	return entry
}

// once reads what at most once for the scope's occasion. The read goes on if ctx ends first.
func once[T any](ctx context.Context, s *scope, what any, read func(context.Context) (T, error)) (T, error) {
	if s.service.files != nil {
		return read(ctx)
	}
	pending := s.share(readKey{s.occasion, what}, func(ctx context.Context) (any, error) { return read(ctx) })
	select {
	case <-pending.done:
	case <-ctx.Done():
	}
	if !pending.finished() {
		var none T
		return none, cluster.ErrLate
	}
	return pending.value.(T), pending.err
}

func (s *scope) share(key readKey, read func(context.Context) (any, error)) *pendingRead {
	if known, ok := s.reads.Load(key); ok {
		return known.(*pendingRead)
	}
	life := requestLife
	if s.audit {
		life = auditLife
	}
	mine := &pendingRead{expires: time.Now().Add(life), done: make(chan struct{})}
	cache, shared := s.service.caches.reads, s.occasion != occasion{}
	if shared {
		other, first := cache.SetIfAbsent(key, mine)
		s.service.observer.Cache("reads", !first)
		if !first {
			s.reads.Store(key, other)
			return other
		}
	}
	if other, loaded := s.reads.LoadOrStore(key, mine); loaded && !shared {
		return other.(*pendingRead)
	}
	s.service.background.run(max(readLimit, s.service.config.Deadline.Duration), func(ctx context.Context) {
		mine.value, mine.err = read(ctx)
		close(mine.done)
		if shared {
			// Only now are its weight and its life known.
			cache.Set(key, mine)
		}
	})
	return mine
}
