package snapshot

import (
	"time"

	"github.com/raygate/raygate/provider/internal/cache"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

const maxReviews = 8192

// review is the result of an access review.
type review struct {
	right   rbac.Right
	allowed bool
	began   time.Time
}

// reviewCache holds the last review of each right. It leaves out the rights
// to one name, which no other workload would ask about.
type reviewCache struct {
	byRight *cache.Cache[rbac.Right, review]
}

func newReviewCache() reviewCache {
	return reviewCache{cache.New(cache.Options[rbac.Right, review]{Capacity: maxReviews})}
}

// find returns a review that is young enough, and is a yes to a right that covers this one or a no to this very one.
func (c reviewCache) find(right rbac.Right, maxAge MaxAge) (review, bool) {
	for _, wide := range covering(right) {
		if last, ok := c.byRight.Get(wide); ok && last.allowed && time.Since(last.began) < maxAge.Yes {
			return last, true
		}
	}
	last, ok := c.byRight.Get(right)
	return last, ok && !last.allowed && time.Since(last.began) < maxAge.No
}

// record keeps a review. A no disproves each earlier yes that covers its right.
func (c reviewCache) record(latest review) {
	if !latest.allowed {
		for _, wide := range covering(latest.right) {
			if last, _ := c.byRight.Get(wide); last.allowed {
				c.byRight.Delete(wide)
			}
		}
	}
	if latest.right.Name == "" {
		c.byRight.Set(latest.right, latest)
	}
}

// covering returns the rights that include this one: for all names in all namespaces, and for all names in its own.
func covering(right rbac.Right) []rbac.Right {
	everywhere := forAllNames(right)
	everywhere.Namespace = ""
	return []rbac.Right{everywhere, forAllNames(right)}
}

func forAllNames(right rbac.Right) rbac.Right {
	right.Name = ""
	return right
}
