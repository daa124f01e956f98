// Package e2e holds what the suites that start a stack share. Each suite in its folders has one stack.
//
// A test that changes the stack as a whole (its constraints, its provider, the operator's role) does not
// call t.Parallel, and puts things back when it ends.
package e2e

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/stack"
)

// Fields that many findings point at, in a RayCluster.
const (
	HeadImage   = "spec.headGroupSpec.template.spec.containers[0].image"
	HeadSecrets = "spec.headGroupSpec.template.spec.imagePullSecrets"
	WorkerImage = "spec.workerGroupSpecs[0].template.spec.containers[0].image"
)

// Main runs a suite against a stack, which it stores in shared, and fails it if the provider panicked or raced.
// The stack has one replica, since the suites count what raygate asks and caches.
func Main(m *testing.M, shared **stack.Stack, options stack.Options) {
	options.Provider.Values = append([]string{stack.OneReplica}, options.Provider.Values...)
	s, err := stack.Start(context.Background(), options)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot start the stack:", err)
		os.Exit(1)
	}
	*shared = s
	status := m.Run()
	log := s.Provider.Log()
	for _, trouble := range []string{"DATA RACE", "panic", "fatal error"} {
		if at := strings.Index(log, trouble); at >= 0 {
			fmt.Fprintf(os.Stderr, "the provider's log holds %q:\n%.6000s\n", trouble, log[at:])
			status = 1
		}
	}
	if status != 0 {
		fmt.Fprintln(os.Stderr, s.Provider.Tail())
	}
	if err := s.Close(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot stop the stack:", err)
		status = 1
	}
	os.Exit(status)
}

// Start gives one test a stack of its own.
func Start(t testing.TB, options stack.Options) *stack.Stack {
	t.Helper()
	s, err := stack.Start(t.Context(), options)
	Must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(s.Provider.Tail())
		}
		Must(t, s.Close())
	})
	return s
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Want returns an error with the message unless the condition holds, for Must or Eventually.
func Want(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// Eventually polls for what a watch or a cache's expiry brings about. It also works in a test's cleanup.
func Eventually(t testing.TB, what string, check func() error) {
	t.Helper()
	Must(t, process.Await(context.Background(), what, check))
}

// Kubectl runs kubectl, which must succeed, and returns all that it printed.
func Kubectl(t testing.TB, c *stack.Cluster, args ...string) string {
	t.Helper()
	output, err := c.Kubectl(t.Context(), "", args...)
	Must(t, err)
	return output
}

// Denial describes an error for Expect.
func Denial(code, field string) stack.Finding {
	return stack.Finding{Severity: stack.Error, Code: code, Field: field}
}

// Warning describes a warning for Expect.
func Warning(code, field string) stack.Finding {
	return stack.Finding{Severity: stack.Warning, Code: code, Field: field}
}

// Summary lists severity, code and field of each finding, sorted.
func Summary(findings []stack.Finding) []string {
	lines := make([]string, len(findings))
	for i, finding := range findings {
		lines[i] = finding.String()
	}
	slices.Sort(lines)
	return lines
}

// Is returns an error unless the verdict has exactly these findings. With none, it was admitted without a finding.
func Is(got stack.Verdict, want ...stack.Finding) error {
	if !slices.Equal(Summary(got.Findings), Summary(want)) {
		return fmt.Errorf("want %q, but it was %s", Summary(want), got)
	}
	return nil
}

// Expect ends the test unless the verdict has exactly these findings.
func Expect(t testing.TB, got stack.Verdict, want ...stack.Finding) {
	t.Helper()
	Must(t, Is(got, want...))
}

// Mentions fails the test unless text holds every one of the parts.
func Mentions(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// WithValues upgrades the release with more of the chart's values, each a YAML document, until the test ends.
func WithValues(t testing.TB, s *stack.Stack, values ...string) {
	t.Helper()
	t.Cleanup(func() { Must(t, s.Provider.Install(context.Background())) })
	Must(t, s.Provider.Install(t.Context(), values...))
}

// WithoutWebhook makes calls to the repair webhook fail until the test ends.
func WithoutWebhook(t testing.TB, s *stack.Stack) {
	t.Cleanup(func() { s.Provider.CutWebhook(false) })
	s.Provider.CutWebhook(true)
}

// Metric reads one of the provider's series.
func Metric(t testing.TB, s *stack.Stack, series string) int {
	t.Helper()
	value, err := s.Provider.Metric(t.Context(), series)
	Must(t, err)
	return int(value)
}
