package webhook

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/raygate/raygate/provider/internal/engine"
)

// The API server admits a request that Gatekeeper does not answer in time, and says nothing. The webhook has
// just run the same rules, so when that threatens it hands the findings over itself. They can only be
// warnings, since a later webhook may yet mend the object.
const handoverNote = "raygate: Gatekeeper is slow and may not judge this object in time, so raygate's findings come as warnings too."

// defaultTimeout is the API server's own for a webhook.
const defaultTimeout = 10 * time.Second

// withTimeToAnswer ends while the API server, which names its time-out in the URL, still waits for the answer.
func withTimeToAnswer(in *http.Request) (context.Context, context.CancelFunc) {
	timeout, err := time.ParseDuration(in.URL.Query().Get("timeout"))
	if err != nil {
		timeout = defaultTimeout
	}
	return context.WithTimeout(in.Context(), timeout*7/10)
}

// gatekeeperMayBeLate weighs the work that is on its way to Gatekeeper, and then the queue that is already there.
// evaluation is the time that the rules took here, which Gatekeeper will need again for each request in flight.
func (w *Webhook) gatekeeperMayBeLate(ctx context.Context, evaluation time.Duration) bool {
	return evaluation*time.Duration(w.inFlight.Load()) >= w.Patience || w.Queue.Exceeds(ctx, w.Patience)
}

// handOver words each finding as Gatekeeper does, so that the API server drops a warning that both send.
func (w *Webhook) handOver(findings []engine.Finding) []string {
	w.OnHandover()
	warnings := []string{handoverNote}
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
