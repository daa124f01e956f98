package cases

import (
	"errors"
	"fmt"
	"slices"

	"github.com/raygate/raygate/test/stack"
)

// Admission is what a verdict must be.
type Admission string

// Clean has no finding. Allow may carry warnings. Warn must carry one, and no error.
const (
	Clean Admission = "clean"
	Allow Admission = "allow"
	Warn  Admission = "warn"
	Deny  Admission = "deny"
)

// Want is a verdict as a table gives it.
type Want struct {
	Admission Admission
	// Code names a finding that must be there: an error if Admission is Deny, else a warning. With no Field, any field will do.
	Code, Field string
}

func (w Want) validate() error {
	switch {
	case !slices.Contains([]Admission{Clean, Allow, Warn, Deny}, w.Admission):
		return fmt.Errorf("unknown admission %q", w.Admission)
	case w.Code == "" && w.Field != "":
		return errors.New("a field needs a code")
	case w.Code != "" && w.Admission == Clean:
		return errors.New("a clean verdict has no code")
	}
	return nil
}

// Check returns an error unless the verdict is the wanted one. A verdict that raygate had no part in never is.
func (w Want) Check(got stack.Verdict) error {
	switch {
	case got.Denied != (w.Admission == Deny),
		w.Admission == Clean && len(got.Findings) > 0,
		w.Admission == Warn && len(got.Findings) == 0,
		w.Code != "" && !slices.ContainsFunc(got.Findings, w.names),
		got.Has(stack.Warning, "provider-unavailable"):
		return fmt.Errorf("want %v, but it was %s", w, got)
	}
	return nil
}

// CheckAlone is Check that also refuses any finding beside the wanted one.
func (w Want) CheckAlone(got stack.Verdict) error {
	if len(got.Findings) > 1 || len(got.Findings) == 1 && !w.names(got.Findings[0]) {
		return fmt.Errorf("want only %v, but it was %s", w, got)
	}
	return w.Check(got)
}

func (w Want) names(found stack.Finding) bool {
	return found.Code == w.Code && (w.Field == "" || found.Field == w.Field) && (found.Severity == stack.Error) == (w.Admission == Deny)
}
