package pressure

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/cache"
	"github.com/raygate/raygate/provider/internal/facts"
)

const (
	// Gatekeeper usually asks within freshHandoff of the webhook. Older answers may be another
	// admission's, so they are used only while the budget is contended, when a request can queue for seconds.
	freshHandoff = 250 * time.Millisecond
	handoffTTL   = 5 * time.Second
	// maxHandoffKeys bounds the memory that waiting answers take.
	maxHandoffKeys = 20_000
)

// Handoff passes the answers that the webhook got, while it held no slot, to Gatekeeper's call about the same workload.
// The API server gives each webhook a uid of its own, so the two are matched by their whole set of questions.
type Handoff struct {
	cache *cache.Cache[fingerprint, handed]
}

type fingerprint [sha256.Size]byte

type handed struct {
	byQuestion map[string]externaldata.Item
	at         time.Time
}

// NewHandoff returns an empty Handoff.
func NewHandoff() *Handoff {
	return &Handoff{cache.New(cache.Options[fingerprint, handed]{
		Capacity: maxHandoffKeys,
		Weight:   func(h handed) int { return len(h.byQuestion) },
		TTL:      func(fingerprint, handed) time.Duration { return handoffTTL },
	})}
}

// Offer keeps an admission's answers if they led to no error. A denial must rest on facts that are
// surely read after its request began, so otherwise it drops those of an earlier admission.
func (h *Handoff) Offer(items []externaldata.Item, ledToError bool) {
	offered := handed{map[string]externaldata.Item{}, time.Now()}
	var questions []string
	for _, item := range items {
		key, _ := facts.DecodeKey(item.Key)
		question := questionOf(key)
		questions, offered.byQuestion[question] = append(questions, question), item
	}
	if ledToError || slices.ContainsFunc(items, predictsSwap) {
		h.cache.Delete(fingerprintOf(questions))
	} else if len(items) > 0 {
		h.cache.Set(fingerprintOf(questions), offered)
	}
}

// Before returns lookups that first look for the answers in the Handoff.
func (h *Handoff) Before(lookups Lookups, budget *Budget) Lookups {
	return handoffFirst{lookups, h, budget}
}

type handoffFirst struct {
	Lookups
	handoff *Handoff
	budget  *Budget
}

func (h handoffFirst) Answer(ctx context.Context, keys []string) []externaldata.Item {
	if isAdmission(keys) {
		if items, found := h.handoff.take(keys, h.budget.Contended()); found {
			return items
		}
	}
	return h.Lookups.Answer(ctx, keys)
}

// predictsSwap is true of an answer that depends on the key's HeadAccounts.
func predictsSwap(item externaldata.Item) bool {
	pull, _ := item.Value.(facts.Pull)
	return pull.SwappedBy != ""
}

func (h *Handoff) take(texts []string, contended bool) ([]externaldata.Item, bool) {
	named, unnamed := make([]string, len(texts)), make([]string, len(texts))
	for i, text := range texts {
		key, err := facts.DecodeKey(text)
		if err != nil {
			return nil, false
		}
		named[i], unnamed[i] = questionOf(key), questionOf(withoutOwnName(key))
	}
	for _, questions := range [][]string{named, unnamed} {
		if found, ok := h.cache.Get(fingerprintOf(questions)); ok && (contended || time.Since(found.at) < freshHandoff) {
			items := make([]externaldata.Item, len(texts))
			for i, question := range questions {
				items[i] = found.byQuestion[question]
				items[i].Key = texts[i]
			}
			return items, true
		}
	}
	return nil, false
}

// withoutOwnName is the key as the webhook asks it for an object with generateName.
func withoutOwnName(key facts.Key) facts.Key {
	if key.Lookup == facts.LookupFinalizerRBAC || key.Lookup == facts.LookupRehearsal {
		key.Name = ""
	}
	return key
}

// questionOf leaves out what differs between the two calls: the uid, and the accounts that only a webhook yet to run could swap in.
func questionOf(key facts.Key) string {
	key.Request, key.HeadAccounts = "", nil
	text, _ := json.Marshal(key)
	return string(text)
}

func fingerprintOf(questions []string) fingerprint {
	return sha256.Sum256([]byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(questions))), "\n")))
}
