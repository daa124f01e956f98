// Package explain says what keeps a stored Ray object from running. It runs the built-in template, so its findings are audit's.
package explain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/progress"
)

// ErrGone says that the object was deleted.
var ErrGone = errors.New("it no longer exists")

// Explainer is safe for concurrent use.
type Explainer struct {
	lookups engine.Answerer
	engine  *engine.Engine
}

// Explanation is one look at a workload.
type Explanation struct {
	Namespace string
	facts.Progress
	// Causes are the findings that rest on something seen in the cluster.
	Causes []engine.Finding
}

// New compiles the template.
func New(ctx context.Context, lookups engine.Answerer) (*Explainer, error) {
	rules, err := engine.New(ctx, engine.Options{Answerer: lookups})
	return &Explainer{lookups: lookups, engine: rules}, err
}

// Explain looks at a workload. Looks with the same round share their listing of a namespace's events.
func (e *Explainer) Explain(ctx context.Context, object *unstructured.Unstructured, round string) (Explanation, error) {
	key, err := json.Marshal(facts.Key{
		Lookup: facts.LookupProgress, Namespace: object.GetNamespace(), Resource: progress.Resource(object.GetKind()), Name: object.GetName(), Request: round,
	})
	if err != nil {
		return Explanation{}, err
	}
	item := e.lookups.Answer(ctx, []string{string(key)})[0]
	seen, _ := item.Value.(facts.Progress)
	explanation := Explanation{Namespace: object.GetNamespace(), Progress: seen}
	switch {
	case seen.State == facts.Missing:
		return explanation, ErrGone
	case seen.State != facts.Present:
		return explanation, fmt.Errorf("it could not be read: %s%s", strings.Join(seen.Unread, "; "), item.Error)
	case slices.Contains([]facts.Stage{facts.StageFinished, facts.StageSuspended, facts.StageElsewhere}, explanation.Stage()):
		return explanation, nil // No pod is expected here.
	}
	// The rules get this answer rather than asking again, so that the tree and the causes show one moment.
	findings, err := e.engine.Review(ctx, engine.Request{Object: object, Audit: true, Progress: &seen})
	explanation.Causes = slices.DeleteFunc(findings, func(f engine.Finding) bool { return !f.Observed })
	return explanation, err
}

// Stage is that of the object that was asked about.
func (e Explanation) Stage() facts.Stage { return e.Objects[0].Stage }

// IsStuck says that something must change before the workload runs. A wait in a queue is only a warning.
func (e Explanation) IsStuck() bool {
	return slices.ContainsFunc(e.Causes, func(f engine.Finding) bool { return f.Severity == engine.Error })
}

// IsSettled says that nothing is starting, missing or wrong.
func (e Explanation) IsSettled() bool {
	if stage := e.Stage(); stage != facts.StageRunning {
		return stage != facts.StageStarting
	}
	return len(e.Causes) == 0 && !slices.ContainsFunc(e.Objects, func(o facts.Observed) bool { return o.Stage == facts.StageStarting })
}
