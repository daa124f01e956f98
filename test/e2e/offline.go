package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// Subject names a Ray object.
type Subject struct{ Kind, Namespace, Name string }

// SubjectOf names an object.
func SubjectOf(object *unstructured.Unstructured) Subject {
	return Subject{object.GetKind(), object.GetNamespace(), object.GetName()}
}

// Findings are a tool's, by object.
type Findings map[Subject][]stack.Finding

// Offline holds what the ways without a cluster say about the same files.
type Offline struct{ check, gator Findings }

// JudgeOffline gives manifests, with the operator's, to `raygate check`, and to `raygate answers` and stock gator.
func JudgeOffline(t testing.TB, s *stack.Stack, manifests map[string][]byte) Offline {
	t.Helper()
	return JudgeOfflineWith(t, s, manifests, "--assume-complete")
}

// JudgeOfflineWith is JudgeOffline with other flags.
func JudgeOfflineWith(t testing.TB, s *stack.Stack, manifests map[string][]byte, flags ...string) Offline {
	t.Helper()
	dir := t.TempDir()
	for name, manifest := range manifests {
		file := filepath.Join(dir, name+".yaml")
		Must(t, os.WriteFile(file, manifest, 0o644))
		// Only a file that is named is judged with its placeholders as written, which is how Gatekeeper gets it.
		if bytes.Contains(manifest, []byte("${")) {
			flags = append([]string{file}, flags...)
		}
	}
	operator, err := stack.Operator(t.Context())
	Must(t, err)
	Must(t, os.WriteFile(filepath.Join(dir, "the-operator.yaml"), Manifest(t, operator...), 0o644))
	flags = append([]string{"--config", s.Provider.ConfigFile, dir}, flags...)

	answers := filepath.Join(t.TempDir(), "answers.yaml")
	Must(t, os.WriteFile(answers, run(t, s, tools.Raygate, append([]string{"answers"}, flags...)...), 0o644))
	return Offline{
		check: Report(t, s, append([]string{"check"}, flags...)...),
		gator: gator(t, s, answers, dir),
	}
}

// Checked returns what `raygate check` found.
func (o Offline) Checked(object *unstructured.Unstructured) stack.Verdict {
	return stack.VerdictOf(o.check[SubjectOf(object)])
}

// Agrees fails the test unless both found what Gatekeeper did: the same codes, severities and fields.
func (o Offline) Agrees(t testing.TB, object *unstructured.Unstructured, gatekeeper stack.Verdict) {
	t.Helper()
	for name, findings := range map[string]Findings{"raygate check": o.check, "gator": o.gator} {
		found := findings[SubjectOf(object)]
		if diff := cmp.Diff(Summary(gatekeeper.Findings), Summary(found)); diff != "" {
			t.Errorf("Gatekeeper (-) and %s (+) disagree:\n%sGatekeeper: %s\n%s: %s", name, diff, gatekeeper, name, stack.Verdict{Findings: found})
		}
	}
}

// Manifest writes objects as YAML documents.
func Manifest(t testing.TB, objects ...*unstructured.Unstructured) []byte {
	t.Helper()
	documents := make([][]byte, len(objects))
	for i, object := range objects {
		var err error
		documents[i], err = yaml.Marshal(object)
		Must(t, err)
	}
	return bytes.Join(documents, []byte("---\n"))
}

// Report runs a raygate command that reports findings.
func Report(t testing.TB, s *stack.Stack, args ...string) Findings {
	t.Helper()
	var report struct {
		Findings []struct {
			Subject
			stack.Finding
		}
	}
	Must(t, json.Unmarshal(run(t, s, tools.Raygate, append(args, "-o", "json")...), &report))
	findings := Findings{}
	for _, found := range report.Findings {
		findings[found.Subject] = append(findings[found.Subject], found.Finding)
	}
	return findings
}

func gator(t testing.TB, s *stack.Stack, answers, manifests string) Findings {
	t.Helper()
	root, err := tools.Root()
	Must(t, err)
	var results []struct {
		Msg, EnforcementAction string
		ViolatingObject        *unstructured.Unstructured
	}
	Must(t, json.Unmarshal(run(t, s, tools.Gator, "test", "-o", "json", "-f", filepath.Join(root, "templates", "gator"),
		"-f", filepath.Join(root, stack.Enforce.Constraints()), "-f", answers, "-f", manifests), &results))
	findings := Findings{}
	for _, result := range results {
		severity := map[string]stack.Severity{"deny": stack.Error, "warn": stack.Warning}[result.EnforcementAction]
		finding, ok := stack.ParseFinding(severity, result.Msg)
		if !ok {
			t.Fatalf("gator gave a message that is not a finding: %s", result.Msg)
		}
		subject := SubjectOf(result.ViolatingObject)
		findings[subject] = append(findings[subject], finding)
	}
	return findings
}

// run returns a tool's output. Exit status 1 with output means findings, and is no failure.
func run(t testing.TB, s *stack.Stack, tool tools.Tool, args ...string) []byte {
	t.Helper()
	cmd, err := s.Command(t.Context(), tool, args...)
	Must(t, err)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 || len(output) == 0) {
		t.Fatalf("%s %q: %v\n%s\n%.2000s", tool, args, err, &stderr, output)
	}
	return output
}
