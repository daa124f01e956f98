// Package fix applies the templates' repairs to the text of files.
package fix

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/judge"
	"github.com/raygate/raygate/provider/internal/manifest"
	"github.com/raygate/raygate/provider/internal/report"
	"github.com/raygate/raygate/provider/internal/yamledit"
)

// Change is a file before and after its repairs. With none, the two are the same.
type Change struct {
	Before, After *manifest.File
}

// Plan is the repairs to all files, none of them written yet.
type Plan struct {
	Changes  []Change
	judge    *judge.Judge
	outcomes judge.Outcomes
}

// New works out the repairs.
func New(ctx context.Context, j *judge.Judge) (*Plan, error) {
	outcomes, err := j.Each(ctx, j.Repair)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Changes: make([]Change, len(j.Files.Files)), judge: j, outcomes: outcomes}
	workers := judge.NewWorkers()
	for i, file := range j.Files.Files {
		workers.Go(func() error {
			plan.Changes[i] = plan.edit(ctx, file)
			return context.Cause(ctx)
		})
	}
	return plan, workers.Wait()
}

func (p *Plan) edit(ctx context.Context, file *manifest.File) Change {
	var text strings.Builder
	at := 0
	for _, document := range file.Documents {
		patch := p.patchOf(document)
		if len(patch) == 0 {
			continue
		}
		edited, err := apply(document.Text, patch)
		if err != nil {
			p.refuse(ctx, document, err)
			continue
		}
		text.WriteString(file.Text[at:document.Offset] + edited)
		at = document.Offset + len(document.Text)
	}
	if at == 0 {
		return Change{file, file}
	}
	return Change{file, file.With(text.String() + file.Text[at:])}
}

// patchOf joins the patches of a List's items, since they may share anchors.
func (p *Plan) patchOf(document *manifest.Document) []engine.Operation {
	var patch []engine.Operation
	for _, object := range document.Objects {
		outcome := p.outcomes[object]
		if outcome == nil {
			continue
		}
		prefix := ""
		for _, i := range object.Items {
			prefix += fmt.Sprintf("/items/%d", i)
		}
		for _, operation := range outcome.Patch {
			operation.Path = prefix + operation.Path
			patch = append(patch, operation)
		}
	}
	return patch
}

func apply(text string, patch []engine.Operation) (string, error) {
	encoded, err := json.Marshal(patch)
	if err != nil {
		return "", err
	}
	return yamledit.Apply(text, encoded)
}

// refuse goes back to what is true of the document's objects unrepaired, and says why.
func (p *Plan) refuse(ctx context.Context, document *manifest.Document, why error) {
	for _, object := range document.Objects {
		outcome := p.outcomes[object]
		if outcome == nil || len(outcome.Patch) == 0 {
			continue
		}
		refusal := engine.Finding{
			Severity: engine.Warning, Code: report.RepairRefused,
			Message: fmt.Sprintf("%s: %v. The repair was: %s.", report.RepairRefused, why, strings.Join(outcome.Notes, "; ")),
		}
		findings, err := p.judge.Review(ctx, object.Unstructured)
		for i := range findings {
			findings[i].Repair = nil
		}
		*outcome = judge.Outcome{Repaired: engine.Repaired{Findings: append(findings, refusal)}, Err: err}
	}
}

// Report lists the repairs and what they leave. Its lines are those of the repaired
// files if they were written, and else of the files as they are.
func (p *Plan) Report(written bool) *report.Report {
	var files []*manifest.File
	var repairs []report.Repair
	outcomes := judge.Outcomes{}
	for _, change := range p.Changes {
		file := change.Before
		if written {
			file = change.After
		}
		files = append(files, file)
		objects := file.Objects()
		for i, object := range change.Before.Objects() {
			outcome := p.outcomes[object]
			if outcome == nil {
				continue
			}
			outcomes[objects[i]] = outcome
			for _, note := range outcome.Notes {
				s := objects[i].Subject()
				repairs = append(repairs, report.Repair{Kind: s.Kind, Namespace: s.Namespace, Name: s.Name, File: s.File, Line: s.Line, Message: note, Written: written})
			}
		}
	}
	result := p.judge.Report(files, outcomes)
	result.Repairs = repairs
	return result
}
