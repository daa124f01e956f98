package lookup

import (
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/raygate/raygate/provider/internal/cluster"
)

const (
	// briefly is how long an answer, a failed read or a refused candidate is reused.
	briefly = 2 * time.Second
	// requestLife outlasts the webhooks' time-outs.
	requestLife = 10 * time.Second
	// auditLife leaves room for the answer cache within audit's 30 s.
	auditLife = 30*time.Second - briefly
	// vettedLife is how long an account stays known as an operator's.
	vettedLife = 30 * time.Second

	maxAnswers   = 4096
	maxVetted    = 8192
	maxReadBytes = 16 << 20
)

// caches are bounded in both size and age.
type caches struct {
	// answers is keyed by a key's text, which holds its request or period.
	answers *otter.Cache[string, answer]
	reads   *otter.Cache[readKey, *pendingRead]
	vetted  *otter.Cache[cluster.Right, bool]
}

func newCaches() caches {
	return caches{
		answers: otter.Must(&otter.Options[string, answer]{
			MaximumSize:      maxAnswers,
			ExpiryCalculator: otter.ExpiryWriting[string, answer](briefly),
		}),
		reads: otter.Must(&otter.Options[readKey, *pendingRead]{
			MaximumWeight: maxReadBytes,
			Weigher:       func(_ readKey, read *pendingRead) uint32 { return read.weight() },
			ExpiryCalculator: otter.ExpiryWritingFunc(func(entry otter.Entry[readKey, *pendingRead]) time.Duration {
				return entry.Value.lifeLeft()
			}),
		}),
		vetted: otter.Must(&otter.Options[cluster.Right, bool]{
			MaximumSize: maxVetted,
			ExpiryCalculator: otter.ExpiryWritingFunc(func(entry otter.Entry[cluster.Right, bool]) time.Duration {
				if entry.Value {
					return vettedLife
				}
				return briefly
			}),
		}),
	}
}

func (c caches) close() {
	c.answers.StopAllGoroutines()
	c.reads.StopAllGoroutines()
	c.vetted.StopAllGoroutines()
}
