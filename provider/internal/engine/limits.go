package engine

import (
	"context"
	"fmt"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// limitInterval is how often an evaluation is held against its limits. Most are over before the first look.
const limitInterval = 50 * time.Millisecond

// limits are those of one evaluation of a user's template. external_data finds them in the context.
type limits struct {
	// hasAsked doubles the time, since a lookup may take a whole timeout before it is unknown.
	hasAsked atomic.Bool
}

type limitsKey struct{}

// limitError is the cause with which a limit ends an evaluation.
type limitError struct{ cause string }

func (e *limitError) Error() string { return e.cause }

// withLimits returns a context that ends after the timeout, or once the heap has grown by maxMemory.
func withLimits(ctx context.Context, timeout time.Duration, maxMemory uint64) (context.Context, context.CancelFunc) {
	l, began, heapBefore := &limits{}, time.Now(), liveHeap()
	ctx, stop := context.WithCancelCause(context.WithValue(ctx, limitsKey{}, l))
	go func() {
		for ticks := time.Tick(limitInterval); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			switch taken := time.Since(began); {
			case taken > 2*timeout, taken > timeout && !l.hasAsked.Load():
				stop(&limitError{fmt.Sprintf("it does not finish within --timeout (%s)", timeout)})
			case liveHeap() > heapBefore+maxMemory:
				stop(&limitError{fmt.Sprintf("it does not finish within %d MiB of memory", maxMemory>>20)})
			}
		}
	}()
	return ctx, func() { stop(nil) }
}

// liveHeap is what the last garbage collection left.
func liveHeap() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
