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

// hostState exists while a host has lookups pending or is being probed. The answerCache's lock guards it.
type hostState struct {
	slots   chan struct{}
	pending int
	asked   time.Time
	// lastGood is when the latest lookup that ended in time began.
	lastGood time.Time

	// hangs says that a lookup ran out of time and none has succeeded since. The channel
	// hanging is closed for as long, so that no caller waits for the host.
	hangs   bool
	hanging chan struct{}
	probing bool

	// ctx is the context of the pending lookups.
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

func (c *answerCache[V]) forgetIfIdle(name string, host *hostState) {
	if host.pending == 0 && !host.probing && c.hosts[name] == host {
		host.cancel()
		delete(c.hosts, name)
	}
}

// markOverdue ends the wait of a lookup's callers. The whole host counts as hanging unless it
// has answered a later lookup, so that one slow image does not hide the others.
func (c *answerCache[V]) markOverdue(host *hostState, f *pendingFetch[V], started time.Time) {
	c.observer.RegistryError(string(ClassTimeout))
	c.mu.Lock()
	defer c.mu.Unlock()
	close(f.overdue)
	if host.hangs || host.lastGood.After(started) || c.pending[f.key] != f || c.group.Context().Err() != nil {
		return
	}
	host.hangs = true
	close(host.hanging)
	if !host.probing {
		host.probing = true
		c.group.Go(func() { c.probe(host, f) })
	}
}

// probe repeats the lookup that hung until it ends in time. A ping would not do: a
// registry often answers /v2/ while its storage or token service does not.
func (c *answerCache[V]) probe(host *hostState, f *pendingFetch[V]) {
	for since := time.Now(); ; {
		select {
		case <-time.After(min(max(time.Since(since)/10, minProbePause), maxProbePause)):
		case <-c.group.Context().Done():
		}
		if !c.keepProbing(f.key.host, host) {
			return
		}
		started := time.Now()
		ctx, cancel := context.WithTimeout(c.group.Context(), c.hangTimeout)
		result := f.fetch(ctx)
		if ctx.Err() == nil {
			c.recovered(host, f.key, result, started)
		}
		cancel()
	}
}

func (c *answerCache[V]) keepProbing(name string, host *hostState) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if host.hangs && c.group.Context().Err() == nil && c.now().Sub(host.asked) < probeIdle {
		return true
	}
	host.probing = false
	c.forgetIfIdle(name, host)
	return false
}

func (c *answerCache[V]) recovered(host *hostState, key requestKey, result answer[V], started time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store(key, result, 0)
	if host.hangs {
		// Lookups still stuck on dead connections would keep their slots, and their keys unknown.
		host.cancel()
		host.ctx, host.cancel = context.WithCancel(c.group.Context())
	}
	host.answered(started)
}
