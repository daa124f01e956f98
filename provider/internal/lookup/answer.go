package lookup

import (
	"context"
	"slices"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
	"github.com/sourcegraph/conc"

	"github.com/raygate/raygate/provider/internal/background"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/imagestream"
)

// pinDeadline leaves half of the second that Gatekeeper has for mutation.
const pinDeadline = 500 * time.Millisecond

// followUpShare of the deadline is what a later call of one review gets. The first may have taken
// all of it, and up to four later ones must still fit in Gatekeeper's time-out, which is twice the deadline.
const followUpShare config.Share = 1.0 / 5

// question is a key with no cached answer, and its index among the request's keys.
type question struct {
	index int
	text  string
	key   facts.Key
}

// Answer returns an item for each key, in order and within the deadline. What is
// unfinished by then is unknown. Only a malformed key gets an error. If ctx ends first,
// the lookups stop waiting and give what they have found.
func (s *Service) Answer(ctx context.Context, keys []string) []externaldata.Item {
	return s.AnswerWithin(ctx, keys, s.timings.Deadline)
}

// AnswerWithin is Answer with another deadline.
func (s *Service) AnswerWithin(ctx context.Context, keys []string, deadline time.Duration) []externaldata.Item {
	began := time.Now()
	items := make([]externaldata.Item, len(keys))
	record := func(index int, found answer) {
		items[index].Value = found.value
		s.observer.Lookup(found.lookup, found.outcome, time.Since(began))
	}
	var questions []question
	for i, text := range keys {
		items[i].Key = text
		cachedAnswer, hit := s.cachedAnswers.Get(text)
		s.observer.Cache("answers", hit)
		if hit {
			record(i, cachedAnswer)
			continue
		}
		key, err := s.table.parseKey(text)
		if err != nil {
			items[i].Error = err.Error()
			continue
		}
		questions = append(questions, question{i, text, key})
	}
	if !slices.ContainsFunc(questions, func(q question) bool { return !s.table[q.key.Lookup].isFollowUp() }) {
		deadline = min(deadline, followUpShare.Of(s.timings.Deadline))
	}
	if len(questions) > 0 {
		s.answerBy(ctx, began.Add(max(deadline, s.timings.MinDeadline)), questions, record)
	}
	for _, q := range questions {
		if items[q.index].Value == nil {
			record(q.index, s.table[q.key.Lookup].answerLate(q.key))
		}
	}
	return items
}

// answerBy works on all questions at once, and records the answers that arrive by the deadline.
func (s *Service) answerBy(ctx context.Context, deadline time.Time, questions []question, record func(index int, found answer)) {
	working, stop := context.WithDeadline(ctx, deadline.Add(-s.timings.ReturnMargin))
	defer stop()
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()

	type result struct {
		index int
		found answer
	}
	results := make(chan result, len(questions))
	for i := range questions {
		q := &questions[i]
		go func() { results <- result{q.index, s.answerOne(working, q)} }()
	}
	for waiting := len(questions); waiting > 0 && (ctx.Err() == nil || len(results) > 0); {
		select {
		case r := <-results:
			record(r.index, r.found)
			waiting--
		case <-ctx.Done():
		}
	}
}

func (s *Service) answerOne(ctx context.Context, q *question) (found answer) {
	row := s.table[q.key.Lookup]
	if err := background.Try(func() { found = row.answer(ctx, s.store.Snapshot(q.key), q.key) }); err != nil {
		return row.answerUnknown(q.key, err.Error())
	}
	// An answer that the deadline cut short is not kept, and a key with no request or period is always answered anew.
	if ctx.Err() == nil && (q.key.Request != "" || q.key.Period != 0) && len(q.text) <= maxCachedKey {
		s.cachedAnswers.Set(q.text, found)
	}
	return found
}

// Pin returns an item for each image, with the value that imagestream.Pin gives it.
func (s *Service) Pin(ctx context.Context, images []string) []externaldata.Item {
	ctx, cancel := context.WithTimeout(ctx, min(pinDeadline, s.timings.Deadline))
	defer cancel()
	// One snapshot reads each stream once, so that two of its tags cannot come from different moments.
	snap := s.store.Snapshot(facts.Key{})
	items := make([]externaldata.Item, len(images))
	var pins conc.WaitGroup
	for i, written := range images {
		items[i] = externaldata.Item{Key: written, Value: written}
		pins.Go(func() { items[i].Value = imagestream.Pin(ctx, snap, written) })
	}
	_ = background.Try(pins.Wait) // An image whose lookup panicked stays as it is written.
	return items
}
