package webhook

import (
	"context"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/engine"
)

// turn is one request's use of the processors. Only as many requests run the rules as there are processors:
// if a whole burst did, those out of time would wait too long to say so, and pass in silence.
type turn struct {
	processors chan struct{}
	held       bool
	// lookups adds up the time that the request's lookups took.
	lookups time.Duration
}

type turnKey struct{}

// take gives up when ctx ends, which also stops the rules.
func (t *turn) take(ctx context.Context) {
	select {
	case t.processors <- struct{}{}:
		t.held = true
	case <-ctx.Done():
	}
}

func (t *turn) leave() {
	if t.held {
		<-t.processors
		t.held = false
	}
}

// patientAnswerer leaves the request's turn to others while it waits. Since it then holds
// up nobody, its lookups may take most of the time that the request has left.
type patientAnswerer struct{ Lookups }

func (p patientAnswerer) Answer(ctx context.Context, keys []string) []externaldata.Item {
	own := ctx.Value(turnKey{}).(*turn)
	own.leave()
	defer own.take(ctx)
	began := time.Now()
	end, _ := ctx.Deadline()
	items := p.AnswerWithin(ctx, keys, end.Sub(began)*3/4)
	own.lookups += time.Since(began)
	return items
}

// repair also returns the time that the rules took, without their lookups.
func (w *Webhook) repair(ctx context.Context, request engine.Request) (engine.Repaired, time.Duration, error) {
	began, own := time.Now(), &turn{processors: w.processors}
	defer own.leave()
	if own.take(ctx); !own.held {
		return engine.Repaired{}, 0, ctx.Err()
	}
	repaired, err := w.engine.Repair(context.WithValue(ctx, turnKey{}, own), request, engine.ForAdmission)
	return repaired, time.Since(began) - own.lookups, err
}
