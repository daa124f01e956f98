package report

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// These tests hold the SARIF to what GitHub code scanning demands beyond the schema.

func runOf(t *testing.T, r *Report, root string) sarifRun {
	t.Helper()
	var log sarifLog
	if err := json.Unmarshal([]byte(render(t, r, Style{Format: SARIF, Root: root})), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func reportOf(file string, findings ...Finding) *Report {
	subject := Subject{Kind: "RayJob", Namespace: "ml", Name: "train", File: file, Judged: true}
	for _, f := range findings {
		subject.Add(f)
	}
	return &Report{Subjects: []Subject{subject}}
}

func TestAnUnreadableFileDoesNotLoseTheUpload(t *testing.T) {
	invocation := runOf(t, sample(), "").Invocations[0]
	if !invocation.Successful || !slices.Contains(invocation.Notifications, sarifNotification{"error", sarifText{"1 input could not be judged."}}) {
		t.Errorf("got %+v", invocation)
	}
}

func TestEveryRuleIsDescribed(t *testing.T) {
	codes, err := engine.Codes()
	if err != nil {
		t.Fatal(err)
	}
	relativeLink := regexp.MustCompile(`\]\([^h]`)
	for _, code := range slices.Concat(codes, OwnCodes()) {
		rule := runOf(t, reportOf("a.yaml", Finding{Severity: Error, Code: code}), "").Tool.Driver.Rules[0]
		if size := len(rule.FullDescription.Text); size < 20 || size > 1000 || len(rule.Help.Text) < size || !strings.HasSuffix(rule.HelpURI, "#"+code) {
			t.Errorf("%s: got %+v", code, rule)
		}
		if strings.Contains(rule.Help.Text, "](") || strings.Contains(rule.Help.Text, "\n##") || relativeLink.MatchString(rule.Help.Markdown) {
			t.Errorf("%s: the help has a link that leads nowhere, or another section: %+v", code, rule.Help)
		}
	}
	if got := ruleFor("image-not-found").FullDescription.Text; !strings.Contains(got, "no such tag") {
		t.Errorf("image-not-found is described as %q", got)
	}
	if own := ruleFor("our-labels"); !strings.Contains(own.FullDescription.Text, "our-labels") || own.Help.Text == "" || own.HelpURI != "" {
		t.Errorf("a user's constraint got %+v", own)
	}
}

func TestEveryResultHasAFileFromTheRepositorysRoot(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "deploy"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(root, "deploy"))
	for _, c := range []struct{ file, root, want string }{
		{"a.yaml", "", "a.yaml"},
		{"../a.yaml", "", "../a.yaml"},
		{filepath.Join(root, "deploy", "a.yaml"), "", "a.yaml"},
		{"a#1.yaml", root, "deploy/a%231.yaml"},
		{"../a.yaml", root, "a.yaml"},
		{"/elsewhere/a.yaml", root, "file:///elsewhere/a.yaml"},
		{manifest.StdinName, root, "%3Cstdin%3E"},
		{"", root, "ml/RayJob/train"},
	} {
		got := runOf(t, reportOf(c.file, Finding{Severity: Error, Code: "a"}), c.root).Results[0].Locations[0].Physical
		if got.Artifact.URI != c.want || got.Region.StartLine != 1 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestFingerprintsOutlastAnEditAbove(t *testing.T) {
	fingerprintsAt := func(file string, line int) (all []sarifFingerprints) {
		twin := Finding{Severity: Error, Code: "a", Field: "spec", Line: line}
		for _, result := range runOf(t, reportOf(file, twin, twin, Finding{Severity: Error, Code: "b", Field: "spec", Line: line + 1}), "").Results {
			all = append(all, result.Fingerprints)
		}
		return all
	}
	stored := fingerprintsAt("", 3)
	if diff := cmp.Diff(stored, fingerprintsAt("", 30)); diff != "" {
		t.Error(diff)
	}
	if len(slices.Compact(slices.Clone(stored))) != 3 || stored[0].LineHash == "" {
		t.Errorf("want three that differ and that GitHub reads, got %v", stored)
	}
	if got := fingerprintsAt("report.go", 3)[0]; got.Finding == "" || got.LineHash != "" {
		t.Errorf("a file's line hash is for upload-sarif to add, got %v", got)
	}
}

func TestALargeRunKeepsItsErrorsAndStaysInTheLimits(t *testing.T) {
	large := &Report{}
	for i := range 25_001 {
		large.Subjects = append(large.Subjects, reportOf(fmt.Sprintf("jobs/%d.yaml", i), Finding{Severity: Warning, Code: "secret-missing", Message: "Gone."}).Subjects...)
	}
	large.Subjects = append(large.Subjects, reportOf("last.yaml", Finding{Severity: Error, Code: "image-not-found"}).Subjects...)
	run := runOf(t, large, "")
	if first := run.Results[0]; len(run.Results) != 25_000 || first.Level != Error || run.Tool.Driver.Rules[first.RuleIndex].ID != "image-not-found" {
		t.Errorf("%d results, of which the first is %+v", len(run.Results), first)
	}
	if said := run.Invocations[0].Notifications; len(said) != 1 || !strings.HasPrefix(said[0].Message.Text, "2 findings left out") {
		t.Errorf("got %v", said)
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := encode(packer, run); err != nil || packer.Close() != nil || packed.Len() > 10_000_000 {
		t.Errorf("%d bytes after gzip: %v", packed.Len(), err)
	}
}
