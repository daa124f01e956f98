package judge

import (
	"cmp"
	"slices"

	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/manifest"
	"github.com/raygate/raygate/provider/internal/redact"
)

// SubjectOf starts an object's part of a report, with what is wrong in its text.
func SubjectOf(object *manifest.Object) report.Subject {
	start := object.Position("")
	subject := report.Subject{
		Kind: redact.Name(object.GetKind()), Namespace: redact.Name(object.GetNamespace()), Name: redact.Name(cmp.Or(object.GetName(), object.GetGenerateName())),
		File: start.File, Line: start.Line,
	}
	return withFaults(subject, object.Faults())
}

// fileSubject has no findings if the whole file could be read. A name that could not be opened may be a URL, as kubectl takes one.
func fileSubject(file *manifest.File) report.Subject {
	faults := file.Faults()
	for i := range faults {
		faults[i].File = redact.URLs(faults[i].File)
	}
	return withFaults(report.Subject{File: redact.URLs(file.Name)}, faults)
}

func withFaults(subject report.Subject, faults []manifest.Fault) report.Subject {
	subject.Unjudged = slices.ContainsFunc(faults, manifest.Fault.IsFatal)
	for _, fault := range faults {
		finding := report.Finding{Severity: report.Warning, Code: fault.Code, Field: fault.Field, Message: fault.Code + ": " + fault.Cause + "."}
		if fault.IsFatal() {
			finding.Severity = report.Error
		}
		if fault.Field != "" {
			finding.Message += " [" + fault.Field + "]"
		}
		subject.Add(placed(finding, fault.Position))
	}
	return subject
}

func placed(finding report.Finding, at manifest.Position) report.Finding {
	finding.File, finding.Line, finding.Column, finding.Excerpt = at.File, at.Line, at.Column, at.Excerpt
	return finding
}
