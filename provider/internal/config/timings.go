package config

import (
	"math"
	"time"
)

// Timings are all the waits that follow from a deadline. The figures in the
// comments are for the default one of 1.5 s, and for Gatekeeper's time-out of 3 s.
type Timings struct {
	// Deadline bounds an answer.
	Deadline time.Duration
	// MinDeadline (150 ms) is what lookups get even if their caller has less left, so that a healthy cluster can still answer.
	MinDeadline time.Duration
	// ReturnMargin (75 ms) is how long before the deadline lookups are stopped, so that they can return what they have found.
	ReturnMargin time.Duration
	// HintMargin (150 ms) is how long before that a pull stops looking for hints, so that they cannot make its outcome late.
	HintMargin time.Duration
	// SlowReview (50 ms) is many times what an access review needs. One that takes longer is
	// probably queued in Gatekeeper behind the request that waits for it, so an earlier yes stands in.
	SlowReview time.Duration
	// WarningReviews (300 ms) bounds an admission's access reviews that only a warning depends on.
	WarningReviews time.Duration

	// FreeWait (15 ms) is enough for a healthy API server. A provider call may always wait that long, even while raygate sheds.
	FreeWait time.Duration
	// BlockedQueue (150 ms) is the time through Gatekeeper that shows that even a single waiting call holds others up.
	BlockedQueue time.Duration
	// WaitBudget (750 ms) is how long provider calls, all together, may hold others up before raygate
	// sheds. It leaves most of Gatekeeper's time-out to the requests in its queue.
	WaitBudget time.Duration
	// BudgetResetIdle (3 s) without holding anyone up resets the budget. By then Gatekeeper's queue has drained or timed out.
	BudgetResetIdle time.Duration
	// BudgetResetAlways (30 s) after its first use the budget resets in any case, so that steady traffic cannot keep raygate shedding.
	BudgetResetAlways time.Duration
	// LateQueue (500 ms) is the time through Gatekeeper from which it may miss its time-out, since the queue
	// can grow and the lookups can take the whole deadline. The repair webhook then gives the findings itself.
	LateQueue time.Duration

	// WebhookShare of its time-out is what the repair webhook uses. The rest is for TLS and the reply, which are slow in a burst.
	WebhookShare Share
	// WebhookLookupShare of the time that the webhook has left goes to lookups. The rest is for the rules to judge the answers.
	WebhookLookupShare Share
	// RefreshShare of the time that a lookup has left goes to reading a cluster-wide fact again. The rest is for its other reads.
	RefreshShare Share
}

// Share is a fraction of a time that is known only for each request.
type Share float64

// Of returns the share of a time.
func (s Share) Of(whole time.Duration) time.Duration {
	return time.Duration(math.Round(float64(s) * float64(whole)))
}

// Timings scales the waits to the configuration's deadline.
func (c Config) Timings() Timings {
	deadline := c.Deadline.Duration
	return Timings{
		Deadline:       deadline,
		MinDeadline:    deadline / 10,
		ReturnMargin:   deadline / 20,
		HintMargin:     min(deadline/10, time.Second),
		SlowReview:     deadline / 30,
		WarningReviews: deadline / 5,

		FreeWait:          deadline / 100,
		BlockedQueue:      deadline / 10,
		WaitBudget:        deadline / 2,
		BudgetResetIdle:   2 * deadline,
		BudgetResetAlways: 20 * deadline,
		LateQueue:         deadline / 3,

		WebhookShare:       7.0 / 10,
		WebhookLookupShare: 3.0 / 4,
		RefreshShare:       1.0 / 3,
	}
}
