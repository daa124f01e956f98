package installation

import (
	"fmt"
	"testing"
	"time"
)

func TestANewCAIsPublishedFirstAndTheOldOneDroppedLast(t *testing.T) {
	now := time.Now()
	var early, late rotation
	early.observe([]byte("old\n"), now)
	late.observe([]byte("old\n"), now)
	published := early.bundle(nil, now)

	for _, step := range []struct {
		after      time.Duration
		replica    *rotation
		bundle     string
		propagated bool
		accepted   int
	}{
		{time.Hour, &early, "new\nold\n", false, 2},
		{pollInterval, &late, "new\nold\n", false, 2},
		{pollInterval, &early, "new\nold\n", true, 2},
		{overlap - propagationDelay, &early, "new\n", true, 1},
		{0, &late, "new\n", true, 2},
	} {
		now = now.Add(step.after)
		step.replica.observe([]byte("new\n"), now)
		published = step.replica.bundle(published, now)
		got := fmt.Sprint(string(published), step.replica.propagated(now), len(step.replica.accepted(now)))
		if want := fmt.Sprint(step.bundle, step.propagated, step.accepted); got != want {
			t.Fatalf("after %s more: got %q, want %q", step.after, got, want)
		}
	}
}
