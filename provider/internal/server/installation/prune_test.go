package installation

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func constraintWith(t *testing.T, digest, byPod string) *unstructured.Unstructured {
	var constraint unstructured.Unstructured
	text := fmt.Sprintf("{kind: RayGate, metadata: {name: new, generation: 2, annotations: {%s: %s}}, status: {byPod: [%s]}}", digestAnnotation, digest, byPod)
	if err := yaml.Unmarshal([]byte(text), &constraint); err != nil {
		t.Fatal(err)
	}
	return &constraint
}

func TestAConstraintIsKeptUntilEveryWebhookPodEnforcesItsSuccessor(t *testing.T) {
	const (
		a     = "{id: a, operations: [webhook], enforced: true, observedGeneration: 2},"
		b     = "{id: b, operations: [status, webhook], enforced: true, observedGeneration: 2},"
		audit = "{id: audit, operations: [audit], enforced: true, observedGeneration: 2},"

		waitsForB = "kept until Gatekeeper's pod b enforces constraint new"
	)
	for name, c := range map[string]struct{ old, digest, successor, want string }{
		"both pods enforce it":            {a + b, "current", a + b, "<nil>"},
		"audit need not":                  {a + audit, "current", a, "<nil>"},
		"one pod has not reported":        {a + b, "current", a, waitsForB},
		"one pod has an older generation": {a + b, "current", a + "{id: b, operations: [webhook], enforced: true, observedGeneration: 1}", waitsForB},
		"one pod could not load it":       {a + b, "current", a + "{id: b, operations: [webhook], observedGeneration: 2, errors: [{message: bad}]}", waitsForB},
		"only audit enforces it":          {"", "current", audit, "kept until Gatekeeper enforces constraint new"},
		"it is yet to be updated":         {a, "earlier", a, "kept until constraint new is written"},
	} {
		successor := wantedConstraint{desired: constraintWith(t, "current", ""), live: constraintWith(t, c.digest, c.successor)}
		if got := fmt.Sprint(checkTakenOver(constraintWith(t, "old", c.old), []wantedConstraint{successor})); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
