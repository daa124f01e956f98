// Package pressure keeps raygate out of the way of other admissions. Gatekeeper serves a few requests at a
// time, and the provider waits inside one of those slots. Whoever queues behind it for 3 s is admitted unjudged.
package pressure

import (
	"context"
	"sync"
	"time"
)

// Queue measures how long Gatekeeper keeps a request waiting, by sending one. Counting our own
// requests could not tell that: they are spread over replicas, and Gatekeeper's slots are unknown.
type Queue struct {
	// send returns once its request has been answered, and reports whether Gatekeeper had it.
	send func() bool

	mu    sync.Mutex
	probe *probe
}

// Length is what a probe shows of the queue.
type Length int

// The queue is Unknown if the probe went past Gatekeeper, whose webhook may be down or narrowed to other kinds.
const (
	Short Length = iota
	Long
	Unknown
)

// probe is one request. took and reached are set when done is closed.
type probe struct {
	began   time.Time
	done    chan struct{}
	took    time.Duration
	reached bool
}

// NewQueue returns a Queue that sends nothing until it is asked. send must end by itself.
func NewQueue(send func() bool) *Queue { return &Queue{send: send} }

// current returns the probe under way, or one that ended less than reuse ago, or a new one.
func (q *Queue) current(reuse time.Duration) *probe {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p := q.probe; p != nil && (!p.ended() || time.Since(p.began)-p.took < reuse) {
		return p
	}
	p := &probe{began: time.Now(), done: make(chan struct{})}
	q.probe = p
	go func() {
		p.reached = q.send()
		p.took = time.Since(p.began)
		close(p.done)
	}()
	return p
}

func (p *probe) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// length is Long from limit on. A probe that is still under way is Short until then.
func (p *probe) length(limit time.Duration) Length {
	took, reached := time.Since(p.began), true
	if p.ended() {
		took, reached = p.took, p.reached
	}
	switch {
	case took >= limit:
		return Long
	case reached:
		return Short
	default:
		return Unknown
	}
}

// Measure tells whether a request takes limit or longer, and waits at most that long to learn it.
func (q *Queue) Measure(ctx context.Context, limit time.Duration) Length {
	p := q.current(0)
	select {
	case <-p.done:
	case <-time.After(limit - time.Since(p.began)):
	case <-ctx.Done():
		return Long
	}
	return p.length(limit)
}

// estimate is Measure as far as is known without waiting. It is meant to be asked again and again.
func (q *Queue) estimate(limit time.Duration) Length {
	return q.current(limit).length(limit)
}
