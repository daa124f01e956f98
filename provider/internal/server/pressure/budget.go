package pressure

import (
	"context"
	"sync"
	"time"
)

// Budget limits how long the provider's calls, all together, hold up other requests. Once it is
// spent, raygate sheds: a call gets only a moment, and what is not known by then is unknown.
type Budget struct {
	queue *Queue
	// grace is the wait that is always allowed, enough for a healthy API server.
	grace time.Duration
	// limit is the whole budget. It is restored after rest without strain, or after longest in any case.
	limit, rest, longest time.Duration
	// patience is how long a request may take through Gatekeeper before a lone waiting call counts as holding it up.
	patience time.Duration

	mu      sync.Mutex
	waiting int
	spent   time.Duration
	// since is when the strain began, and strained when it was last felt.
	since, strained time.Time
}

// NewBudget scales a Budget to the lookups' deadline.
func NewBudget(deadline time.Duration, queue *Queue) *Budget {
	return &Budget{queue: queue, grace: deadline / 100, patience: deadline / 10, limit: deadline / 2, rest: 2 * deadline, longest: 20 * deadline}
}

// Spend runs work with a context that ends when work must stop waiting, and reports whether it did end so.
func (b *Budget) Spend(ctx context.Context, work func(context.Context)) (shed bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := make(chan bool, 1)
	watcher := time.AfterFunc(b.grace, func() {
		result <- b.watch(ctx)
		cancel()
	})
	work(ctx)
	cancel()
	return !watcher.Stop() && <-result
}

// watch charges for a call that is past its grace, until the call ends (false) or the budget does (true).
func (b *Budget) watch(ctx context.Context) bool {
	b.addWaiting(1)
	defer b.addWaiting(-1)
	for began := time.Now(); ctx.Err() == nil; {
		if b.charge(time.Since(began)) {
			return true
		}
		select {
		case <-time.After(b.grace):
		case <-ctx.Done():
		}
	}
	return false
}

func (b *Budget) addWaiting(n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting += n
}

// charge counts the time since the last charge, so that calls that wait side by side pay for it once. It reports whether the budget is spent.
func (b *Budget) charge(waited time.Duration) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.restore()
	// A lone call is usually harmless, as Gatekeeper has another slot. But it may have one only, or another replica may hold the rest.
	inTheWay := b.spent >= b.limit || b.waiting > 1 || waited >= b.patience && b.queue.seemsToExceed(b.patience)
	if !inTheWay {
		return false
	}
	now := time.Now()
	if b.spent == 0 {
		b.since = now
	}
	b.spent += min(now.Sub(b.strained), 2*b.grace)
	b.strained = now
	return b.spent >= b.limit
}

func (b *Budget) restore() {
	if time.Since(b.strained) >= b.rest || time.Since(b.since) >= b.longest {
		b.spent = 0
	}
}

func (b *Budget) used() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.restore()
	return b.spent
}

// Strained reports whether calls have lately held up other requests.
func (b *Budget) Strained() bool { return b.used() > 0 }

// Shedding reports whether the budget is spent.
func (b *Budget) Shedding() bool { return b.used() >= b.limit }
