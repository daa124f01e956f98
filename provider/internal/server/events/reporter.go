// Package events puts what keeps a workload from running on the object that the user created, as Warning Events.
// Every replica does so: an Event's name follows from its cause, so they all write the same one.
package events

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"

	"github.com/raygate/raygate/provider/internal/background"
	"github.com/raygate/raygate/provider/internal/explain"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/lookup/progress"
)

const (
	// A workload that changes is looked at often. Twice that is the patience for a cause.
	shortInterval = explain.Patience / 2
	longInterval  = 45 * time.Second
	// calmAfter is how long a workload must have been quiet to be looked at less often.
	calmAfter = 2 * time.Minute
	// workers leaves most of the process to admissions.
	workers = 2
)

// Options configures a Reporter.
type Options struct {
	Explainer *explain.Explainer
	Client    dynamic.Interface
	Events    corev1client.EventsGetter
	Logger    *slog.Logger
}

// Reporter holds nothing but the names of the workloads that are not ready, and their causes' codes.
type Reporter struct {
	Options
	queue workqueue.TypedDelayingInterface[explain.Ref]

	mu      sync.Mutex
	watched map[explain.Ref]*history
	// complaint is the last failure that was logged.
	complaint string
}

type history struct {
	lasting explain.Lasting
	codes   map[string]bool
}

// NewReporter returns a Reporter that does nothing until Run.
func NewReporter(options Options) *Reporter {
	return &Reporter{Options: options, queue: workqueue.NewTypedDelayingQueue[explain.Ref](), watched: map[explain.Ref]*history{}}
}

// Run reports until ctx ends.
func (r *Reporter) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, kind := range kinds.KubeRays() {
		running.Go(func() { follow(ctx, r.Client.Resource(kind.GroupVersionResource()), r.notice, r.complain) })
	}
	for range workers {
		running.Go(func() { r.work(ctx) })
	}
	<-ctx.Done()
	r.queue.ShutDown()
	running.Wait()
}

// Stuck counts the workloads by the codes of their causes.
func (r *Reporter) Stuck() map[string]int {
	r.mu.Lock()
	defer r.mu.Unlock()
	counts := map[string]int{}
	for _, workload := range r.watched {
		for code := range workload.codes {
			counts[code]++
		}
	}
	return counts
}

// notice waits a moment, so that a burst of changes takes one look.
func (r *Reporter) notice(object *unstructured.Unstructured) {
	if progress.StageOf(object) == facts.StageStarting {
		r.queue.AddAfter(explain.RefOf(object), shortInterval/2)
	}
}

func (r *Reporter) work(ctx context.Context) {
	for {
		ref, closed := r.queue.Get()
		if closed {
			return
		}
		var again time.Duration
		var err error
		if panicked := background.Try(func() { again, err = r.look(ctx, ref) }); panicked != nil {
			err = panicked
		}
		switch {
		case ctx.Err() != nil:
		case err != nil && !apierrors.IsNotFound(err) && !errors.Is(err, explain.ErrGone):
			r.complain(err)
			r.queue.AddAfter(ref, longInterval)
		case again > 0:
			r.queue.AddAfter(ref, again)
		default:
			r.mu.Lock()
			delete(r.watched, ref)
			r.mu.Unlock()
		}
		r.queue.Done(ref)
	}
}

// look reports on one workload, and returns when to look again, or 0 for never.
func (r *Reporter) look(ctx context.Context, ref explain.Ref) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, longInterval)
	defer cancel()
	root, err := ref.Root(ctx, r.Client)
	if err != nil {
		return 0, err
	}
	if explain.RefOf(root) != ref {
		r.queue.Add(explain.RefOf(root))
		return 0, nil
	}
	explanation, err := r.Explainer.Explain(ctx, root, fmt.Sprint("events-", time.Now().Truncate(shortInterval).Unix()))
	// A RayCronJob that misses a run does not change, so only looking again can tell.
	awaitsRun := err == nil && ref.Kind == "RayCronJob" && explanation.Stage() == facts.StageRunning
	if err != nil || explanation.IsSettled() && !awaitsRun {
		return 0, err
	}
	if len(explanation.Unread) > 0 {
		r.complain(errors.New(explanation.Unread[0]))
	}

	r.mu.Lock()
	if r.watched[ref] == nil {
		r.watched[ref] = &history{}
	}
	workload := r.watched[ref]
	lasted := workload.lasting.Of(explanation.Causes)
	workload.codes = map[string]bool{}
	for _, cause := range lasted {
		workload.codes[cause.Code] = true
	}
	r.mu.Unlock()

	for _, cause := range lasted {
		err = errors.Join(err, write(ctx, r.Events.Events(ref.Namespace), root, cause))
	}
	allTold := len(lasted) == len(explanation.Causes)
	if allTold && (len(lasted) > 0 || explanation.IsSettled() || time.Duration(explanation.Quiet)*time.Second > calmAfter && explanation.Stage() == facts.StageRunning) {
		return longInterval, err
	}
	return shortInterval, err
}

// complain logs a failure once, however many workloads meet it in a row.
func (r *Reporter) complain(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err.Error() != r.complaint {
		r.complaint = err.Error()
		r.Logger.Warn("could not report on a workload that is not ready", "error", err)
	}
}
