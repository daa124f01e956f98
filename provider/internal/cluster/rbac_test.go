package cluster_test

import (
	"testing"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/facts"
)

func finalizing(account rbac.Account) rbac.Right {
	return rbac.Right{
		User: account.User(), Verb: "update", Group: "ray.io", Resource: "rayclusters", Subresource: "finalizers",
		Namespace: "ml", Name: "mine",
	}
}

func answerOf(allowed bool, err error) facts.Answer {
	if err != nil {
		return facts.Maybe
	}
	return map[bool]facts.Answer{true: facts.Yes, false: facts.No}[allowed]
}

type rbacCase struct {
	manifest          string
	complete, partial facts.Answer
	// controller says that it needs the aggregation controller, which the test's cluster lacks.
	controller bool
}

// rbacCases ask whether ops/op may finalize RayCluster "mine" in namespace ml.
func rbacCases() map[string]rbacCase {
	const yes, no, maybe = facts.Yes, facts.No, facts.Maybe
	rule := ct.Rule("update", "ray.io", "rayclusters/finalizers")
	grant := func(rules string) string { return ct.Grant("", "ops/op", rules) }
	labelled := func(name, label, fields string) string {
		return "\n---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + name + ", labels: {" + label + "}}, " + fields + "}"
	}
	gathers := func(label string) string {
		return "aggregationRule: {clusterRoleSelectors: [{matchLabels: {" + label + "}}]}"
	}
	return map[string]rbacCase{
		"nothing":                  {"", no, maybe, false},
		"cluster role":             {grant(rule), yes, yes, false},
		"role":                     {ct.Grant("ml", "ops/op", rule), yes, yes, false},
		"role in other namespace":  {ct.Grant("ops", "ops/op", rule), no, no, false},
		"cluster role bound here":  {ct.Role("r", rule) + ct.Bind("ml", "ops/op", "ClusterRole/r"), yes, yes, false},
		"namesake account":         {ct.Grant("ml", "/op", rule), no, maybe, false},
		"all accounts":             {ct.Grant("", "system:serviceaccounts", rule), yes, yes, false},
		"its namespace's accounts": {ct.Grant("", "system:serviceaccounts:ops", rule), yes, yes, false},
		"other accounts":           {ct.Grant("", "system:serviceaccounts:ml", rule), no, maybe, false},
		"authenticated":            {ct.Grant("ml", "system:authenticated", rule), yes, yes, false},
		"wildcards":                {grant(ct.Rule("*", "*", "*")), yes, yes, false},
		"any finalizers":           {grant(ct.Rule("update", "ray.io", "*/finalizers")), yes, yes, false},
		"any subresource":          {grant(ct.Rule("update", "ray.io", "rayclusters/*")), no, no, false},
		"the resource itself":      {grant(ct.Rule("*", "ray.io", "rayclusters")), no, no, false},
		"patch":                    {grant(ct.Rule("patch", "ray.io", "rayclusters/finalizers")), no, no, false},
		"other group":              {grant(ct.Rule("update", "", "rayclusters/finalizers")), no, no, false},
		"its name":                 {grant(ct.Rule("update", "ray.io", "rayclusters/finalizers", "mine")), yes, yes, false},
		"other name":               {grant(ct.Rule("update", "ray.io", "rayclusters/finalizers", "other")), no, no, false},
		"cluster-admin":            {ct.Bind("", "ops/op", "ClusterRole/cluster-admin"), yes, yes, false},
		"auth-delegator":           {ct.Bind("", "ops/op", "ClusterRole/system:auth-delegator"), no, no, false},
		"absent role":              {ct.Bind("", "ops/op", "ClusterRole/absent"), no, maybe, false},
		"edit":                     {ct.Bind("ml", "ops/op", "ClusterRole/edit"), no, maybe, false},
		"aggregated to admin": {ct.Bind("ml", "ops/op", "ClusterRole/admin") +
			labelled("part", "rbac.authorization.k8s.io/aggregate-to-view: 'true'", "rules: ["+rule+"]"), yes, yes, true},
		"aggregated in a ring": {ct.Bind("", "ops/op", "ClusterRole/a") + labelled("a", "to: b", gathers("to: a")) +
			labelled("b", "to: a", gathers("to: b")) + labelled("c", "to: b", "rules: ["+rule+"]"), yes, yes, true},
		"not aggregated": {ct.Bind("", "ops/op", "ClusterRole/a") + labelled("a", "", gathers("to: a")) +
			labelled("c", "to: b", "rules: ["+rule+"]"), no, maybe, true},
	}
}

func TestRBACOffline(t *testing.T) {
	cases := rbacCases()
	cases["misshapen role"] = rbacCase{ct.Grant("", "ops/op", "update"), facts.Maybe, facts.Maybe, false}
	cases["stock role"] = rbacCase{ct.Bind("", "ops/op", "ClusterRole/system:controller:x"), facts.Maybe, facts.Maybe, false}
	for name, c := range cases {
		for complete, want := range map[bool]facts.Answer{true: c.complete, false: c.partial} {
			right := finalizing(rbac.Account{Namespace: "ops", Name: "op"})
			if got := answerOf(ct.Files(t, complete, c.manifest).Allows(t.Context(), right)); got != want {
				t.Errorf("%s, complete %t: got %s, want %s", name, complete, got, want)
			}
		}
	}
}

func TestOpenShiftsOwnBindings(t *testing.T) {
	files := ct.Files(t, true, ct.Bind("shared", "ml/ray", "ClusterRole/system:image-puller"))
	for _, c := range []struct {
		user, namespace string
		want            facts.Answer
	}{
		{"system:serviceaccount:ml:ray", "ml", facts.Yes},
		{"system:serviceaccount:ml:ray", "openshift", facts.Yes},
		{"system:serviceaccount:ml:ray", "shared", facts.Yes},
		{"system:serviceaccount:ml:default", "shared", facts.No},
		{rbac.Anonymous, "openshift", facts.No},
	} {
		got := answerOf(files.Allows(t.Context(), rbac.Right{
			User: c.user, Verb: "get", Group: "image.openshift.io", Resource: "imagestreams", Subresource: "layers", Namespace: c.namespace, Name: "ray",
		}))
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestPartialFilesRefuseAPullOnlyByTheStreamsNamespace(t *testing.T) {
	right := rbac.Right{
		User: rbac.Account{Namespace: "ml", Name: "ray"}.User(), Verb: "get",
		Group: "image.openshift.io", Resource: "imagestreams", Subresource: "layers", Namespace: "shared", Name: "ray",
	}
	for namespace, want := range map[string]facts.Answer{"ml": facts.Maybe, "shared": facts.No} {
		files := ct.Files(t, false, ct.Grant(namespace, "ml/ray", ct.Rule("get", "apps", "deployments")))
		if got := answerOf(files.Allows(t.Context(), right)); got != want {
			t.Errorf("with an unrelated binding in %s: got %s, want %s", namespace, got, want)
		}
	}
}
