package registry

import "time"

// How long answers are reused.
const (
	FailingLife = 2 * time.Second
	WorkingLife = 30 * time.Second

	// tokenLife is short since a token hides that its credential was revoked.
	tokenLife = WorkingLife / 2
	// platformsLife is long since what a digest names never changes.
	platformsLife = 24 * time.Hour
)

// Reuse says how old an answer may be. The zero value suits the command line: any
// answer is reused for WorkingLife, so that a run does not ask again for each manifest.
type Reuse struct {
	// Admission reuses a failing answer for FailingLife only.
	Admission bool
	// Period is audit's time bucket. Audit reuses only what was asked within it.
	Period int64
}

// answer is what one lookup came to.
type answer[V any] struct {
	value V
	err   *Error
	// failing marks what someone may be mending right now. An error is failing too.
	failing bool
	// settled marks what cannot change, and so is good for as long as the cache holds it.
	settled bool
	at      time.Time
	period  int64
}

func (a answer[V]) serves(reuse Reuse, now time.Time) bool {
	switch age := now.Sub(a.at); {
	case a.settled:
		return true
	case reuse.Admission && (a.failing || a.err != nil):
		return age < FailingLife
	default:
		return age < WorkingLife && (reuse.Admission || a.period >= reuse.Period)
	}
}
