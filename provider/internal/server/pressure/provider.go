package pressure

import (
	"context"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
)

// Lookups answers the provider's calls. When the context ends, it gives what it has found.
type Lookups interface {
	Answer(ctx context.Context, keys []string) []externaldata.Item
	Pin(ctx context.Context, images []string) []externaldata.Item
}

// Provider is Lookups for a caller that holds one of Gatekeeper's slots.
type Provider struct {
	Lookups
	Budget  *Budget
	Handoff *Handoff
	// OnShed is called for each call that was cut short.
	OnShed func()
}

// Answer waits only as far as the budget allows. Audit holds no slot, and waits as long as ever.
func (p Provider) Answer(ctx context.Context, keys []string) []externaldata.Item {
	if !isAdmission(keys) {
		return p.Lookups.Answer(ctx, keys)
	}
	items, handed := p.Handoff.take(keys, p.Budget.Strained())
	if !handed && p.Budget.Spend(ctx, func(ctx context.Context) { items = p.Lookups.Answer(ctx, keys) }) {
		p.OnShed()
	}
	return items
}

func isAdmission(keys []string) bool {
	return len(keys) > 0 && strings.Contains(keys[0], `"request":"`)
}
