package registry_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/registry"
	fake "github.com/raygate/raygate/test/registry"
)

func impatient(cfg *config.Config) { cfg.Deadline.Duration = time.Second }

func ended(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func TestSimultaneousAsksMakeOneLookup(t *testing.T) {
	w := newWorld(t)
	w.SetLatency("hub.test", 50*time.Millisecond)
	var asks sync.WaitGroup
	for range 200 {
		asks.Go(func() { w.want(w.request("hub.test/team/ray:2.52.0", fake.Password), works, "") })
	}
	asks.Wait()
	w.wantTrips("HEAD token HEAD")
	w.want(w.request("hub.test/team/ray:2.52.0", ""), unauthorized, "")
}

func TestHowLongAnswersAreReused(t *testing.T) {
	admission, run := registry.Reuse{Admission: true}, registry.Reuse{}
	period := func(n int64) registry.Reuse { return registry.Reuse{Period: n} }
	for name, c := range map[string]struct {
		tag         string
		first, then registry.Reuse
		after       time.Duration
		reused      bool
	}{
		"failing, at once":           {"9", admission, admission, 1999 * time.Millisecond, true},
		"failing, after 2 s":         {"9", admission, admission, 2 * time.Second, false},
		"audit's failure, admission": {"9", period(1), admission, 2 * time.Second, false},
		"working, within 30 s":       {"multi", admission, admission, 29 * time.Second, true},
		"working, after 30 s":        {"multi", admission, admission, 30 * time.Second, false},
		"failing, same period":       {"9", period(1), period(1), 29 * time.Second, true},
		"failing, next period":       {"9", period(1), period(2), time.Second, false},
		"working, next period":       {"multi", period(1), period(2), time.Second, false},
		"failing, one run":           {"9", run, run, 29 * time.Second, true},
		"failing, a long run":        {"9", run, run, 30 * time.Second, false},
	} {
		w := newWorld(t)
		request := w.request("public.test/team/ray:"+c.tag, "")
		request.Reuse = c.first
		w.client.Manifest(t.Context(), request)
		w.take()
		w.skew.Add(int64(c.after))
		request.Reuse = c.then
		w.client.Manifest(t.Context(), request)
		if (len(w.take()) == 0) != c.reused {
			t.Errorf("%s: reused should be %t", name, c.reused)
		}
	}
}

func TestATokenDoesNotProlongARevokedLogin(t *testing.T) {
	w := newWorld(t)
	w.want(w.request("hub.test/team/ray:2.52.0", fake.Password), works, "")
	w.AddLogin(fake.User, "changed")
	w.skew.Store(int64(10 * time.Second))
	w.want(w.request("hub.test/team/ray:multi", fake.Password), works, "")
	w.skew.Store(int64(registry.WorkingTTL))
	w.want(w.request("hub.test/team/ray:multi", fake.Password), unauthorized, "")
}

func TestLookupOutlivesItsCaller(t *testing.T) {
	w := newWorld(t)
	w.SetLatency("public.test", 50*time.Millisecond)
	request := w.request("public.test/team/ray:multi", "")
	if got := w.client.Manifest(ended(t), request); got.Outcome != unknown {
		t.Errorf("got %+v", got)
	}
	eventually(t, "the answer is there", func() bool { return w.client.Manifest(ended(t), request).Outcome == works })
	w.wantTrips("HEAD")
}

func TestHangingHostIsUnknownUntilItRecovers(t *testing.T) {
	for name, spoil := range map[string]func(*world){
		"hangs":               func(w *world) { w.SetFault("hub.test", fake.Hang) },
		"dribbles":            func(w *world) { w.SetFault("hub.test", fake.Dribble) },
		"token service hangs": func(w *world) { w.on("/token", hang) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, impatient)
			spoil(w)
			first := w.request("hub.test/team/ray:2.52.0", fake.Password)
			w.want(first, unknown, "hub.test did not answer in time")
			// Had each of these waited for a deadline, it would have been counted as a time-out by now.
			for i := range 100 {
				w.want(w.request(fmt.Sprint("hub.test/team/ray:", i), fake.Password), unknown, "did not answer in time")
			}
			w.mu.Lock()
			if len(w.errors) > registry.MaxConcurrent {
				t.Errorf("%d lookups were waited for", len(w.errors))
			}
			w.mu.Unlock()
			eventually(t, "another host answers", func() bool {
				return w.client.Manifest(t.Context(), w.request("public.test/team/ray:multi", "")).Outcome == works
			})

			// Nobody asks, so only the probe can find this out. A healthy registry takes over, since
			// mending this one would drop a probe that is under way, and that too ends the probing.
			w.on("/", fake.New(nil).ServeHTTP)
			eventually(t, "the probe has got through", func() bool {
				seen := w.take()
				return len(seen) > 0 && seen[len(seen)-1].Authorization == "Bearer "+fake.User
			})
			eventually(t, "verdicts are back", func() bool {
				w.skew.Add(int64(registry.FailingTTL))
				return w.client.Manifest(t.Context(), w.request("hub.test/team/ray:1", fake.Password)).Outcome == notFound
			})
		})
	}
}

func TestSlowExtrasLeaveVerdictsAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, impatient)
	w.on("/tags/", hang)
	w.on("/blobs/", hang)
	request := w.request("public.test/team/ray:2.52.0", "")
	if got := w.client.Content(t.Context(), request, w.want(request, works, ""), nil).Platforms; got != nil {
		t.Errorf("platforms: %q", got)
	}
	if got := w.client.Tags(t.Context(), w.request("public.test/team/ray:9", "")).Near; got != nil {
		t.Errorf("near tags: %q", got)
	}
	w.want(w.request("public.test/team/ray:8", ""), notFound, "")
}

func TestLimitsPerHost(t *testing.T) {
	w := newWorld(t)
	var running atomic.Int32
	w.on("/v2/", func(out http.ResponseWriter, r *http.Request) {
		if running.Add(1) > registry.MaxConcurrent {
			t.Error("too many lookups at once")
		}
		hang(out, r)
	})
	ask := func(i int) string {
		return w.client.Manifest(ended(t), w.request(fmt.Sprint("public.test/team/ray:", i), "")).Detail
	}
	for i := range registry.MaxWaiting {
		ask(i)
	}
	if got := ask(registry.MaxWaiting); !strings.Contains(got, "1024 lookups are already waiting for public.test") {
		t.Errorf("got %q", got)
	}
	eventually(t, "every slot is used", func() bool { return running.Load() == registry.MaxConcurrent })
}
