package registry

import (
	"context"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
)

// memo answers one kind of lookup: from its cache, from a lookup that is under way, or
// by starting one that outlives the caller. Each kind has its own, so that a host whose
// tag list hangs still gives verdicts.
type memo[V any] struct {
	*background
	cache *otter.Cache[requestKey, answer[V]]

	mu      sync.Mutex
	flights map[requestKey]*flight[V]
	hosts   map[string]*hostState
}

type fetcher[V any] func(context.Context) answer[V]

// flight is a lookup under way.
type flight[V any] struct {
	key    requestKey
	fetch  fetcher[V]
	period int64
	// overdue is closed when patience runs out, and done once answer is set.
	overdue, done chan struct{}
	answer        answer[V]
}

func newMemo[V any](bg *background, life time.Duration) *memo[V] {
	return &memo[V]{
		background: bg,
		cache:      newCache[requestKey, answer[V]](MaxCached, life),
		flights:    map[requestKey]*flight[V]{},
		hosts:      map[string]*hostState{},
	}
}

func (m *memo[V]) cached(key requestKey, reuse Reuse) (answer[V], bool) {
	known, ok := m.cache.GetIfPresent(key)
	return known, ok && known.serves(reuse, m.now())
}

// await is for a key that cached missed.
func (m *memo[V]) await(ctx context.Context, key requestKey, reuse Reuse, fetch fetcher[V]) answer[V] {
	f, hanging, ready := m.join(key, reuse, fetch)
	if f == nil {
		return ready
	}
	select {
	case <-f.done:
	case <-f.overdue:
	case <-hanging:
	case <-ctx.Done():
	}
	select {
	case <-f.done:
		return f.answer
	default:
		return answer[V]{err: timedOut(key.host)}
	}
}

// join returns the flight to wait for and a channel that is closed once its host hangs, or else an answer.
func (m *memo[V]) join(key requestKey, reuse Reuse, fetch fetcher[V]) (*flight[V], <-chan struct{}, answer[V]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if known, ok := m.cached(key, reuse); ok {
		return nil, nil, known
	}
	host, f := m.hosts[key.host], m.flights[key]
	switch {
	case m.ctx.Err() != nil:
		return nil, nil, answer[V]{err: failure(ClassBusy, "raygate is shutting down")}
	case host == nil && len(m.hosts) >= MaxHosts:
		return nil, nil, m.busy(failure(ClassBusy, "raygate is already waiting for %d registries", MaxHosts))
	case host == nil:
		host = newHostState(m.ctx)
		m.hosts[key.host] = host
	}
	host.asked = m.now()
	if f == nil {
		switch {
		case host.hangs && host.pending >= MaxConcurrent/2:
			return nil, nil, answer[V]{err: timedOut(key.host)}
		case host.pending >= MaxWaiting:
			return nil, nil, m.busy(failure(ClassBusy, "%d lookups are already waiting for %s", MaxWaiting, key.host))
		}
		f = &flight[V]{key: key, fetch: fetch, overdue: make(chan struct{}), done: make(chan struct{})}
		m.flights[key] = f
		host.pending++
		ctx := host.ctx
		m.running.Go(func() { m.fly(ctx, host, f) })
	}
	f.period = max(f.period, reuse.Period)
	return f, host.hanging, answer[V]{}
}

func (m *memo[V]) busy(err *Error) answer[V] {
	m.observer.RegistryError(string(err.Class))
	return answer[V]{err: err}
}

func (m *memo[V]) fly(ctx context.Context, host *hostState, f *flight[V]) {
	result := answer[V]{err: timedOut(f.key.host)}
	var started time.Time
	inTime := false
	select {
	case host.slots <- struct{}{}:
		started = time.Now()
		timer := time.AfterFunc(m.patience, func() { m.giveUpOn(host, f, started) })
		bounded, cancel := context.WithTimeout(ctx, LookupTimeout)
		result = f.fetch(bounded)
		cancel()
		inTime = timer.Stop()
		<-host.slots
	case <-ctx.Done():
	}
	// giveUpOn has counted a time-out that came late.
	if err := result.err; err != nil && ctx.Err() == nil && (inTime || err.Class != ClassTimeout) {
		m.observer.RegistryError(string(err.Class))
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if ctx.Err() == nil {
		m.store(f.key, result, f.period)
		if inTime {
			host.answered(started)
		}
	}
	f.answer = result
	close(f.done)
	delete(m.flights, f.key)
	host.pending--
	m.forgetIfIdle(f.key.host, host)
}

func (m *memo[V]) store(key requestKey, result answer[V], period int64) {
	if result.at.IsZero() {
		result.at = m.now()
	}
	// An answer that replaces one from audit's period is from that period or later.
	previous, _ := m.cache.GetIfPresent(key)
	result.period = max(period, previous.period)
	m.cache.Set(key, result)
}

// close follows the end of ctx. Taking the lock waits out a join that has not seen that end.
func (m *memo[V]) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cache.StopAllGoroutines()
}
