package operator_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func finalizerKey(name string) facts.Key {
	return facts.Key{Lookup: facts.LookupFinalizerRBAC, Resource: "rayclusters", Name: name}
}

func operatorsFound(enforced facts.Answer, operators ...facts.Operator) facts.FinalizerRBAC {
	return facts.FinalizerRBAC{Discovery: facts.OperatorFound, Operators: operators, Enforced: enforced}
}

func operatorIn(namespace string, allowed facts.Answer) facts.Operator {
	return facts.Operator{Namespace: namespace, Account: "op", Allowed: allowed}
}

func TestFinalizerRights(t *testing.T) {
	allowed, refused := operatorsFound("", operatorIn("ops", facts.Yes)), operatorsFound(facts.Yes, operatorIn("ops", facts.No))
	none := facts.FinalizerRBAC{Discovery: facts.OperatorNone}
	namespaced := operatorsFound(facts.Yes, facts.Operator{Namespace: "ops", Account: "op", Allowed: facts.No, Namespaced: true})
	impostor := func(namespace, rules string) string {
		return ct.OperatorDeployment("evil", "") + ct.Grant(namespace, "evil/op", rules)
	}
	for name, c := range map[string]struct {
		manifest string
		want     facts.FinalizerRBAC
	}{
		"allowed":                         {ct.KubeRay("ops", ct.FinalizerRule()), allowed},
		"allowed by name":                 {ct.KubeRay("ops", ct.FinalizerRule("mine")), allowed},
		"refused":                         {ct.KubeRay("ops", ""), refused},
		"no operator":                     {"", none},
		"one of two is allowed":           {ct.KubeRay("old", "") + ct.KubeRay("ops", ct.FinalizerRule()), operatorsFound("", operatorIn("old", facts.No), operatorIn("ops", facts.Yes))},
		"it watches other namespaces":     {ct.KubeRay("ops", ct.FinalizerRule()) + ct.OperatorDeployment("ops", "args: [--watch-namespace, 'a,b']"), none},
		"it watches listed namespaces":    {ct.KubeRay("ops", "") + ct.OperatorDeployment("ops", "args: [--watch-namespace, 'a,ml']"), namespaced},
		"its rights come from a Role":     {ct.OperatorDeployment("ops", "") + ct.Grant("ml", "ops/op", ct.OperatorRules()), namespaced},
		"an impostor causes no denial":    {impostor("", ct.Rule("create", "", "pods")), none},
		"an impostor hides no refusal":    {ct.KubeRay("ops", "") + impostor("", ct.FinalizerRule()+ct.Rule("watch", "ray.io", "rayclusters")), refused},
		"an impostor rules its namespace": {ct.KubeRay("ops", "") + impostor("evil", ct.Rule("*", "*", "*")), refused},
	} {
		lt.Equal(t, name, c.want, lt.Answer[facts.FinalizerRBAC](t, lt.Service(t, ct.NewFakeLive(t, c.manifest)), finalizerKey("mine")))
	}
}

func TestAConfiguredOperatorReplacesDiscovery(t *testing.T) {
	state := ct.NewFakeLive(t, ct.KubeRay("other", ct.FinalizerRule())+ct.Grant("", "ops/op", ct.OperatorRules()))
	service := lt.Service(t, state, func(c *config.Config) {
		c.Operator.Accounts = []config.Account{{Namespace: "ops", Name: "op"}, {Namespace: "ops", Name: "retired"}}
	})
	lt.Equal(t, "answer", operatorsFound(facts.Yes, operatorIn("ops", facts.No)), lt.Answer[facts.FinalizerRBAC](t, service, finalizerKey("")))
}

func TestEnforcement(t *testing.T) {
	for _, c := range []struct {
		setting     config.Enforcement
		platform    config.Platform
		probe, want facts.Answer
	}{
		{config.EnforcementEnabled, config.PlatformAuto, facts.No, facts.Yes},
		{config.EnforcementDisabled, config.PlatformOpenShift, facts.Yes, facts.No},
		{config.EnforcementAuto, config.PlatformOpenShift, facts.No, facts.No},
		{config.EnforcementAuto, config.PlatformOpenShift, facts.Maybe, facts.Yes},
		{config.EnforcementAuto, config.PlatformAuto, facts.Maybe, facts.Maybe},
	} {
		state := ct.NewFakeLive(t, ct.KubeRay("ops", ""))
		state.Enforces = c.probe
		if c.probe == facts.Maybe {
			state.Fail("probe")
		}
		service := lt.Service(t, state, func(s *config.Config) { s.Operator.FinalizerEnforcement, s.Platform = c.setting, c.platform })
		lt.Equal(t, fmt.Sprint(c), c.want, lt.Answer[facts.FinalizerRBAC](t, service, finalizerKey("")).Enforced)
	}
}

