package pressure

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"golang.org/x/time/rate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/server/installation"
)

// patchTimeout is the longest that the API server waits for a webhook.
const patchTimeout = 30 * time.Second

// Registration is raygate's Provider object, which it may patch and whose patches Gatekeeper's chart judges like any other.
type Registration struct {
	name      string
	providers dynamic.ResourceInterface
	logger    *slog.Logger
	marks     rate.Sometimes
}

// NewRegistration sends nothing yet.
func NewRegistration(client dynamic.Interface, name string, logger *slog.Logger) *Registration {
	return &Registration{name: name, providers: client.Resource(installation.Providers), logger: logger, marks: rate.Sometimes{Interval: time.Minute}}
}

// Probe sends a request through Gatekeeper's queue, and reports whether it went there. It changes nothing.
func (r *Registration) Probe() bool {
	// An admitted request does not show who saw it. Gatekeeper alone refuses a Provider with no CA, but before its queue.
	if !deniedByGatekeeper(r.patch(`{"spec":{"caBundle":null}}`, metav1.DryRunAll)) {
		return false
	}
	err := r.patch("{}", metav1.DryRunAll)
	return err == nil || deniedByGatekeeper(err)
}

func deniedByGatekeeper(err error) bool {
	return err != nil && strings.Contains(err.Error(), `admission webhook "validation.gatekeeper.sh" denied`)
}

// MarkShed records that raygate is shedding, at most once a minute, and does not wait.
func (r *Registration) MarkShed() {
	r.marks.Do(func() {
		r.logger.Warn("shedding: lookups held up Gatekeeper, so what is not known at once is answered unknown")
		mark := fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, installation.ShedAnnotation, time.Now().UTC().Format(time.RFC3339))
		go func() {
			if err := r.patch(mark); err != nil {
				r.logger.Debug("could not patch the Provider", "name", r.name, "error", err)
			}
		}()
	})
}

func (r *Registration) patch(patch string, dryRun ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patchTimeout)
	defer cancel()
	ctx = cluster.WithWarnings(ctx, func(string) {}) // Another policy's warning would be logged for every probe.
	options := metav1.PatchOptions{DryRun: dryRun, FieldManager: "raygate-pressure"}
	_, err := r.providers.Patch(ctx, r.name, types.MergePatchType, []byte(patch), options)
	return err
}
