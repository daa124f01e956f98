// Package webhook is the repair webhook. It runs the embedded templates under the
// cluster's own raygate constraints, and returns the patches that their violations carry.
// It runs before Gatekeeper and holds none of its slots, so it also does the waiting for it.
package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/utils/ptr"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/server/pressure"
)

// Lookups answers keys, and gives unknown for what it has not found by the deadline.
type Lookups interface {
	AnswerWithin(ctx context.Context, keys []string, deadline time.Duration) []externaldata.Item
}

// Options configures a Webhook.
type Options struct {
	Lookups             Lookups
	Client              dynamic.Interface
	GatekeeperNamespace string
	Logger              *slog.Logger

	// Handoff gets each admission's answers, for Gatekeeper's call.
	Handoff *pressure.Handoff
	// The findings are handed over as warnings when Gatekeeper's Queue is longer than Patience. OnHandover counts that.
	Queue      *pressure.Queue
	Patience   time.Duration
	OnHandover func()
}

// Webhook answers AdmissionReviews. It never denies: Gatekeeper judges what it returns.
type Webhook struct {
	Options
	engine   *engine.Engine
	policy   *policy
	inFlight atomic.Int64
	// processors holds a token for each request that is running the rules.
	processors chan struct{}
}

// New follows the cluster's constraints until ctx ends. It repairs nothing before it has read them.
func New(ctx context.Context, options Options) (*Webhook, error) {
	e, err := engine.New(ctx, engine.Options{Answerer: patientAnswerer{options.Lookups}, Constraints: []*unstructured.Unstructured{}})
	if err != nil {
		return nil, err
	}
	p := followPolicy(ctx, e, options)
	return &Webhook{Options: options, engine: e, policy: p, processors: make(chan struct{}, runtime.GOMAXPROCS(0))}, nil
}

func (w *Webhook) ServeHTTP(out http.ResponseWriter, in *http.Request) {
	ctx, cancel := withTimeToAnswer(in)
	defer cancel()
	w.inFlight.Add(1)
	defer w.inFlight.Add(-1)
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(in.Body).Decode(&review); err != nil {
		http.Error(out, "the body is not an AdmissionReview: "+err.Error(), http.StatusBadRequest)
		return
	}
	request := review.Request
	if request == nil {
		http.Error(out, "the AdmissionReview has no request", http.StatusBadRequest)
		return
	}
	response, err := w.respond(ctx, request)
	if err != nil && ctx.Err() != nil {
		response.Warnings = w.handOver([]engine.Finding{outOfTime(request.Kind.Kind)})
	}
	if err != nil {
		w.Logger.Warn("could not repair", "kind", request.Kind.Kind, "namespace", request.Namespace, "name", request.Name, "error", err)
	}
	response.UID, response.Allowed = request.UID, true
	out.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(out).Encode(admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: &response}); err != nil {
		w.Logger.Warn("could not answer the API server", "error", err)
	}
}

func (w *Webhook) respond(ctx context.Context, admission *admissionv1.AdmissionRequest) (admissionv1.AdmissionResponse, error) {
	var unchanged admissionv1.AdmissionResponse
	writes := admission.Operation == admissionv1.Create || admission.Operation == admissionv1.Update
	if !writes || admission.SubResource != "" || !w.policy.covers(admission.Namespace) {
		return unchanged, nil
	}
	request, err := decode(admission)
	if err != nil || !kinds.All().Has(request.Object.GroupVersionKind()) {
		return unchanged, err
	}
	// Most requests need no repair, and so no read of their namespace unless a constraint selects by it.
	if w.policy.selectsNamespaces() {
		if request.Namespace, err = w.policy.namespace(ctx, admission.Namespace); err != nil {
			return unchanged, err
		}
	}
	repaired, evaluation, err := w.repair(ctx, request)
	if err != nil {
		return unchanged, err
	}
	response, err := w.patchFor(ctx, admission, repaired)
	if err == nil && len(repaired.Findings) > 0 && w.gatekeeperMayBeLate(ctx, evaluation) {
		response.Warnings = append(response.Warnings, w.handOver(repaired.Findings)...)
	}
	w.Handoff.Offer(repaired.Answers, slices.ContainsFunc(repaired.Findings, func(f engine.Finding) bool { return f.Severity == engine.Error }))
	return response, err
}

func (w *Webhook) patchFor(ctx context.Context, admission *admissionv1.AdmissionRequest, repaired engine.Repaired) (admissionv1.AdmissionResponse, error) {
	var unchanged admissionv1.AdmissionResponse
	if len(repaired.Patch) == 0 {
		return unchanged, nil
	}
	if ignored, err := w.policy.ignored(ctx, admission.Namespace); ignored || err != nil {
		return unchanged, err
	}
	patch, err := json.Marshal(repaired.Patch)
	if err != nil {
		return unchanged, err
	}
	response := admissionv1.AdmissionResponse{Patch: patch, PatchType: ptr.To(admissionv1.PatchTypeJSONPatch)}
	for _, note := range repaired.Notes {
		response.Warnings = append(response.Warnings, "raygate repair: "+strings.Map(printable, note))
	}
	w.Logger.Info("repaired", "kind", admission.Kind.Kind, "namespace", admission.Namespace, "name", admission.Name,
		"dryRun", ptr.Deref(admission.DryRun, false), "repairs", repaired.Notes)
	return response, nil
}

// printable drops control characters, for which the API server would drop the whole warning.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return -1
	}
	return r
}

func decode(admission *admissionv1.AdmissionRequest) (engine.Request, error) {
	request := engine.Request{Object: &unstructured.Unstructured{}, UID: admission.UID, DryRun: ptr.Deref(admission.DryRun, false)}
	if err := request.Object.UnmarshalJSON(admission.Object.Raw); err != nil {
		return request, fmt.Errorf("object: %w", err)
	}
	request.Object.SetNamespace(admission.Namespace)
	if admission.Operation == admissionv1.Update {
		request.OldObject = &unstructured.Unstructured{}
		if err := request.OldObject.UnmarshalJSON(admission.OldObject.Raw); err != nil {
			return request, fmt.Errorf("oldObject: %w", err)
		}
	}
	if admission.Options.Raw != nil {
		// CreateOptions and UpdateOptions spell the field alike.
		var options metav1.CreateOptions
		if err := json.Unmarshal(admission.Options.Raw, &options); err != nil {
			return request, fmt.Errorf("options: %w", err)
		}
		request.FieldManager = options.FieldManager
	}
	return request, nil
}
