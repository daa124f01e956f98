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

// target is a bound on a result. The zero value is none.
type target struct {
	relation string
	bound    float64
}

func atMost(bound float64) target  { return target{"<=", bound} }
func below(bound float64) target   { return target{"<", bound} }
func atLeast(bound float64) target { return target{">=", bound} }

func (t target) verdict(result float64) string {
	switch met := map[string]bool{"<=": result <= t.bound, "<": result < t.bound, ">=": result >= t.bound}; {
	case t.relation == "":
		return ""
	case met[t.relation]:
		return "met"
	default:
		return "MISSED"
	}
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

func (t table) write(out io.Writer) error {
	if len(t) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("\n%s/%s, %d CPUs, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version()), "WORK\tFIGURES\tRESULT\tTARGET\t"}
	for _, r := range t {
		bound := "-"
		if r.target.relation != "" {
			bound = fmt.Sprintf("%s %g%s", r.target.relation, r.target.bound, r.unit)
		}
		lines = append(lines, fmt.Sprintf("%s\t%s\t%g%s\t%s\t%s", r.work, r.figures, math.Round(r.result*100)/100, r.unit, bound, r.target.verdict(r.result)))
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
