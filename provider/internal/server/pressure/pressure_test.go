package pressure

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/config"
)

// These tests run on synctest's clock, so the machine's speed does not matter.
const deadline = 1500 * time.Millisecond

// gatekeeper has slots, first come first served, and calls its provider while it holds one.
type gatekeeper struct {
	slots    chan struct{}
	provider Provider
	// lookupTime is how long the facts take.
	lookupTime atomic.Int64
	shed       atomic.Int64
	// narrowed lets the probe go past.
	narrowed bool
}

func newGatekeeper(slots int, lookupTime time.Duration) *gatekeeper {
	g := &gatekeeper{slots: make(chan struct{}, slots)}
	g.lookupTime.Store(int64(lookupTime))
	g.provider = g.newReplica()
	return g
}

func (g *gatekeeper) newReplica() Provider {
	queue := NewQueue(func() bool {
		if !g.narrowed {
			g.bystander()
		}
		return !g.narrowed
	})
	return Provider{Lookups: g, Budget: NewBudget(config.Default().Timings(), queue), OnShed: func() { g.shed.Add(1) }}
}

func (g *gatekeeper) Answer(ctx context.Context, _ []string) []externaldata.Item {
	select {
	case <-time.After(min(time.Duration(g.lookupTime.Load()), deadline)):
		return []externaldata.Item{{Value: "known"}}
	case <-ctx.Done():
		return []externaldata.Item{{Value: "unknown"}}
	}
}

func (*gatekeeper) Pin(context.Context, []string) []externaldata.Item { return nil }

func (g *gatekeeper) admit(provider Provider) any {
	g.slots <- struct{}{}
	defer func() { <-g.slots }()
	return provider.Answer(context.Background(), []string{`{"lookup":"cluster","namespace":"ml","request":"1"}`})[0].Value
}

func (g *gatekeeper) bystander() time.Duration {
	began := time.Now()
	g.slots <- struct{}{}
	<-g.slots
	return time.Since(began)
}

// rush starts 30 admissions, spread over the replicas, and returns how long an unrelated request then waits.
func (g *gatekeeper) rush(replicas ...Provider) time.Duration {
	var admissions sync.WaitGroup
	defer admissions.Wait()
	for i := range 30 {
		admissions.Go(func() { g.admit(replicas[i%len(replicas)]) })
		synctest.Wait()
	}
	return g.bystander()
}

func TestSlowLookupsHoldOthersUpOnce(t *testing.T) {
	for _, size := range []struct{ slots, replicas int }{{1, 1}, {2, 1}, {2, 2}, {8, 2}} {
		t.Run(fmt.Sprintf("%+v", size), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := newGatekeeper(size.slots, time.Hour)
				replicas := []Provider{g.provider, g.newReplica()}[:size.replicas]
				first, second := g.rush(replicas...), g.rush(replicas...)
				if first > deadline || second > 30*g.provider.Budget.timings.FreeWait || !g.provider.Budget.Shedding() || g.shed.Load() != 60 {
					t.Errorf("others waited %s and then %s, and %d of 60 calls were shed", first, second, g.shed.Load())
				}

				g.lookupTime.Store(int64(time.Second))
				time.Sleep(2 * deadline)
				if got := g.admit(g.provider); got != "known" || g.provider.Budget.Shedding() {
					t.Errorf("after a quiet spell, a slow lookup is %s", got)
				}
				time.Sleep(deadline)
			})
		})
	}
}

func TestWaitingThatHoldsNobodyUpIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGatekeeper(2, time.Second)
		for i := range 20 {
			if got := g.admit(g.provider); got != "known" {
				t.Fatalf("admission %d, one at a time, is %s", i, got)
			}
		}
	})
}

func TestQuickLookupsAndAuditGoOnWhileShedding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGatekeeper(2, time.Second)
		g.rush(g.provider)
		if got := g.provider.Answer(t.Context(), []string{`{"lookup":"cluster","namespace":"ml","period":1}`})[0].Value; got != "known" {
			t.Errorf("audit's lookup is %s", got)
		}
		g.lookupTime.Store(int64(5 * time.Millisecond))
		if got := g.admit(g.provider); got != "known" || !g.provider.Budget.Shedding() {
			t.Errorf("a quick lookup is %s", got)
		}
	})
}

func TestSteadyTrafficCannotKeepItShedding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGatekeeper(2, time.Second)
		g.rush(g.provider)
		for began := time.Now(); g.admit(g.provider) != "known"; time.Sleep(time.Second) {
			if time.Since(began) > time.Minute {
				t.Fatal("it is still shedding after a minute")
			}
		}
	})
}

func TestALoneCallIsChargedWhereTheQueueIsUnknown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGatekeeper(1, time.Hour)
		g.narrowed = true
		if waited := g.rush(g.provider); waited > deadline {
			t.Errorf("others waited %s", waited)
		}
	})
}

func TestQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var takes, sent atomic.Int64
		var reaches atomic.Bool
		queue := NewQueue(func() bool {
			sent.Add(1)
			time.Sleep(time.Duration(takes.Load()))
			return reaches.Load()
		})
		if got := queue.Measure(t.Context(), time.Second); got != Unknown {
			t.Errorf("a probe that went past Gatekeeper gives %d", got)
		}
		reaches.Store(true)
		if got := queue.Measure(t.Context(), time.Second); got != Short {
			t.Errorf("an empty queue gives %d", got)
		}
		takes.Store(int64(time.Minute))
		began := time.Now()
		if queue.Measure(t.Context(), time.Second) != Long || queue.Measure(t.Context(), time.Second/2) != Long || time.Since(began) != time.Second || sent.Load() != 3 {
			t.Errorf("a stuck queue took %s and %d probes to tell", time.Since(began), sent.Load()-2)
		}
		time.Sleep(time.Minute)
	})
}

func TestAnAdmissionIsToldByItsRequest(t *testing.T) {
	for name, c := range map[string]struct {
		keys []string
		want bool
	}{
		"compact":               {[]string{`{"request":"1"}`}, true},
		"spaced":                {[]string{`{"request": "1"}`}, true},
		"after a malformed key": {[]string{`{`, `{"request":"1"}`}, true},
		"an empty request":      {[]string{`{"request":"","period":1}`}, false},
		"no keys":               {nil, false},
	} {
		if got := isAdmission(c.keys); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
