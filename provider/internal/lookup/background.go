package lookup

import (
	"context"
	"sync"
	"time"
)

// background runs work that may outlive the request that began it, but not the Service.
type background struct {
	ctx    context.Context
	cancel context.CancelFunc
	// starting keeps run from adding to running while stop waits on it.
	starting sync.RWMutex
	running  sync.WaitGroup
}

func newBackground() *background {
	ctx, cancel := context.WithCancel(context.Background())
	return &background{ctx: ctx, cancel: cancel}
}

// run always calls work, after stop with a context that has ended.
func (b *background) run(limit time.Duration, work func(context.Context)) {
	bounded := func() {
		ctx, cancel := context.WithTimeout(b.ctx, limit)
		defer cancel()
		work(ctx)
	}
	b.starting.RLock()
	defer b.starting.RUnlock()
	if b.ctx.Err() != nil {
		go bounded()
		return
	}
	b.running.Go(bounded)
}

func (b *background) stop() {
	b.starting.Lock()
	b.cancel()
	b.starting.Unlock()
	b.running.Wait()
}
