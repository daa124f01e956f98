package faults

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// traffic applies good and bad workloads in turn. Each has a tag of its own, so that no cache can hide a fault.
type traffic struct {
	t    *testing.T
	ns   *e2e.Tenant
	host string

	tags, pairs, warned atomic.Int64
	// apiAway excuses requests that get no answer at all.
	apiAway atomic.Bool
}

// newTraffic returns once verdicts are right.
func newTraffic(t *testing.T) *traffic {
	t.Helper()
	f := &traffic{t: t, ns: e2e.NewTenant(t, s)}
	f.host = f.ns.Host(registry.Token)
	f.ns.Secret("login", f.host)
	f.ns.Link("default", "login")
	f.awaitRight()
	return f
}

func (f *traffic) apply(good bool) (stack.Verdict, error) {
	tag := fmt.Sprint("build-", f.tags.Add(1))
	if good {
		s.Registry.SetTag(f.host, "team/ray", tag, s.Registry.Digest("2.52.0"))
	}
	// The test's context ends before the senders are told to stop.
	return s.Create(context.WithoutCancel(f.t.Context()), workload.With(f.host+"/team/ray:"+tag).In(f.ns.Name), client.DryRunAll)
}

// pair holds one good and one bad apply to the promise that stands through every fault.
func (f *traffic) pair() {
	for _, good := range []bool{true, false} {
		excused := f.apiAway.Load()
		switch verdict, err := f.apply(good); {
		case err != nil:
			if !excused && !f.apiAway.Load() {
				f.t.Errorf("an apply failed: %v", err)
			}
			time.Sleep(100 * time.Millisecond)
			return
		case good && verdict.Denied:
			f.t.Errorf("a good workload was %s", verdict)
		case !good && verdict.Denied:
		// If a fault begins between the 404 and the list of tags, the repository might be a hidden one, which a dry run forgives.
		case !good && verdict.Has(stack.Warning, "image-not-found"):
		case !good && (verdict.Has(stack.Warning, "pull-unverified") || verdict.Has(stack.Warning, "provider-unavailable")):
			f.warned.Add(1)
		case !good:
			f.t.Errorf("a bad workload passed with no warning about its image: %s", verdict)
		}
	}
	f.pairs.Add(1)
}

// flow sends pairs on two connections until stop is called or the test ends.
func (f *traffic) flow() (stop func()) {
	var (
		stopped atomic.Bool
		senders sync.WaitGroup
	)
	for range 2 {
		senders.Go(func() {
			for !stopped.Load() && !f.t.Failed() {
				f.pair()
			}
		})
	}
	stop = func() { stopped.Store(true); senders.Wait() }
	f.t.Cleanup(stop)
	f.await(&f.pairs, 2)
	return stop
}

// await waits for a counter to grow by n.
func (f *traffic) await(counter *atomic.Int64, n int64) {
	f.t.Helper()
	target := counter.Load() + n
	e2e.Eventually(f.t, "traffic", func() error {
		if f.t.Failed() {
			f.t.FailNow()
		}
		if left := target - counter.Load(); left > 0 {
			return fmt.Errorf("%d of %d are still to come", left, n)
		}
		return nil
	})
}

func (f *traffic) awaitRight() {
	f.t.Helper()
	e2e.Eventually(f.t, "verdicts to be right", func() error {
		good, goodErr := f.apply(true)
		bad, badErr := f.apply(false)
		return errors.Join(goodErr, badErr, e2e.Is(good), e2e.Is(bad, e2e.Denial("image-not-found", e2e.HeadImage)))
	})
}

// faultPairs is enough that one goroutine leaked for each apply would pass spareGoroutines, which allows for idle connections.
const (
	faultPairs      = 15
	spareGoroutines = 20
)

// survive runs a fault under traffic until some bad applies have felt it. It must then be got over with no restart and no leak.
func survive(t *testing.T, felt int64, begin, end func(*traffic)) {
	t.Helper()
	f := newTraffic(t)
	stop := f.flow()
	goroutines := e2e.Metric(t, s, "go_goroutines")

	func() {
		defer end(f)
		begin(f)
		f.await(&f.warned, felt)
	}()
	f.awaitRight()
	stop()

	e2e.Eventually(t, "goroutines to end", func() error {
		if now := e2e.Metric(t, s, "go_goroutines"); now > goroutines+spareGoroutines {
			return fmt.Errorf("there were %d before the fault, and are %d after it", goroutines, now)
		}
		return nil
	})
}
