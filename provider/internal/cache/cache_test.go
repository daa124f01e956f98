package cache_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/raygate/raygate/provider/internal/cache"
)

func TestAnEntryLastsForItsOwnTTL(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := cache.New(cache.Options[string, time.Duration]{Capacity: 10, TTL: func(_ string, ttl time.Duration) time.Duration { return ttl }})
		defer c.Close()
		c.Set("past", -time.Second)
		c.Set("short", time.Second)
		c.Set("long", time.Minute)
		time.Sleep(2 * time.Second)
		for key, want := range map[string]bool{"past": false, "short": false, "long": true} {
			if _, got := c.Get(key); got != want {
				t.Errorf("%s: present is %t", key, got)
			}
		}
	})
}

func TestWeightsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := cache.New(cache.Options[int, int]{Capacity: 100, Weight: func(weight int) int { return weight }})
		defer c.Close()
		for key := range 1000 {
			c.Set(key, 10)
		}
		time.Sleep(time.Hour)
		total := 0
		for key := range 1000 {
			weight, _ := c.Get(key)
			total += weight
		}
		if total == 0 || total > 100 {
			t.Errorf("the entries weigh %d", total)
		}
	})
}

func TestCallersShareALoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := cache.NewExpiring[string, int64](10, time.Minute)
		defer c.Close()
		var loads atomic.Int64
		var callers sync.WaitGroup
		for range 5 {
			callers.Go(func() {
				got := c.GetOrLoad("key", func() int64 {
					time.Sleep(time.Second)
					return loads.Add(1)
				})
				if got != 1 {
					t.Errorf("got the result of load %d", got)
				}
			})
		}
		callers.Wait()
	})
}
