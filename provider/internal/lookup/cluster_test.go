package lookup_test

import (
	"testing"
	"testing/synctest"
	"time"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup"
)

func nodeOf(arch string) string {
	return ct.Object("v1", "Node", "node", "status: {nodeInfo: {architecture: "+arch+"}}")
}

func clusterFacts(t *testing.T, service *lookup.Service) facts.Cluster {
	t.Helper()
	return answerOf[facts.Cluster](t, service, facts.Key{Lookup: facts.LookupCluster})
}

func TestClusterFacts(t *testing.T) {
	codeFlare := ct.Deployment("odh/cf", "app.kubernetes.io/name: codeflare-operator", "cf", "image: 'cf:v1.13.0'")
	installed := facts.Cluster{CodeFlare: &facts.CodeFlare{Version: "1.13.0", OAuth: true}}
	fork := ct.Object("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "m", "webhooks: [{name: mraycluster.kb.io}]")
	for name, c := range map[string]struct {
		manifest string
		want     facts.Cluster
	}{
		"nodes":                     {nodeOf("arm64"), facts.Cluster{Platforms: []string{"linux/arm64"}}},
		"no registry":               {registryConfig(""), facts.Cluster{OpenShift: true, NoInternalRegistry: true}},
		"the fork":                  {rayStream("ml") + fork, facts.Cluster{OpenShift: true, SwapsHeadAccount: true}},
		"its webhook off OpenShift": {fork, facts.Cluster{}},
		"CodeFlare":                 {codeFlare + ct.Grant("", "odh/cf", ct.Rule("delete", "", "pods")), installed},
		"an impostor":               {codeFlare + ct.Grant("odh", "odh/cf", ct.Rule("delete", "", "pods")), facts.Cluster{}},
	} {
		expectSame(t, name, c.want, clusterFacts(t, serviceFor(t, liveState(t, c.manifest))))
	}
	expectSame(t, "CodeFlare in files", installed, clusterFacts(t, serviceFor(t, ct.Files(t, false, codeFlare))))
}

// The tests below run on synctest's clock, so their durations are exact whatever the machine's load.

func TestClusterFactsAreRenewedBehindTheAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := liveState(t, nodeOf("old"))
		state.delay("list Node", 10*time.Millisecond)
		service := serviceFor(t, state, usualDeadline)
		after := func(pause time.Duration, want string, waited time.Duration, listings int) {
			t.Helper()
			time.Sleep(pause)
			began := time.Now()
			got := clusterFacts(t, service).Platforms
			synctest.Wait()
			expectSame(t, "platforms, wait, listings", []any{[]string{"linux/" + want}, waited, listings},
				[]any{got, time.Since(began), state.drain()["list Node"]})
		}
		after(0, "old", 10*time.Millisecond, 1)
		state.become(nodeOf("new"))
		after(time.Second, "old", 0, 0)
		after(2*time.Second, "old", 0, 1)
		after(time.Second, "new", 0, 0)

		state.become(nodeOf("newer"))
		after(time.Hour, "newer", 10*time.Millisecond, 1)

		// A costly listing is waited for only in part. After two it is reused for longer, and not waited for.
		state.become(nodeOf("big"))
		state.delay("list Node", 5*time.Second)
		after(time.Hour, "newer", 475*time.Millisecond, 1)
		after(50*time.Second, "big", 475*time.Millisecond, 1)
		after(50*time.Second, "big", 0, 0)
		after(time.Hour, "big", 0, 1)
	})
}

func TestClusterFactsOutliveAShortOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := liveState(t, nodeOf("old"))
		service := serviceFor(t, state)
		clusterFacts(t, service)
		state.fail(everyCall)
		time.Sleep(time.Minute)
		expectSame(t, "away", facts.Cluster{Platforms: []string{"linux/old"}, Detail: "away"}, clusterFacts(t, service))
		time.Sleep(time.Hour)
		expectSame(t, "long away", facts.Cluster{Detail: "away"}, clusterFacts(t, service))
		state.fail("")
		time.Sleep(3 * time.Second)
		expectSame(t, "back", facts.Cluster{Platforms: []string{"linux/old"}}, clusterFacts(t, service))
	})
}

func TestWarmReadsBeforeTheFirstKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := liveState(t, "")
		service, err := lookup.New(lookup.Options{State: state, NoRegistry: true, Warm: true})
		if err != nil {
			t.Fatal(err)
		}
		defer service.Close()
		synctest.Wait()
		expectSame(t, "at start", map[string]int{"discover": 1, "list Node": 1, "list Deployment": 1}, state.drain())
		clusterFacts(t, service)
		expectSame(t, "for the first key", map[string]int{}, state.drain())
	})
}
