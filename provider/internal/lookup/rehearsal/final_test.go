package rehearsal

import (
	"fmt"
	"testing"

	"github.com/open-policy-agent/opa/v1/rego"
	corev1 "k8s.io/api/core/v1"
)

// inPolicies evaluates a query on the policies' model of pods.
func inPolicies(t *testing.T, query string) string {
	t.Helper()
	var files []string
	for _, name := range []string{"accounts", "fields", "limits", "pods"} {
		files = append(files, "../../../../policies/lib/model/"+name+".rego")
	}
	results, err := rego.New(rego.Query(query), rego.Load(files, nil)).Eval(t.Context())
	if err != nil || len(results) != 1 {
		t.Fatalf("%s gave %v, %v", query, results, err)
	}
	return results[0].Expressions[0].String()
}

func TestAKeyNamesAsManyOthersAsThePoliciesDo(t *testing.T) {
	if want := inPolicies(t, "data.lib.limits.others"); fmt.Sprint(maxOthers) != want {
		t.Errorf("maxOthers is %d, and limits.others is %s", maxOthers, want)
	}
}

func TestTheDefaultPullPolicyIsThatOfThePolicies(t *testing.T) {
	for _, image := range []string{
		"ray", "ray:2", "ray:latest", "ray:latest-gpu", "ray:latest@sha256:0", "ray@sha256:0",
		"reg.test:5000/ray", "reg.test:5000/ray:2", "reg.test/latest/ray:2", "",
	} {
		got := finalOf(&corev1.PodSpec{Containers: []corev1.Container{{Image: image}}}).containers[0].policy
		if want := inPolicies(t, fmt.Sprintf(`data.lib.pods.pull_policy({"image": %q, "policy": ""})`, image)); got != want {
			t.Errorf("%q gets %s, and %s in the policies", image, got, want)
		}
	}
}
