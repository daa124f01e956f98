package compat_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/tools"
)

type finding struct{ Severity, Name, Code, Field string }

func TestStoredAnswersGiveTheSameFindings(t *testing.T) {
	root, err := tools.Root()
	e2e.Must(t, err)
	forEachRelease(t, func(t *testing.T, r release) {
		var violations []struct {
			Metadata        struct{ Details finding }
			ViolatingObject metav1.PartialObjectMetadata
		}
		e2e.Must(t, json.Unmarshal(r.denied(t, tools.Gator, "test", "-o", "json", "-f", "answers.yaml", "-f", "manifests",
			"-f", filepath.Join(root, "templates/gator/raygate.yaml"), "-f", filepath.Join(root, "constraints/raygate/enforce.yaml")), &violations))
		var found []finding
		for _, violation := range violations {
			violation.Metadata.Details.Name = violation.ViolatingObject.Name
			found = append(found, violation.Metadata.Details)
		}
		r.expect(t, found)
	})
}

func TestStoredConfigsGiveTheSameFindings(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		var report struct{ Findings []finding }
		e2e.Must(t, json.Unmarshal(r.denied(t, tools.Raygate, "check", "--config", "config.yaml", "--assume-complete", "-o", "json", "manifests"), &report))
		r.expect(t, report.Findings)
	})
}

// expect compares with findings.txt. Today's rules may add warnings of other codes, but no error.
func (r release) expect(t *testing.T, found []finding) {
	t.Helper()
	released := string(r.read(t, "findings.txt"))
	var today []string
	for _, f := range found {
		if f.Severity == "error" || strings.Contains(released, " "+f.Code+" ") {
			today = append(today, fmt.Sprintln(f.Severity, f.Name, f.Code, f.Field))
		}
	}
	slices.Sort(today)
	if diff := cmp.Diff(slices.Sorted(strings.Lines(released)), today); diff != "" {
		t.Errorf("(-released +today):\n%s", diff)
	}
}
