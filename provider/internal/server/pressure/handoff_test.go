package pressure

import (
	"testing"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/facts"
)

func TestHandoff(t *testing.T) {
	const (
		webhooksPull    = `{"lookup":"pull","namespace":"ml","image":"a","request":"1","headAccounts":{"codeflare":["x"]}}`
		gatekeepersPull = `{"lookup":"pull","namespace":"ml","image":"a","request":"2"}`
	)
	rights := func(name string) string {
		return `{"lookup":"finalizerRBAC","namespace":"ml","resource":"rayjobs","request":"9","name":"` + name + `"}`
	}
	works := facts.Pull{Outcome: facts.PullWorks, Digest: "d"}
	for name, test := range map[string]struct {
		offeredName, askedName string
		pull                   facts.Pull
		ledToError, want       bool
	}{
		"the same workload":       {"a", "a", works, false, true},
		"a generated name":        {"", "a-x7k2p", works, false, true},
		"another workload":        {"a", "b", works, false, false},
		"an error is read afresh": {"a", "a", works, true, false},
		"a swap that may not be":  {"a", "a", facts.Pull{SwappedBy: facts.SwapperCodeFlare}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			h := NewHandoff()
			items := []externaldata.Item{{Key: webhooksPull, Value: works}, {Key: rights(test.offeredName), Value: "rights"}}
			h.Offer(items, false) // an earlier admission's, which must not outlive this one's
			items[0].Value = test.pull
			h.Offer(items, test.ledToError)
			got, found := h.take([]string{rights(test.askedName), gatekeepersPull}, true)
			if found != test.want || found && (got[0].Value != "rights" || got[1].Key != gatekeepersPull) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestAnOldHandoffServesOnlyWhileContended(t *testing.T) {
	const key = `{"lookup":"cluster","namespace":"ml","request":"1"}`
	h := NewHandoff()
	h.Offer([]externaldata.Item{{Key: key, Value: "old"}}, false)
	time.Sleep(freshHandoff)
	if _, found := h.take([]string{key}, false); found {
		t.Error("an old answer was used in calm times")
	}
}
