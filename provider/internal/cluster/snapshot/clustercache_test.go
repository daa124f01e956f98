package snapshot_test

import (
	"testing"
	"testing/synctest"
	"time"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func nodeOf(arch string) string {
	return ct.Object("v1", "Node", "node", "status: {nodeInfo: {architecture: "+arch+"}}")
}

func clusterFacts(t *testing.T, service *lookup.Service) facts.Cluster {
	t.Helper()
	return lt.Answer[facts.Cluster](t, service, facts.Key{Lookup: facts.LookupCluster})
}

// The tests below run on synctest's clock, so their durations are exact whatever the machine's load.

func TestClusterFactsAreRenewedBehindTheAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, nodeOf("old"))
		state.Delay("list Node", 10*time.Millisecond)
		service := lt.Service(t, state, lt.DefaultDeadline)
		after := func(pause time.Duration, want string, waited time.Duration, listings int) {
			t.Helper()
			time.Sleep(pause)
			began := time.Now()
			got := clusterFacts(t, service).Platforms
			synctest.Wait()
			lt.Equal(t, "platforms, wait, listings", []any{[]string{"linux/" + want}, waited, listings},
				[]any{got, time.Since(began), state.TakeCalls()["list Node"]})
		}
		after(0, "old", 10*time.Millisecond, 1)
		state.Become(nodeOf("new"))
		after(time.Second, "old", 0, 0)
		after(2*time.Second, "old", 0, 1)
		after(time.Second, "new", 0, 0)

		state.Become(nodeOf("newer"))
		after(time.Hour, "newer", 10*time.Millisecond, 1)

		// A costly listing is waited for only in part. After two it is reused for longer, and not waited for.
		state.Become(nodeOf("big"))
		state.Delay("list Node", 5*time.Second)
		after(time.Hour, "newer", 475*time.Millisecond, 1)
		after(50*time.Second, "big", 475*time.Millisecond, 1)
		after(50*time.Second, "big", 0, 0)
		after(time.Hour, "big", 0, 1)
	})
}

func TestClusterFactsOutliveAShortOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, nodeOf("old"))
		service := lt.Service(t, state)
		clusterFacts(t, service)
		state.Fail(ct.EveryCall)
		time.Sleep(time.Minute)
		lt.Equal(t, "away", facts.Cluster{Platforms: []string{"linux/old"}, Detail: "away"}, clusterFacts(t, service))
		time.Sleep(time.Hour)
		lt.Equal(t, "long away", facts.Cluster{Detail: "away"}, clusterFacts(t, service))
		state.Fail("")
		time.Sleep(3 * time.Second)
		lt.Equal(t, "back", facts.Cluster{Platforms: []string{"linux/old"}}, clusterFacts(t, service))
	})
}

func TestWarmReadsBeforeTheFirstKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, "")
		service, err := lookup.New(lookup.Options{State: state, NoRegistry: true, Warm: true})
		if err != nil {
			t.Fatal(err)
		}
		defer service.Close()
		synctest.Wait()
		lt.Equal(t, "at start", map[string]int{"discover": 1, "list Node": 1, "list Deployment": 1}, state.TakeCalls())
		clusterFacts(t, service)
		lt.Equal(t, "for the first key", map[string]int{}, state.TakeCalls())
	})
}
