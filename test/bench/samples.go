package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// The sides of a ratio take turns, so that drift in the machine's speed reaches each. A shared
// machine's speed can halve within seconds, so long work takes more turns, of about turnLength runs.
const (
	rounds     = 3
	turnLength = 80
)

type samples []time.Duration

// percentile is by nearest rank.
func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)*p+99)/100-1]
}

func (s samples) median() time.Duration { return s.percentile(50) }

// side is one side of a ratio.
type side struct {
	// prepare, if set, runs before each of its turns.
	prepare func() error
	work    func() error
}

// alternate times each side's work about n times. Each turn starts with some work that is not timed.
func alternate(n int, sides ...side) ([]samples, error) {
	turns := max(rounds, n/turnLength)
	each := max(1, n/turns)
	all := make([]samples, len(sides))
	for range turns {
		for i, side := range sides {
			if side.prepare != nil {
				if err := side.prepare(); err != nil {
					return nil, err
				}
			}
			for run := -1 - each/4; run < each; run++ {
				start := time.Now()
				if err := side.work(); err != nil {
					return nil, err
				}
				if run >= 0 {
					all[i] = append(all[i], time.Since(start))
				}
			}
		}
	}
	return all, nil
}

// inParallel calls work with 0 to n-1, at most width at a time.
func inParallel(ctx context.Context, n, width int, work func(ctx context.Context, i int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(width)
	for i := 0; i < n && groupCtx.Err() == nil; i++ {
		group.Go(func() error { return work(groupCtx, i) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
