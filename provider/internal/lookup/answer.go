package lookup

import (
	"context"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/facts"
)

const outOfTime = "the lookup did not finish in time"

type answer struct {
	lookup facts.Lookup
	value  any
}

// question is a key that no cache answers, and its place among the items.
type question struct {
	index int
	text  string
	key   facts.Key
}

// Answer returns an item for each key, in order and within the deadline. What is
// unfinished by then is unknown. Only a malformed key gets an error.
func (s *Service) Answer(ctx context.Context, keys []string) []externaldata.Item {
	began := time.Now()
	items := make([]externaldata.Item, len(keys))
	var open []question
	for i, text := range keys {
		items[i].Key = text
		known, hit := s.caches.answers.GetIfPresent(text)
		s.observer.Cache("answers", hit)
		if hit {
			items[i].Value = known.value
			s.observer.Lookup(known.lookup, outcomeOf(known.value), time.Since(began))
			continue
		}
		key, err := facts.ParseKey(text)
		if err != nil {
			items[i].Error = err.Error()
			continue
		}
		open = append(open, question{i, text, key})
	}
	if len(open) > 0 {
		s.answerAll(ctx, open, items, began)
	}
	return items
}

func (s *Service) answerAll(ctx context.Context, open []question, items []externaldata.Item, began time.Time) {
	deadline := s.config.Deadline.Duration
	ctx, cancel := context.WithDeadline(ctx, began.Add(deadline))
	defer cancel()
	// Lookups are stopped a little early, so that they can still hand in what they have.
	working, stop := context.WithDeadline(ctx, began.Add(deadline-deadline/20))
	defer stop()

	type result struct {
		question
		value any
	}
	results := make(chan result, len(open))
	for _, q := range open {
		go func() { results <- result{q, s.answerOne(working, q)} }()
	}
	record := func(q question, value any) {
		items[q.index].Value = value
		s.observer.Lookup(q.key.Lookup, outcomeOf(value), time.Since(began))
	}
	for waiting := len(open); waiting > 0 && (ctx.Err() == nil || len(results) > 0); {
		select {
		case r := <-results:
			record(r.question, r.value)
			waiting--
		case <-ctx.Done():
		}
	}
	for _, q := range open {
		if items[q.index].Value == nil {
			record(q, unknownAnswer(q.key, outOfTime))
		}
	}
}

func (s *Service) answerOne(ctx context.Context, q question) (value any) {
	// One odd object must not end the process that every admission waits for.
	defer func() {
		if cause := recover(); cause != nil {
			slog.ErrorContext(ctx, "lookup panicked", "lookup", q.key.Lookup, "cause", cause, "stack", string(debug.Stack()))
			value = unknownAnswer(q.key, "raygate failed; see its log")
		}
	}()
	scope := s.newScope(q.key)
	value = scope.find(ctx, q.key)
	// Bad news must not rest on cluster-wide facts from before the request.
	if s.files == nil && !scope.audit && isBadNews(value) && scope.outdated(ctx) {
		value = scope.find(ctx, q.key)
	}
	if ctx.Err() == nil && scope.occasion != (occasion{}) {
		s.caches.answers.Set(q.text, answer{q.key.Lookup, value})
	}
	return value
}
