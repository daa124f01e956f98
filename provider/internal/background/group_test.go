package background_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/raygate/raygate/provider/internal/background"
)

func TestWorkOutlivesItsCallerButNotItsGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		group := background.NewGroup()
		var ended atomic.Bool
		work := func(ctx context.Context) (string, error) {
			<-ctx.Done()
			ended.Store(true)
			return "stopped", nil
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := background.Await(ctx, group, work); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the caller got %v", err)
		}
		synctest.Wait()
		if ended.Load() {
			t.Error("the work ended with its caller")
		}
		group.Stop()
		if !ended.Load() {
			t.Error("Stop did not wait for the work")
		}
		if got, err := background.Await(t.Context(), group, work); got != "stopped" || err != nil {
			t.Errorf("after Stop got %q, %v", got, err)
		}
	})
}
