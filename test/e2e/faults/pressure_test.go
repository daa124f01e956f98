package faults

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// Gatekeeper is stopped, so it never answers however fast the machine is, and the API server gives up on it.
func TestTheWebhookGivesTheFindingsWhenGatekeeperDoesNot(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	for _, mode := range []stack.Mode{stack.Enforce, stack.Warn} {
		t.Run(string(mode), func(t *testing.T) {
			e2e.WithValues(t, s, mode.Values())
			e2e.Eventually(t, "one message in calm times", func() error {
				severity := map[stack.Mode]stack.Severity{stack.Enforce: stack.Error, stack.Warn: stack.Warning}[mode]
				return e2e.Is(ns.Judge(workload.With(workload.Missing)), stack.Finding{Severity: severity, Code: "image-not-found", Field: e2e.HeadImage})
			})
			resume, err := s.Gatekeeper.Freeze(t.Context())
			e2e.Must(t, err)
			defer func() { e2e.Must(t, resume()) }()

			verdict := ns.Judge(workload.With(workload.Missing))
			e2e.Expect(t, verdict, e2e.Warning("image-not-found", e2e.HeadImage))
			if !slices.ContainsFunc(verdict.Notes, func(note string) bool { return strings.Contains(note, "Gatekeeper is slow") }) {
				t.Errorf("nothing says why it is only a warning: %s", verdict)
			}
		})
	}
	if e2e.Metric(t, s, "raygate_webhook_handovers_total") < 2 {
		t.Error("the metric missed them")
	}
}

// The probe of the queue then comes back at once, however long Gatekeeper keeps a workload waiting.
func TestTheWebhookGivesTheFindingsWhenItsProbeGoesPastGatekeeper(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	e2e.Must(t, s.Gatekeeper.Narrow(t.Context(), true))
	defer func() { e2e.Must(t, s.Gatekeeper.Narrow(t.Context(), false)) }()
	handovers := e2e.Metric(t, s, "raygate_webhook_handovers_total")

	e2e.Expect(t, ns.Judge(workload.With(workload.Public)))
	calm := ns.Judge(workload.With(workload.Missing))
	e2e.Expect(t, calm, e2e.Denial("image-not-found", e2e.HeadImage), e2e.Warning("image-not-found", e2e.HeadImage))
	if len(calm.Notes) > 0 || e2e.Metric(t, s, "raygate_webhook_handovers_total") > handovers {
		t.Errorf("a calm Gatekeeper was taken for a slow one: %s", calm)
	}

	resume, err := s.Gatekeeper.Freeze(t.Context())
	e2e.Must(t, err)
	defer func() { e2e.Must(t, resume()) }()
	e2e.Expect(t, ns.Judge(workload.With(workload.Missing)), e2e.Warning("image-not-found", e2e.HeadImage))
}

// Gatekeeper waits 2 s for a provider that drops packets, and has 3 s in all. So RayGate's two constraints must share one call.
func TestAProviderThatNeverAnswersIsCalledOnce(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	var calls atomic.Int64
	e2e.WithValues(t, s, fmt.Sprintf("provider: {timeoutSeconds: %d}", stack.Shipped().Provider))
	e2e.Impersonate(t, s, func(_ http.ResponseWriter, request *http.Request) {
		calls.Add(1)
		_, _ = io.Copy(io.Discard, request.Body)
		<-request.Context().Done()
	})

	e2e.Expect(t, ns.Judge(workload.With(workload.Public)), e2e.Warning("provider-unavailable", "metadata"))
	if got := calls.Load(); got != 1 {
		t.Errorf("the provider was called %d times", got)
	}
}
