package snapshot

import (
	"context"
	"errors"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

const (
	// allowedTTL is how long AllowsCached reuses a yes. It reuses a no for failureTTL.
	allowedTTL = 30 * time.Second
	// burstTTL is how long AllowsWithoutStalling reuses a yes without asking, so that a burst of workloads shares one review.
	burstTTL   = 250 * time.Millisecond
	maxReviews = 8192
)

func newReviewCache() *otter.Cache[rbac.Right, bool] {
	return otter.Must(&otter.Options[rbac.Right, bool]{
		MaximumSize: maxReviews,
		ExpiryCalculator: otter.ExpiryWritingFunc(func(entry otter.Entry[rbac.Right, bool]) time.Duration {
			if entry.Value {
				return allowedTTL
			}
			return failureTTL
		}),
	})
}

// Allows makes an access review, once for each request. Audit first asks about all
// names at once, so that it usually needs one review a namespace and not one an object.
func (s *Snapshot) Allows(ctx context.Context, right rbac.Right) (bool, error) {
	if s.scope.isAudit() && right.Name != "" {
		allNames := right
		allNames.Name = ""
		if allowed, err := s.Allows(ctx, allNames); allowed || err != nil && !errors.Is(err, cluster.ErrPartial) {
			return allowed, err
		}
	}
	return readOnce(ctx, s, right, func(ctx context.Context) (bool, error) { return s.store.state.Allows(ctx, right) })
}

// AllowsWithoutStalling is Allows for a right that every admission asks about. A review passes through Gatekeeper's
// webhook, whose slots may all be waiting for raygate. So if one is slow, a yes of the last allowedTTL stands in for it.
func (s *Snapshot) AllowsWithoutStalling(ctx context.Context, right rbac.Right) (bool, error) {
	if s.scope.request == "" || s.store.files != nil {
		return s.Allows(ctx, right)
	}
	allNames := right
	allNames.Name = ""
	confirmed, held := s.store.granted.GetIfPresent(allNames)
	if held && time.Since(confirmed) < burstTTL {
		return true, nil
	}
	if held {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.Config().Deadline.Duration/30)
		defer cancel()
	}
	type grant rbac.Right // keeps this read apart from a plain review of the same right
	allowed, err := readOnce(ctx, s, grant(allNames), func(ctx context.Context) (bool, error) {
		began := time.Now()
		allowed, err := s.store.state.Allows(ctx, allNames)
		if allowed {
			s.store.granted.Set(allNames, began)
		} else if err == nil {
			s.store.granted.Invalidate(allNames)
		}
		return allowed, err
	})
	if allowed || held && errors.Is(err, cluster.ErrLate) {
		return true, nil
	}
	return s.Allows(ctx, right)
}

// AllowsCached is Allows for a right that seldom changes: it accepts an earlier request's review.
func (s *Snapshot) AllowsCached(ctx context.Context, right rbac.Right) (bool, error) {
	if allowed, ok := s.store.reviews.GetIfPresent(right); ok {
		return allowed, nil
	}
	return s.AllowsAndCache(ctx, right)
}

// AllowsAndCache is Allows, and keeps the result for AllowsCached.
func (s *Snapshot) AllowsAndCache(ctx context.Context, right rbac.Right) (bool, error) {
	cached, isCached := s.store.reviews.GetIfPresent(right)
	allowed, err := s.Allows(ctx, right)
	// An unchanged result does not renew the entry, since in audit the review itself may be old.
	if err == nil && (!isCached || allowed != cached) {
		s.store.reviews.Set(right, allowed)
	}
	return allowed, err
}
