package webhook

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/config"
)

type slowLookups struct{}

func (slowLookups) AnswerWithin(_ context.Context, _ []string, deadline time.Duration) []externaldata.Item {
	time.Sleep(deadline)
	return nil
}

func TestARequestHoldsAProcessorOnlyWhileItRunsTheRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slots := make(chan struct{}, 1)
		first, second := &cpuSlot{slots: slots}, &cpuSlot{slots: slots}
		within := func(limit time.Duration) context.Context {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			t.Cleanup(cancel)
			return ctx
		}
		if err := first.acquire(t.Context()); err != nil {
			t.Fatal(err)
		}
		if second.acquire(within(time.Second)) == nil {
			t.Error("two requests hold one processor")
		}

		answerer := &slotReleasingAnswerer{lookups: slowLookups{}, slot: first, share: config.Default().Timings().WebhookLookupShare}
		answered := make(chan struct{})
		go func() {
			answerer.Answer(within(4*time.Second), nil)
			close(answered)
		}()
		if second.acquire(within(time.Second)) != nil {
			t.Error("a request that waits for its lookups keeps the processor")
		}
		second.release()
		<-answered
		if !first.held || answerer.waited != 3*time.Second {
			t.Errorf("after lookups of %s, the request holds a processor: %t", answerer.waited, first.held)
		}
	})
}
