package webhook

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
)

type slowLookups struct{}

func (slowLookups) AnswerWithin(_ context.Context, _ []string, deadline time.Duration) []externaldata.Item {
	time.Sleep(deadline)
	return nil
}

func TestARequestHoldsAProcessorOnlyWhileItRunsTheRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		processors := make(chan struct{}, 1)
		first, second := &turn{processors: processors}, &turn{processors: processors}
		within := func(limit time.Duration) context.Context {
			ctx, cancel := context.WithTimeout(context.WithValue(t.Context(), turnKey{}, first), limit)
			t.Cleanup(cancel)
			return ctx
		}
		first.take(t.Context())
		if second.take(within(time.Second)); second.held {
			t.Error("two requests hold one processor")
		}

		answered := make(chan struct{})
		go func() {
			patientAnswerer{slowLookups{}}.Answer(within(4*time.Second), nil)
			close(answered)
		}()
		if second.take(within(time.Second)); !second.held {
			t.Error("a request that waits for its lookups keeps the processor")
		}
		second.leave()
		if <-answered; !first.held || first.lookups != 3*time.Second {
			t.Errorf("after its lookups the request is %+v", first)
		}
	})
}
