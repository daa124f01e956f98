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
	// send returns once a request has been through Gatekeeper.
	send func()

	mu    sync.Mutex
	probe *probe
}

// probe is one request. took is set when done is closed.
type probe struct {
	began time.Time
	done  chan struct{}
	took  time.Duration
}

// NewQueue returns a Queue that sends nothing until it is asked. send must end by itself.
func NewQueue(send func()) *Queue { return &Queue{send: send} }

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
		q.send()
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

func (p *probe) slowerThan(limit time.Duration) bool {
	if p.ended() {
		return p.took >= limit
	}
	return time.Since(p.began) >= limit
}

// Exceeds reports whether a request takes limit or longer, and waits at most that long to learn it.
// A request that is refused at once tells nothing, and counts as quick.
func (q *Queue) Exceeds(ctx context.Context, limit time.Duration) bool {
	p := q.current(0)
	select {
	case <-p.done:
	case <-time.After(limit - time.Since(p.began)):
	case <-ctx.Done():
		return true
	}
	return p.slowerThan(limit)
}

// seemsToExceed is Exceeds as far as is known without waiting. It is meant to be asked again and again.
func (q *Queue) seemsToExceed(limit time.Duration) bool {
	return q.current(limit).slowerThan(limit)
}
