package cache

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

const forever = 100 * 365 * 24 * time.Hour

type entry struct {
	value  any
	weight int
	ttl    time.Duration
}

// store hides otter's types. Go compiles a generic type again in every package that can
// reach it through an import, and otter's add tens of megabytes to each.
type store interface {
	get(key any) (entry, bool)
	getOrLoad(key any, load func() entry) entry
	set(key any, e entry)
	delete(key any)
	close()
}

type otterStore struct{ cache *otter.Cache[any, entry] }

// newStore must not be inlined, which would show otter's types to its callers.
//
//go:noinline
func newStore(capacity int) store {
	return otterStore{otter.Must(&otter.Options[any, entry]{
		MaximumWeight: uint64(capacity),
		Weigher:       func(_ any, e entry) uint32 { return uint32(e.weight) },
		// otter takes a duration of zero or less to mean that the entry does not expire.
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[any, entry]) time.Duration { return max(e.Value.ttl, time.Nanosecond) }),
	})}
}

func (s otterStore) get(key any) (entry, bool) { return s.cache.GetIfPresent(key) }

func (s otterStore) getOrLoad(key any, load func() entry) entry {
	// The only errors are the loader's, and it has none.
	e, _ := s.cache.Get(context.Background(), key, otter.LoaderFunc[any, entry](func(context.Context, any) (entry, error) { return load(), nil }))
	return e
}

func (s otterStore) set(key any, e entry) { s.cache.Set(key, e) }
func (s otterStore) delete(key any)       { s.cache.Invalidate(key) }
func (s otterStore) close()               { s.cache.StopAllGoroutines() }
