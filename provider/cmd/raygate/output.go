package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/raygate/raygate/provider/internal/cli/report"
)

// outputFlags say how a report is printed and what makes it fail.
type outputFlags struct {
	format report.Format
	failOn report.Threshold
}

func (f *outputFlags) register(cmd *cobra.Command) {
	f.format, f.failOn = report.Text, report.FailOnError
	choiceFlag(cmd, &f.format, "output", "o", "the report's format", report.Text, report.JSON, report.SARIF, report.JUnit)
	choiceFlag(cmd, &f.failOn, "fail-on", "", "the least severity that gives exit status 1", report.FailOnError, report.FailOnWarning, report.FailNever)
}

// finish prints the report and returns what sets the exit status.
func (f *outputFlags) finish(w io.Writer, result *report.Report) error {
	result.MergeRepeats()
	err := result.Write(w, report.Style{Format: f.format, Color: wantsColor(w), Version: version(), Root: os.Getenv("GITHUB_WORKSPACE"), FailOn: f.failOn})
	switch {
	case err != nil:
		return err
	case result.Summary().Unjudged > 0:
		return errIncomplete
	case result.Fails(f.failOn):
		return errFindings
	}
	return nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColor(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }
