// Package background runs reads that go on after the request that began them has
// given up, so that their results can serve the next request. A panic in one is logged and
// ends only that read. Work that its caller waits for uses conc, which hands a panic to the caller.
package background

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/sourcegraph/conc/panics"
)

// ErrPanic is what users are told of a panic.
var ErrPanic = errors.New("raygate failed; see its log")

// Try runs work, and returns ErrPanic if it panics. One odd object must not end the process that every admission waits for.
func Try(work func()) error {
	if caught := panics.Try(work); caught != nil {
		slog.Error("a lookup panicked", "cause", caught.String())
		return ErrPanic
	}
	return nil
}

// Group is a set of goroutines that end together. It is safe for concurrent use.
type Group struct {
	ctx    context.Context
	cancel context.CancelFunc
	// starting keeps Go from adding to running while Stop waits on it.
	starting sync.RWMutex
	running  sync.WaitGroup
}

// NewGroup returns a Group that must be stopped.
func NewGroup() *Group {
	ctx, cancel := context.WithCancel(context.Background())
	return &Group{ctx: ctx, cancel: cancel}
}

// Context ends when the group is stopped. Work must return soon after.
func (g *Group) Context() context.Context { return g.ctx }

// Go runs work in a goroutine. It does so after Stop too, since a caller may be waiting for a result.
func (g *Group) Go(work func()) {
	guarded := func() { _ = Try(work) }
	g.starting.RLock()
	defer g.starting.RUnlock()
	if g.ctx.Err() != nil {
		go guarded()
		return
	}
	g.running.Go(guarded)
}

// Stop ends the group's context and waits for its goroutines.
func (g *Group) Stop() {
	g.starting.Lock()
	g.cancel()
	g.starting.Unlock()
	g.running.Wait()
}

// Await runs work in the group, with the group's context, and waits for it until ctx
// ends. It then returns ctx's error, and the work goes on.
func Await[T any](ctx context.Context, g *Group, work func(context.Context) (T, error)) (T, error) {
	var (
		value T
		err   error
	)
	done := make(chan struct{})
	g.Go(func() {
		if failure := Try(func() { value, err = work(g.ctx) }); failure != nil {
			err = failure
		}
		close(done)
	})
	select {
	case <-done:
		return value, err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
