package snapshot

import (
	"context"
	"errors"
	"time"

	"github.com/raygate/raygate/provider/internal/cache"
	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

const (
	// allowedTTL is how long AllowsCached reuses a yes. It reuses a no for failureTTL.
	allowedTTL = 30 * time.Second
	maxReviews = 8192
)

func newReviewCache() *cache.Cache[rbac.Right, bool] {
	return cache.New(cache.Options[rbac.Right, bool]{Capacity: maxReviews, TTL: func(_ rbac.Right, allowed bool) time.Duration {
		if allowed {
			return allowedTTL
		}
		return failureTTL
	}})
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
	if s.scope.request != "" && s.store.files == nil {
		return s.allowsWithoutStalling(ctx, right)
	}
	return Once(ctx, s, right, func(ctx context.Context) (bool, error) { return s.store.state.Allows(ctx, right) })
}

// AllowsCached is Allows for a right that seldom changes: it accepts an earlier request's review.
func (s *Snapshot) AllowsCached(ctx context.Context, right rbac.Right) (bool, error) {
	if allowed, ok := s.store.reviews.Get(right); ok {
		return allowed, nil
	}
	return s.AllowsAndCache(ctx, right)
}

// WasAllowed says whether an admission can go by an earlier yes, for a right that decides no denial. It then
// reviews the right again in the background, since a review queues in Gatekeeper behind the request that waits for it.
func (s *Snapshot) WasAllowed(right rbac.Right) bool {
	if s.scope.request == "" || !s.store.wasGranted(right) {
		return false
	}
	if _, recent := s.store.reviews.Get(right); !recent {
		s.store.reviews.Set(right, true)
		s.store.InBackground(func(ctx context.Context) {
			if allowed, err := s.store.state.Allows(ctx, right); err == nil && !allowed {
				s.store.remember(right, false)
				s.store.reviews.Set(right, false)
			}
		})
	}
	return true
}

// AllowsAndCache is Allows, and keeps the result for AllowsCached.
func (s *Snapshot) AllowsAndCache(ctx context.Context, right rbac.Right) (bool, error) {
	cached, isCached := s.store.reviews.Get(right)
	allowed, err := s.Allows(ctx, right)
	// An unchanged result does not renew the entry, since in audit the review itself may be old.
	if err == nil && (!isCached || allowed != cached) {
		s.store.reviews.Set(right, allowed)
	}
	return allowed, err
}
