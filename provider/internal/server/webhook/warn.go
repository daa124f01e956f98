package webhook

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/server/pressure"
)

// The API server admits a request that Gatekeeper does not answer in time, and says nothing. The webhook has
// just run the same rules, so when that threatens it gives the findings itself. They can only be
// warnings, since a later webhook may yet mend the object.
const lateNote = "raygate: Gatekeeper is slow and may not judge this object in time, so raygate's findings come as warnings too."

// warnUnlessGatekeeperWill weighs the work that is on its way to Gatekeeper, and then the queue that is already there.
// evaluation is the time that the rules took here, which Gatekeeper will need again for each request in flight.
func (w *Webhook) warnUnlessGatekeeperWill(ctx context.Context, findings []engine.Finding, evaluation time.Duration) []string {
	queue := pressure.Long
	if evaluation*time.Duration(w.inFlight.Load()) < w.Timings.LateQueue {
		queue = w.Queue.Measure(ctx, w.Timings.LateQueue)
	}
	switch queue {
	case pressure.Short:
		return nil
	case pressure.Long:
		return w.warnInsteadOfGatekeeper(findings)
	default:
		// All may be calm, so there is no note and no alert.
		return asWarnings(findings)
	}
}

func (w *Webhook) warnInsteadOfGatekeeper(findings []engine.Finding) []string {
	w.OnWarnInstead()
	return append([]string{lateNote}, asWarnings(findings)...)
}

// asWarnings words each finding as Gatekeeper does, so that the API server drops a warning that both send.
func asWarnings(findings []engine.Finding) (warnings []string) {
	for _, found := range findings {
		warnings = append(warnings, strings.Map(printable, fmt.Sprintf("[%s] %s", found.Constraint, found.Message)))
	}
	return warnings
}

// outOfTime stands in for the findings when the rules did not finish.
func outOfTime(kind string) engine.Finding {
	return engine.Finding{Constraint: "raygate", Message: fmt.Sprintf(
		"provider-unavailable: raygate could not check this %s in time. Run `raygate audit` to check it now. [metadata]", kind)}
}
