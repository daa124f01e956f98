package lookup_test

import (
	"fmt"
	"testing"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
)

func operatorDeployment(namespace, container string) string {
	return ct.Deployment(namespace+"/op", "app.kubernetes.io/component: kuberay-operator", "op", container)
}

func operatorRules() string {
	return ct.Rule("watch", "ray.io", "rayclusters") + ct.Rule("create", "", "pods")
}

func finalizerRule(names ...string) string {
	return ct.Rule("update", "ray.io", "rayclusters/finalizers", names...)
}

// kubeRay is an operator for all namespaces, with the rules besides those that make it one.
func kubeRay(namespace, rules string) string {
	return operatorDeployment(namespace, "") + ct.Grant("", namespace+"/op", operatorRules()+rules)
}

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
		return operatorDeployment("evil", "") + ct.Grant(namespace, "evil/op", rules)
	}
	for name, c := range map[string]struct {
		manifest string
		want     facts.FinalizerRBAC
	}{
		"allowed":                       {kubeRay("ops", finalizerRule()), allowed},
		"allowed by name":               {kubeRay("ops", finalizerRule("mine")), allowed},
		"refused":                       {kubeRay("ops", ""), refused},
		"no operator":                   {"", none},
		"one of two is allowed":         {kubeRay("old", "") + kubeRay("ops", finalizerRule()), operatorsFound("", operatorIn("old", facts.No), operatorIn("ops", facts.Yes))},
		"it watches other namespaces":   {kubeRay("ops", finalizerRule()) + operatorDeployment("ops", "args: [--watch-namespace, 'a,b']"), none},
		"it watches listed namespaces":  {kubeRay("ops", "") + operatorDeployment("ops", "args: [--watch-namespace, 'a,ml']"), namespaced},
		"its rights come from a Role":   {operatorDeployment("ops", "") + ct.Grant("ml", "ops/op", operatorRules()), namespaced},
		"an impostor causes no denial":  {impostor("", ct.Rule("create", "", "pods")), none},
		"an impostor hides no refusal":  {kubeRay("ops", "") + impostor("", finalizerRule()+ct.Rule("watch", "ray.io", "rayclusters")), refused},
		"an impostor is mighty at home": {kubeRay("ops", "") + impostor("evil", ct.Rule("*", "*", "*")), refused},
	} {
		expectSame(t, name, c.want, answerOf[facts.FinalizerRBAC](t, serviceFor(t, liveState(t, c.manifest)), finalizerKey("mine")))
	}
}

func TestAConfiguredOperatorReplacesDiscovery(t *testing.T) {
	state := liveState(t, kubeRay("other", finalizerRule())+ct.Grant("", "ops/op", operatorRules()))
	service := serviceFor(t, state, func(c *config.Config) {
		c.Operator.Accounts = []config.Account{{Namespace: "ops", Name: "op"}, {Namespace: "ops", Name: "retired"}}
	})
	expectSame(t, "answer", operatorsFound(facts.Yes, operatorIn("ops", facts.No)), answerOf[facts.FinalizerRBAC](t, service, finalizerKey("")))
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
		state := liveState(t, kubeRay("ops", ""))
		if state.enforces = c.probe; c.probe == facts.Maybe {
			state.fail("probe")
		}
		service := serviceFor(t, state, func(s *config.Config) { s.Operator.FinalizerEnforcement, s.Platform = c.setting, c.platform })
		expectSame(t, fmt.Sprint(c), c.want, answerOf[facts.FinalizerRBAC](t, service, finalizerKey("")).Enforced)
	}
}

func TestAFailedReadIsNoRefusal(t *testing.T) {
	unknown := facts.FinalizerRBAC{Discovery: facts.OperatorUnknown}
	for call, want := range map[string]facts.FinalizerRBAC{
		"list Deployment": unknown, "review watch": unknown, "review update": operatorsFound(facts.Yes, operatorIn("ops", facts.Maybe)),
	} {
		state := liveState(t, kubeRay("ops", ""))
		state.fail(call)
		want.Detail = "away"
		expectSame(t, call, want, answerOf[facts.FinalizerRBAC](t, serviceFor(t, state), finalizerKey("")))
	}
}

func TestFinalizerRightsInPartialFiles(t *testing.T) {
	for name, c := range map[string]struct {
		manifest string
		want     facts.FinalizerRBAC
	}{
		"no operator":        {"", facts.FinalizerRBAC{Discovery: facts.OperatorNotGiven}},
		"not its roles":      {operatorDeployment("ops", ""), facts.FinalizerRBAC{Discovery: facts.OperatorNotGiven}},
		"all its roles":      {kubeRay("ops", ""), operatorsFound(facts.Maybe, operatorIn("ops", facts.No))},
		"some of its roles":  {kubeRay("ops", "") + ct.Bind("", "ops/op", "ClusterRole/more"), operatorsFound(facts.Maybe, operatorIn("ops", facts.Maybe))},
		"a second, unvetted": {kubeRay("ops", "") + operatorDeployment("two", ""), operatorsFound(facts.Maybe, operatorIn("ops", facts.No), operatorIn("two", facts.Maybe))},
	} {
		got := answerOf[facts.FinalizerRBAC](t, serviceFor(t, ct.Files(t, false, c.manifest)), finalizerKey(""))
		got.Detail = ""
		expectSame(t, name, c.want, got)
	}
}

func TestAMendedOperatorIsSeenAtOnce(t *testing.T) {
	state := liveState(t, "")
	service := serviceFor(t, state)
	for i, step := range []struct {
		manifest string
		want     facts.FinalizerRBAC
	}{
		{"", facts.FinalizerRBAC{Discovery: facts.OperatorNone}},
		{operatorDeployment("ops", ""), facts.FinalizerRBAC{Discovery: facts.OperatorNone}},
		{kubeRay("ops", ""), operatorsFound(facts.Yes, operatorIn("ops", facts.No))},
		{kubeRay("ops", finalizerRule()), operatorsFound("", operatorIn("ops", facts.Yes))},
		{kubeRay("ops", ""), operatorsFound(facts.Yes, operatorIn("ops", facts.No))},
		{operatorDeployment("ops", "") + kubeRay("new", finalizerRule()), operatorsFound("", operatorIn("new", facts.Yes))},
	} {
		state.become(step.manifest)
		key := finalizerKey("mine")
		key.Request = fmt.Sprint("request-", i)
		expectSame(t, key.Request, step.want, answerOf[facts.FinalizerRBAC](t, service, key))
	}
}

func TestAuditsReviewsFollowNamespaces(t *testing.T) {
	state := liveState(t, kubeRay("ops", "")+ct.Grant("ml", "ops/op", finalizerRule())+ct.Grant("named", "ops/op", finalizerRule("c1")))
	service := serviceFor(t, state)
	audit := func(namespace string) (allowed int) {
		for i := range 20 {
			key := finalizerKey(fmt.Sprint("c", i))
			key.Namespace, key.Period = namespace, 7
			if answerOf[facts.FinalizerRBAC](t, service, key).Operators[0].Allowed == facts.Yes {
				allowed++
			}
		}
		return allowed
	}
	expectSame(t, "allowed in ml", 20, audit("ml"))
	expectSame(t, "reviews", 1, state.drain()["review update"])
	expectSame(t, "allowed by name", 1, audit("named"))
}
