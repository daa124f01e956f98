package report

import (
	"encoding/json"
	"io"
)

type jsonReport struct {
	Version  int       `json:"version"`
	Findings []Finding `json:"findings"`
	Notes    []string  `json:"notes"`
	Summary  Summary   `json:"summary"`
}

func (r *Report) writeJSON(w io.Writer) error {
	out := jsonReport{Version: 1, Findings: []Finding{}, Notes: r.allNotes(), Summary: r.Summary()}
	for _, subject := range r.Subjects {
		for _, f := range subject.Findings {
			// JSON's own escapes would not do: `jq -r` undoes them.
			for _, text := range []*string{&f.Code, &f.Kind, &f.Namespace, &f.Name, &f.Field, &f.Message, &f.File} {
				*text = Printable(*text)
			}
			out.Findings = append(out.Findings, f)
		}
	}
	return encode(w, out)
}

// allNotes adds, for the formats with no closing line, that nothing was checked.
func (r *Report) allNotes() []string {
	notes := []string{}
	for _, note := range r.Notes {
		notes = append(notes, Printable(note))
	}
	if sum := r.Summary(); sum.Objects+sum.Unjudged == 0 {
		notes = append(notes, NoObjects)
	}
	return notes
}

func encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
