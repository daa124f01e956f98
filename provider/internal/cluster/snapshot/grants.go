package snapshot

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/raygate/raygate/provider/internal/cache"
	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

// An access review passes through Gatekeeper's webhook, whose slots may all be waiting for that review.
// So the Store remembers the rights that it has seen granted, until it sees one refused, and such a yes stands in for a slow review.
func newGrantCache() *cache.Cache[rbac.Right, bool] {
	return cache.New(cache.Options[rbac.Right, bool]{Capacity: maxReviews})
}

// wider returns the rights that include this one: for all names, and in all namespaces too.
func wider(right rbac.Right) []rbac.Right {
	right.Name = ""
	everywhere := right
	everywhere.Namespace = ""
	return []rbac.Right{right, everywhere}
}

func (s *Store) wasGranted(right rbac.Right) bool {
	return slices.ContainsFunc(wider(right), func(wide rbac.Right) bool {
		granted, _ := s.grants.Get(wide)
		return granted
	})
}

func (s *Snapshot) allowsWithoutStalling(ctx context.Context, right rbac.Right) (bool, error) {
	granted, patience := s.store.wasGranted(right), s.Config().Deadline.Duration/30
	// This review would queue behind the slow one, and so would that of each request in a burst.
	if granted && s.store.slowReviews.Load() > 0 {
		return true, nil
	}
	if granted {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	allowed, err := Once(ctx, s, right, func(ctx context.Context) (bool, error) {
		slow := time.AfterFunc(patience, func() { s.store.slowReviews.Add(1) })
		defer func() {
			if !slow.Stop() {
				s.store.slowReviews.Add(-1)
			}
		}()
		allowed, err := s.store.state.Allows(ctx, right)
		if err == nil {
			s.store.remember(right, allowed)
		}
		return allowed, err
	})
	if granted && errors.Is(err, cluster.ErrLate) {
		return true, nil
	}
	return allowed, err
}

// remember drops the wider rights after a no. After a yes it asks about them in the background,
// once, so that the next workload is covered whatever its name and namespace.
func (s *Store) remember(right rbac.Right, allowed bool) {
	if !allowed {
		for _, wide := range wider(right) {
			s.grants.Delete(wide)
		}
	} else if !s.wasGranted(right) {
		s.InBackground(func(ctx context.Context) {
			for _, wide := range wider(right) {
				if _, known := s.grants.Get(wide); known {
					continue
				}
				if granted, err := s.state.Allows(ctx, wide); err == nil {
					s.grants.Set(wide, granted)
				}
			}
		})
	}
}
