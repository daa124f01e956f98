package registry

import (
	"context"
	"time"
)

const (
	// Probes come less often the longer a host has hung.
	minProbePause = 200 * time.Millisecond
	maxProbePause = 10 * time.Second
	// probeIdle ends the probing of a host that nobody asks for any more.
	probeIdle = 10 * time.Minute
)

// hostState exists while a host has lookups pending or is being probed. The memo's lock guards it.
type hostState struct {
	slots   chan struct{}
	pending int
	asked   time.Time
	// lastGood is when the latest lookup that ended in time began.
	lastGood time.Time

	// hanging is closed while hangs is set, which releases every caller at once.
	hangs   bool
	hanging chan struct{}
	probing bool

	// ctx is the pending lookups'.
	ctx    context.Context
	cancel context.CancelFunc
}

func newHostState(parent context.Context) *hostState {
	host := &hostState{slots: make(chan struct{}, MaxConcurrent), hanging: make(chan struct{})}
	host.ctx, host.cancel = context.WithCancel(parent)
	return host
}

func (h *hostState) answered(started time.Time) {
	if started.After(h.lastGood) {
		h.lastGood = started
	}
	if h.hangs {
		h.hangs, h.hanging = false, make(chan struct{})
	}
}

func (m *memo[V]) forgetIfIdle(name string, host *hostState) {
	if host.pending == 0 && !host.probing && m.hosts[name] == host {
		host.cancel()
		delete(m.hosts, name)
	}
}

// giveUpOn releases a flight's callers. The whole host hangs unless it has answered a
// later lookup, so that one slow image does not hide the others.
func (m *memo[V]) giveUpOn(host *hostState, f *flight[V], started time.Time) {
	m.observer.RegistryError(string(ClassTimeout))
	m.mu.Lock()
	defer m.mu.Unlock()
	close(f.overdue)
	if host.hangs || host.lastGood.After(started) || m.flights[f.key] != f || m.ctx.Err() != nil {
		return
	}
	host.hangs = true
	close(host.hanging)
	if !host.probing {
		host.probing = true
		m.running.Go(func() { m.probe(host, f) })
	}
}

// probe repeats the lookup that hung until it ends in time. A ping would not do: a
// registry's front door often answers while its storage or token service does not.
func (m *memo[V]) probe(host *hostState, f *flight[V]) {
	for since := time.Now(); ; {
		select {
		case <-time.After(min(max(time.Since(since)/10, minProbePause), maxProbePause)):
		case <-m.ctx.Done():
		}
		if !m.keepProbing(f.key.host, host) {
			return
		}
		started := time.Now()
		ctx, cancel := context.WithTimeout(m.ctx, m.patience)
		result := f.fetch(ctx)
		if ctx.Err() == nil {
			m.recovered(host, f.key, result, started)
		}
		cancel()
	}
}

func (m *memo[V]) keepProbing(name string, host *hostState) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if host.hangs && m.ctx.Err() == nil && m.now().Sub(host.asked) < probeIdle {
		return true
	}
	host.probing = false
	m.forgetIfIdle(name, host)
	return false
}

func (m *memo[V]) recovered(host *hostState, key requestKey, result answer[V], started time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.store(key, result, 0)
	if host.hangs {
		// Lookups still stuck on dead connections would keep their slots, and their keys unknown.
		host.cancel()
		host.ctx, host.cancel = context.WithCancel(m.ctx)
	}
	host.answered(started)
}
