package report

import (
	"encoding/json"
	"io"
)

type jsonReport struct {
	Version  int       `json:"version"`
	Findings []Finding `json:"findings"`
	Repairs  []Repair  `json:"repairs,omitempty"`
	Notes    []string  `json:"notes"`
	Summary  Summary   `json:"summary"`
}

func (r *Report) writeJSON(w io.Writer) error {
	out := jsonReport{Version: 1, Findings: []Finding{}, Notes: r.allNotes(), Summary: r.Summary()}
	for _, subject := range r.Subjects {
		for _, f := range subject.Findings {
			spellOut(&f.Code, &f.Kind, &f.Namespace, &f.Name, &f.Field, &f.Message, &f.File)
			out.Findings = append(out.Findings, f)
		}
	}
	for _, repair := range r.Repairs {
		spellOut(&repair.Kind, &repair.Namespace, &repair.Name, &repair.Message, &repair.File)
		out.Repairs = append(out.Repairs, repair)
	}
	return encode(w, out)
}

// spellOut is needed because `jq -r` undoes JSON's own escapes.
func spellOut(texts ...*string) {
	for _, text := range texts {
		*text = Printable(*text)
	}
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
