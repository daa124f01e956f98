package answers

import (
	"context"
	"fmt"

	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// Recording is the answers for some paths. If they were refused Object is nil, and the Remarks say why.
type Recording struct {
	Object  *Object
	Remarks []string
}

// Record judges the files, and keeps what the rules asked on the way.
func Record(ctx context.Context, j *judge.Judge, paths []string, namespace, command string) (Recording, error) {
	refusals := faults(j.Report(j.Files.Files, nil))
	if len(refusals) == 0 {
		refusals = obstacles(paths, j.Files, j.Kinds)
	}
	if len(refusals) > 0 {
		return Recording{Remarks: refusals}, nil
	}
	result, err := j.Check(ctx)
	if err != nil {
		return Recording{}, err
	}
	if refusals := faults(result); len(refusals) > 0 {
		return Recording{Remarks: refusals}, nil
	}
	object, err := newObject(j.Answers(), namespace, command)
	if err != nil {
		return Recording{}, err
	}
	notes := append(strays(j.Files), result.Notes...)
	if count := object.unknownPulls(); count > 0 {
		notes = append(notes, fmt.Sprintf("%s could not be checked. gator warns of those and passes; `raygate check` says why.", report.Count(count, "pull")))
	}
	recording := Recording{Object: object}
	for _, note := range notes {
		recording.Remarks = append(recording.Remarks, "Note: "+note)
	}
	return recording, nil
}

// faults lists what keeps input from being judged, or loses an object.
func faults(result *report.Report) []string {
	var lines []string
	for _, subject := range result.Subjects {
		for _, f := range subject.Findings {
			if subject.Unjudged && f.Severity == report.Error || f.Code == manifest.KeyDuplicate && f.Field == "kind" {
				lines = append(lines, f.Place()+": "+f.Sentence())
			}
		}
	}
	return lines
}
