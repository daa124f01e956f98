package operator_test

import (
	"testing"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func TestAutoscalerRights(t *testing.T) {
	const rbac = "rbac.authorization.k8s.io"
	objects := ct.Rule("*", "", "serviceaccounts") + ct.Rule("*", rbac, "rolebindings") + ct.Rule("list", rbac, "roles") + ct.Rule("watch", rbac, "roles")
	creates, handsOut := ct.Rule("create", rbac, "roles"), ct.Rule("*", "", "pods")+ct.Rule("*", "ray.io", "rayclusters")
	resize := ct.Rule("patch", "", "pods/resize")
	lacking := func(rights ...facts.Right) facts.AutoscalerRBAC {
		return facts.AutoscalerRBAC{Discovery: facts.OperatorFound, Namespace: "ops", Account: "op", Lacks: rights}
	}
	noResize := lacking(facts.Right{Verb: "patch", Resource: "pods/resize"})
	for name, c := range map[string]struct {
		manifest string
		want     facts.AutoscalerRBAC
	}{
		"all":                    {ct.KubeRay("ops", objects+creates+handsOut+resize), lacking()},
		"all, in its namespace":  {ct.OperatorDeployment("ops", "") + ct.Grant("ml", "ops/op", objects+creates+handsOut+resize), lacking()},
		"through the role admin": {ct.KubeRay("ops", handsOut+resize) + ct.Bind("ml", "ops/op", "ClusterRole/admin"), lacking()},
		"it may escalate":        {ct.KubeRay("ops", objects+ct.Rule("*", rbac, "roles")), lacking()},
		"one of two has all":     {ct.KubeRay("old", "") + ct.KubeRay("ops", objects+creates+handsOut+resize), lacking()},
		"no new roles":           {ct.KubeRay("ops", objects+handsOut+resize), lacking(facts.Right{Verb: "create", Group: rbac, Resource: "roles"})},
		"a right to hand out":    {ct.KubeRay("ops", objects+creates+handsOut), noResize},
		"no operator":            {ct.OperatorDeployment("evil", ""), facts.AutoscalerRBAC{Discovery: facts.OperatorNone}},
	} {
		state := cluster.Overlay(ct.Files(t, false, ""), ct.NewFakeLive(t, c.manifest))
		lt.Equal(t, name, c.want, lt.Answer[facts.AutoscalerRBAC](t, lt.Service(t, state), facts.Key{Lookup: facts.LookupAutoscalerRBAC}))
	}
}
