package installation

import (
	"bytes"
	"slices"
	"time"
)

const (
	// propagationDelay is how long every replica, and whoever reads what they publish, may need to see a change.
	propagationDelay = 2 * pollInterval
	// overlap is how long a replaced CA or token still counts. Gatekeeper's pods get
	// a new certificate through the kubelet, a minute or two after its CA changes.
	overlap = 5 * time.Minute
)

// rotation holds a CA or a token and the one that it replaced, since replicas and callers see a change at different times.
type rotation struct {
	current, previous []byte
	since             time.Time
}

func (r *rotation) observe(value []byte, now time.Time) {
	if !bytes.Equal(value, r.current) {
		*r = rotation{current: value, previous: r.current, since: now}
	}
}

// propagated reports whether every replica and caller has had time to see the current value.
func (r *rotation) propagated(now time.Time) bool {
	return r.previous == nil || now.Sub(r.since) >= propagationDelay
}

// accepted is the current value and, for a while, the one that it replaced.
func (r *rotation) accepted(now time.Time) [][]byte {
	if r.previous == nil || now.Sub(r.since) >= overlap {
		return [][]byte{r.current}
	}
	return [][]byte{r.current, r.previous}
}

// bundle is what a published caBundle should become. It gains the current CA at once and loses
// the others only after the overlap; no replica adds those back, so replicas never fight.
func (r *rotation) bundle(published []byte, now time.Time) []byte {
	switch {
	case now.Sub(r.since) >= overlap || len(published) == 0:
		return r.current
	case bytes.Contains(published, bytes.TrimSpace(r.current)):
		return published
	}
	return slices.Concat(bytes.TrimSpace(r.current), []byte("\n"), published)
}
