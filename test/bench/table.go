package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"text/tabwriter"
	"time"
)

// target is the most that a result may be. The zero value is none: the result is only reported.
type target struct {
	isSet bool
	bound float64
}

func atMost(bound float64) target { return target{true, bound} }

// linear is for the time of ten times the work. It leaves room for a noisy machine, and quadratic growth would give 100.
func linear() target { return atMost(20) }

// isMissedBy is also true of a result that is not a number.
func (t target) isMissedBy(result float64) bool {
	return t.isSet && (result > t.bound || math.IsNaN(result))
}

// row is a result, with the figures that it comes from.
type row struct {
	work, figures string
	result        float64
	unit          string
	target        target
}

type table []row

func (t *table) add(r row) { *t = append(*t, r) }

// ratio adds one time against another.
func (t *table) ratio(work string, got, base time.Duration, want target) {
	t.add(row{work, brief(got) + " / " + brief(base), float64(got) / float64(base), "x", want})
}

// missed names each row that missed its target.
func (t table) missed() (err error) {
	for _, r := range t {
		if r.target.isMissedBy(r.result) {
			err = errors.Join(err, fmt.Errorf("missed a target: %s", strings.TrimSpace(r.work)))
		}
	}
	return err
}

func (t table) write(out io.Writer) error {
	if len(t) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("\n%s/%s, %d CPUs, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version()), "WORK\tFIGURES\tRESULT\tTARGET\t"}
	for _, r := range t {
		bound, verdict := "-", ""
		if r.target.isSet {
			bound, verdict = fmt.Sprintf("<= %g%s", r.target.bound, r.unit), "met"
		}
		if r.target.isMissedBy(r.result) {
			verdict = "MISSED"
		}
		lines = append(lines, fmt.Sprintf("%s\t%s\t%g%s\t%s\t%s", r.work, r.figures, math.Round(r.result*100)/100, r.unit, bound, verdict))
	}
	aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(aligned, strings.Join(lines, "\n"))
	return errors.Join(err, aligned.Flush())
}

func brief(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}
