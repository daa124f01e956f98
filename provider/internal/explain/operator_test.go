package explain

import (
	"testing"

	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func TestAMissingOperatorIsNamedToWhoeverAsksWhy(t *testing.T) {
	s, text := newStage(t), ray("RayCluster", "train", clusterSpec, "")
	s.state.Become(text)
	explanation, err := s.Explain(t.Context(), decode(t, text), "")
	if err != nil {
		t.Fatal(err)
	}
	lt.Equal(t, "the causes", []string{"error workload-stalled", "warning operator-not-found"}, observedCodes(explanation.Causes))
}
