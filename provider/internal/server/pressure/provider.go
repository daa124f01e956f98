package pressure

import (
	"context"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/facts"
)

// Lookups answers the provider's calls. When the context ends, it gives what it has found.
type Lookups interface {
	Answer(ctx context.Context, keys []string) []externaldata.Item
	Pin(ctx context.Context, images []string) []externaldata.Item
}

// Provider is Lookups for a caller that holds one of Gatekeeper's slots.
type Provider struct {
	Lookups
	Budget *Budget
	// OnShed is called for each call that was cut short.
	OnShed func()
}

// Answer waits only as far as the budget allows. Audit holds no slot, and waits as long as ever.
func (p Provider) Answer(ctx context.Context, keys []string) []externaldata.Item {
	if !isAdmission(keys) {
		return p.Lookups.Answer(ctx, keys)
	}
	var items []externaldata.Item
	shed := p.Budget.Spend(ctx, func(ctx context.Context) { items = p.Lookups.Answer(ctx, keys) })
	if shed {
		p.OnShed()
	}
	return items
}

// isAdmission goes by the first key that can be read, since all keys of a call are from one review.
func isAdmission(keys []string) bool {
	for _, text := range keys {
		if key, err := facts.DecodeKey(text); err == nil {
			return key.Request != ""
		}
	}
	return false
}
