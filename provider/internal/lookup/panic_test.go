package lookup_test

import (
	"context"
	"encoding/json"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
	"github.com/raygate/raygate/provider/internal/registry/netguard"
)

const operatorWithRights = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: operator}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: operator}
roleRef: {kind: ClusterRole, name: operator}
subjects: [{kind: ServiceAccount, namespace: ray, name: operator}]
`

func namingTheOperator(c *config.Config) {
	c.Operator.Accounts = []config.Account{{Namespace: "ray", Name: "operator"}}
}

// A panic that is not caught ends the test binary, as it would the provider.
func TestNoPanicInAReadEndsTheProcess(t *testing.T) {
	ask := func(state *ct.FakeLive) []externaldata.Item {
		return lt.Service(t, state, namingTheOperator, func(c *config.Config) { c.Platform = config.PlatformOpenShift }).Answer(t.Context(), []string{
			lt.KeyText(t, facts.Key{Lookup: facts.LookupCluster}),
			lt.KeyText(t, facts.Key{Lookup: facts.LookupPull, Image: "runtime:1", Secrets: []string{"a", "b", "c"}}),
			lt.KeyText(t, facts.Key{Lookup: facts.LookupRayCluster, Name: "a"}),
			lt.KeyText(t, facts.Key{Lookup: facts.LookupFinalizerRBAC, Resource: "rayjobs"}),
		})
	}
	sound := ct.NewFakeLive(t, operatorWithRights)
	ask(sound)
	calls := sound.TakeCalls()
	if len(calls) < 10 {
		t.Fatalf("the keys make only these calls: %v", calls)
	}
	for call := range maps.Keys(calls) {
		state := ct.NewFakeLive(t, operatorWithRights)
		state.Panic(call)
		// A bare name whose stream cannot be read is taken as a plain image, and a producer that cannot be listed has no name.
		quiet := call == "get ImageStream" || call == "list ExternalSecret" || call == "list SealedSecret"
		if answers, _ := json.Marshal(ask(state)); !strings.Contains(string(answers), "raygate failed") && !quiet {
			t.Errorf("a panic in %q shows in no answer: %s", call, answers)
		}
	}
}

func TestNoPanicOnTheWayToARegistryEndsTheProcess(t *testing.T) {
	for _, where := range []string{"proxy", "resolve", "dial"} {
		passing := func(step string) {
			if step == where {
				panic("in " + step)
			}
		}
		service, err := lookup.New(lookup.Options{State: ct.NewFakeLive(t, ""), Config: config.Default(), Network: netguard.Network{
			Proxy: func(*url.URL) (*url.URL, error) { passing("proxy"); return nil, nil },
			Resolve: func(context.Context, string) ([]netip.Addr, error) {
				passing("resolve")
				return []netip.Addr{netip.MustParseAddr("192.0.2.1")}, nil
			},
			Dial: func(context.Context, string, string) (net.Conn, error) { panic("in dial") },
		}})
		if err != nil {
			t.Fatal(err)
		}
		if pull := lt.Answer[facts.Pull](t, service, facts.Key{Lookup: facts.LookupPull, Image: "registry.test/ray:1"}); pull.Outcome != facts.PullUnknown {
			t.Errorf("a panic in %s gives %+v", where, pull)
		}
		service.Close()
	}
}

func TestARecentYesStandsInForASlowReview(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, operatorWithRights)
		service := lt.Service(t, state, lt.DefaultDeadline, namingTheOperator)
		allowed := func(request string) facts.Answer {
			key := facts.Key{Lookup: facts.LookupFinalizerRBAC, Resource: "rayjobs", Name: request, Request: request}
			return lt.Answer[facts.FinalizerRBAC](t, service, key).Operators[0].Allowed
		}
		allowed("first")
		time.Sleep(time.Second)
		state.Delay("review update", time.Second)
		if began := time.Now(); allowed("slow") != facts.Yes || time.Since(began) > 100*time.Millisecond {
			t.Errorf("a slow review held the answer for %s", time.Since(began))
		}

		time.Sleep(2 * time.Second)
		state.Delay("review update", 0)
		state.Become(strings.Replace(operatorWithRights, `verbs: ["*"]`, "verbs: [watch, create]", 1))
		if got := allowed("revoked"); got != facts.No {
			t.Errorf("a revoked right is %s", got)
		}
	})
}