func TestAFailedReadIsNoRefusal(t *testing.T) {
	unknown := facts.FinalizerRBAC{Discovery: facts.OperatorUnknown}
	for call, want := range map[string]facts.FinalizerRBAC{
		"list Deployment": unknown, "review watch": unknown, "review update": operatorsFound(facts.Yes, operatorIn("ops", facts.Maybe)),
	} {
		state := ct.NewFakeLive(t, ct.KubeRay("ops", ""))
		state.Fail(call)
		want.Detail = "away"
		lt.Equal(t, call, want, lt.Answer[facts.FinalizerRBAC](t, lt.Service(t, state), finalizerKey("")))
	}
}

func TestFinalizerRightsInPartialFiles(t *testing.T) {
	for name, c := range map[string]struct {
		manifest string
		want     facts.FinalizerRBAC
	}{
		"no operator":         {"", facts.FinalizerRBAC{Discovery: facts.OperatorNotGiven}},
		"not its roles":       {ct.OperatorDeployment("ops", ""), facts.FinalizerRBAC{Discovery: facts.OperatorNotGiven}},
		"all its roles":       {ct.KubeRay("ops", ""), operatorsFound(facts.Maybe, operatorIn("ops", facts.No))},
		"some of its roles":   {ct.KubeRay("ops", "") + ct.Bind("", "ops/op", "ClusterRole/more"), operatorsFound(facts.Maybe, operatorIn("ops", facts.Maybe))},
		"a second, unchecked": {ct.KubeRay("ops", "") + ct.OperatorDeployment("two", ""), operatorsFound(facts.Maybe, operatorIn("ops", facts.No), operatorIn("two", facts.Maybe))},
	} {
		got := lt.Answer[facts.FinalizerRBAC](t, lt.Service(t, ct.Files(t, false, c.manifest)), finalizerKey(""))
		got.Detail = ""
		lt.Equal(t, name, c.want, got)
	}
}

func TestAMendedOperatorIsSeenAtOnce(t *testing.T) {
	state := ct.NewFakeLive(t, "")
	service := lt.Service(t, state)
	for i, step := range []struct {
		manifest string
		want     facts.FinalizerRBAC
	}{
		{"", facts.FinalizerRBAC{Discovery: facts.OperatorNone}},
		{ct.OperatorDeployment("ops", ""), facts.FinalizerRBAC{Discovery: facts.OperatorNone}},
		{ct.KubeRay("ops", ""), operatorsFound(facts.Yes, operatorIn("ops", facts.No))},
		{ct.KubeRay("ops", ct.FinalizerRule()), operatorsFound("", operatorIn("ops", facts.Yes))},
		{ct.KubeRay("ops", ""), operatorsFound(facts.Yes, operatorIn("ops", facts.No))},
		{ct.OperatorDeployment("ops", "") + ct.KubeRay("new", ct.FinalizerRule()), operatorsFound("", operatorIn("new", facts.Yes))},
	} {
		state.Become(step.manifest)
		key := finalizerKey("mine")
		key.Request = fmt.Sprint("request-", i)
		lt.Equal(t, key.Request, step.want, lt.Answer[facts.FinalizerRBAC](t, service, key))
	}
}

func TestABurstWaitsForOneSlowReview(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, ct.KubeRay("ops", ct.FinalizerRule()))
		service := lt.Service(t, state, lt.DefaultDeadline)
		admit := func(request int) facts.Answer {
			key := finalizerKey("mine")
			key.Request = fmt.Sprint("request-", request)
			defer synctest.Wait()
			return lt.Answer[facts.FinalizerRBAC](t, service, key).Operators[0].Allowed
		}
		admit(0)
		state.Delay("review update", time.Second)
		start := time.Now()
		for request := range 10 {
			lt.Equal(t, "the last yes stands in", facts.Yes, admit(1+request))
		}
		lt.Equal(t, "the wait", 50*time.Millisecond, time.Since(start))

		time.Sleep(2 * time.Second)
		state.Delay("review update", 0)
		state.Become(ct.KubeRay("ops", ""))
		lt.Equal(t, "afterwards", facts.No, admit(11))
	})
}

func TestAuditsReviewsFollowNamespaces(t *testing.T) {
	state := ct.NewFakeLive(t, ct.KubeRay("ops", "")+ct.Grant("ml", "ops/op", ct.FinalizerRule())+ct.Grant("named", "ops/op", ct.FinalizerRule("c1")))
	service := lt.Service(t, state)
	audit := func(namespace string) (allowed int) {
		for i := range 20 {
			key := finalizerKey(fmt.Sprint("c", i))
			key.Namespace, key.Period = namespace, 7
			if lt.Answer[facts.FinalizerRBAC](t, service, key).Operators[0].Allowed == facts.Yes {
				allowed++
			}
		}
		return allowed
	}
	lt.Equal(t, "allowed in ml", 20, audit("ml"))
	lt.Equal(t, "reviews", 1, state.TakeCalls()["review update"])
	lt.Equal(t, "allowed by name", 1, audit("named"))
}
