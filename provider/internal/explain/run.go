package explain

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"

	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/engine"
)

const (
	pollInterval = 2 * time.Second
	// Patience is how long a cause must last before it ends a wait or becomes an Event. In that time a volume
	// is provisioned, a node autoscaler speaks up, or the rest of an apply arrives.
	Patience = 20 * time.Second
)

// One explains the named object.
func (e *Explainer) One(ctx context.Context, client dynamic.Interface, ref Ref) (Explanation, error) {
	object, err := ref.Get(ctx, client)
	if apierrors.IsNotFound(err) {
		return Explanation{}, fmt.Errorf("there is no %s %q in namespace %q", ref.Kind, ref.Name, ref.Namespace)
	} else if err != nil {
		return Explanation{}, err
	}
	explanation, err := e.Explain(ctx, object, rand.Text())
	if err != nil {
		err = fmt.Errorf("%s: %w", ref, err)
	}
	return explanation, err
}

// Each explains the workloads that some objects belong to, each once, and in order.
func (e *Explainer) Each(ctx context.Context, client dynamic.Interface, refs []Ref) ([]Explanation, error) {
	round, workers := rand.Text(), judge.NewWorkers()
	all := make([]Explanation, len(refs))
	var roots sync.Map
	for i, ref := range refs {
		workers.Go(func() error {
			root, err := ref.Root(ctx, client)
			if err == nil {
				if _, taken := roots.LoadOrStore(RefOf(root), true); !taken {
					all[i], err = e.Explain(ctx, root, round)
				}
			}
			if err == nil || apierrors.IsNotFound(err) || errors.Is(err, ErrGone) {
				return nil
			}
			return fmt.Errorf("%s: %w", ref, err)
		})
	}
	err := workers.Wait()
	all = slices.DeleteFunc(all, func(one Explanation) bool { return len(one.Objects) == 0 })
	slices.SortFunc(all, compareTitles)
	return all, err
}

// Wait looks again until the workload is settled, or has had one error for Patience. At the limit it returns the last look.
func Wait(ctx context.Context, limit time.Duration, look func(context.Context) (Explanation, error)) (last Explanation, timedOut bool, err error) {
	end := time.Now().Add(limit)
	var lasting Lasting
	for {
		if last, err = look(ctx); err != nil || last.IsSettled() {
			return last, false, err
		}
		if (Explanation{Causes: lasting.Of(last.Causes)}).IsStuck() {
			return last, false, nil
		}
		if time.Now().After(end) {
			return last, true, nil
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return last, false, context.Cause(ctx)
		}
	}
}

// Lasting tells the causes that last from those that pass. Its zero value is ready for use.
type Lasting struct{ since map[string]time.Time }

// Of takes the causes of the latest look, and returns those that were first seen at least Patience ago.
func (l *Lasting) Of(causes []engine.Finding) (lasted []engine.Finding) {
	since := map[string]time.Time{}
	for _, cause := range causes {
		first, known := l.since[cause.Code]
		if !known {
			first = time.Now()
		}
		if since[cause.Code] = first; time.Since(first) >= Patience {
			lasted = append(lasted, cause)
		}
	}
	l.since = since
	return lasted
}
