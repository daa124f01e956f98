package pressure

import (
	"context"
	"sync"
	"time"

	"github.com/raygate/raygate/provider/internal/config"
)

// Budget limits how long the provider's calls, all together, hold up other requests. Once it is
// spent, raygate sheds: a call gets only a moment, and what is not known by then is unknown.
type Budget struct {
	queue   *Queue
	timings config.Timings

	mu      sync.Mutex
	waiting int
	spent   time.Duration
	// firstContended and lastContended are when a call first and last held others up, since the budget was reset.
	firstContended, lastContended time.Time
}

// NewBudget returns a Budget of timings.WaitBudget.
func NewBudget(timings config.Timings, queue *Queue) *Budget {
	return &Budget{queue: queue, timings: timings}
}

// Spend runs work with a context that ends when work must stop waiting, and reports whether it did end so.
func (b *Budget) Spend(ctx context.Context, work func(context.Context)) (shed bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := make(chan bool, 1)
	watcher := time.AfterFunc(b.timings.FreeWait, func() {
		result <- b.watch(ctx)
		cancel()
	})
	work(ctx)
	cancel()
	return !watcher.Stop() && <-result
}

// watch charges for a call that is past its free wait, until the call ends (false) or the budget does (true).
func (b *Budget) watch(ctx context.Context) bool {
	b.addWaiting(1)
	defer b.addWaiting(-1)
	for began := time.Now(); ctx.Err() == nil; {
		if b.charge(time.Since(began)) {
			return true
		}
		select {
		case <-time.After(b.timings.FreeWait):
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
	b.resetIfDue()
	// A lone call is usually harmless, as Gatekeeper has another slot. But it may have one only, or another replica may hold the rest.
	blocked := b.timings.BlockedQueue
	contended := b.spent >= b.timings.WaitBudget || b.waiting > 1 || waited >= blocked && b.queue.estimate(blocked) != Short
	if !contended {
		return false
	}
	now := time.Now()
	if b.spent == 0 {
		b.firstContended = now
	}
	// Waiting calls charge once in each FreeWait, so a much longer gap is time in which none waited.
	b.spent += min(now.Sub(b.lastContended), 2*b.timings.FreeWait)
	b.lastContended = now
	return b.spent >= b.timings.WaitBudget
}

func (b *Budget) resetIfDue() {
	if time.Since(b.lastContended) >= b.timings.BudgetResetIdle || time.Since(b.firstContended) >= b.timings.BudgetResetAlways {
		b.spent = 0
	}
}

// Shedding reports whether the budget is spent.
func (b *Budget) Shedding() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.resetIfDue()
	return b.spent >= b.timings.WaitBudget
}
