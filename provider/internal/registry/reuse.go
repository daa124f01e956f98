package registry

import "time"

// How long answers are reused.
const (
	FailingTTL = 2 * time.Second
	WorkingTTL = 30 * time.Second

	// tokenTTL is short because a token goes on working after its credential is revoked.
	tokenTTL = WorkingTTL / 2
	// contentTTL is long since what a digest names never changes, though a part of it may be deleted.
	contentTTL = time.Hour
)

// Reuse says how old an answer may be. The zero value suits the command line: any
// answer is reused for WorkingTTL, so that a run does not ask again for each manifest.
type Reuse struct {
	// Admission reuses a failing answer for FailingTTL only.
	Admission bool
	// Period is audit's time bucket. Audit reuses only what was asked within it.
	Period int64
}

// answer is what one lookup came to.
type answer[V any] struct {
	value V
	err   *Error
	// failing marks a refusal or a missing image, which someone may be fixing right now. Errors count as failing too.
	failing bool
	// immutable marks an answer that cannot change, which is reused for as long as the cache holds it.
	immutable bool
	at        time.Time
	period    int64
}

func (a answer[V]) freshFor(reuse Reuse, now time.Time) bool {
	switch age := now.Sub(a.at); {
	case a.immutable:
		return true
	case reuse.Admission && (a.failing || a.err != nil):
		return age < FailingTTL
	default:
		return age < WorkingTTL && (reuse.Admission || a.period >= reuse.Period)
	}
}
