package snapshot

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"

	"github.com/raygate/raygate/provider/internal/background"
	"github.com/raygate/raygate/provider/internal/cluster"
)

const (
	// requestTTL outlasts the webhooks' time-outs, so one admission reads nothing twice.
	requestTTL = 10 * time.Second
	// auditTTL and the 2 s that an answer is cached add up to audit's period of 30 s.
	auditTTL = 28 * time.Second
	// failureTTL is short, so that answers recover soon after the cluster does.
	failureTTL = 2 * time.Second
	// readTimeout ends a read that went on after its request's deadline.
	readTimeout = 10 * time.Second

	maxReadBytes = 16 << 20
)

type readKey struct {
	scope cacheScope
	// what is an objectName or an rbac.Right.
	what any
}

// readResult holds its error because otter does not cache a loader's.
type readResult struct {
	value any
	err   error
	began time.Time
}

func newReadCache() *otter.Cache[readKey, readResult] {
	return otter.Must(&otter.Options[readKey, readResult]{
		MaximumWeight:    maxReadBytes,
		Weigher:          estimateBytes,
		ExpiryCalculator: otter.ExpiryWritingFunc(readTTL),
	})
}

// readTTL counts from the start of the read, since the result may be that old.
func readTTL(entry otter.Entry[readKey, readResult]) time.Duration {
	ttl := requestTTL
	if entry.Key.scope.isAudit() {
		ttl = auditTTL
	}
	left := max(ttl-time.Since(entry.Value.began), time.Nanosecond)
	if entry.Value.err != nil {
		return min(left, failureTTL)
	}
	return left
}

func estimateBytes(_ readKey, result readResult) uint32 {
	const entry, podTemplate = 1 << 10, 8 << 10
	switch value := result.value.(type) {
	case interface{ Size() int }:
		return entry + uint32(value.Size())
	case *rayv1.RayCluster:
		if value != nil {
			return podTemplate * uint32(1+len(value.Spec.WorkerGroupSpecs))
		}
	}
	return entry
}

// Once shares one call of read among the snapshots of a cacheScope. The read goes on if ctx ends first.
func Once[T any](ctx context.Context, s *Snapshot, what any, read func(context.Context) (T, error)) (T, error) {
	if s.store.files != nil {
		return read(ctx)
	}
	known, ok := s.reads.Load(what)
	if !ok {
		result, err := s.store.read(ctx, readKey{s.scope, what}, func(ctx context.Context) (any, error) { return read(ctx) })
		if err != nil {
			var none T
			return none, cluster.ErrLate
		}
		known, _ = s.reads.LoadOrStore(what, result)
	}
	result := known.(readResult)
	value, _ := result.value.(T) // A read that panicked left none.
	return value, result.err
}

// read returns an error only if ctx ends, or the Store is closed, before there is a result.
func (s *Store) read(ctx context.Context, key readKey, read func(context.Context) (any, error)) (readResult, error) {
	if result, ok := s.reads.GetIfPresent(key); ok {
		s.countRead(key, true)
		return result, nil
	}
	// otter runs a loader in the goroutine that calls Get, which must therefore not be the request's.
	return background.Await(ctx, s.background, func(ctx context.Context) (readResult, error) {
		hit := true
		defer func() { s.countRead(key, hit) }()
		return s.reads.Get(ctx, key, otter.LoaderFunc[readKey, readResult](func(ctx context.Context, _ readKey) (readResult, error) {
			hit = false
			ctx, cancel := context.WithTimeout(ctx, max(readTimeout, s.config.Deadline.Duration))
			defer cancel()
			result := readResult{began: time.Now()}
			if err := background.Try(func() { result.value, result.err = read(ctx) }); err != nil {
				result.err = err
			}
			return result, nil
		}))
	})
}

func (s *Store) countRead(key readKey, hit bool) {
	if key.scope.private == 0 {
		s.observer.Cache("reads", hit)
	}
}
