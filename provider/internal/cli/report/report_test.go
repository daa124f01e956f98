package report

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

func sample() *Report {
	job := Subject{Kind: "RayJob", Namespace: "ml", Name: "train", File: "my jobs/a.yaml", Line: 1, Judged: true}
	job.Add(Finding{Severity: Warning, Code: "secret-missing", Field: "spec.s[0]", Message: "secret-missing: Gone. Mend spec.s[0]. [spec.s[0]]", Line: 9})
	job.Add(Finding{Severity: Error, Code: "image-not-found", Field: "spec.image", Message: "image-not-found: No tag. Push it. [spec.image]", Line: 7, Column: 3, Excerpt: "image: x", Repairable: true})
	broken := Subject{File: "b.yaml", Unjudged: true}
	broken.Add(Finding{Severity: Error, Code: "file-unreadable", Message: "file-unreadable: gone."})
	return &Report{Subjects: []Subject{job, broken, {Kind: "RayCluster", Namespace: "ml", Name: "fine", Judged: true}}, Notes: []string{"A note."}}
}

func render(t *testing.T, r *Report, style Style) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	want := `RayJob ml/train
  my jobs/a.yaml:7: error image-not-found
    7 | image: x
    No tag. Push it.
    at spec.image
  my jobs/a.yaml:9: warning secret-missing
    Gone. Mend spec.s[0].

b.yaml
  b.yaml: error file-unreadable
    gone.

Note: A note.
2 Ray objects checked: 2 errors, 1 warning. 1 input could not be judged. ` + "`raygate fix` can repair 1.\n"
	if diff := cmp.Diff(want, render(t, sample(), Style{Format: Text})); diff != "" {
		t.Error(diff)
	}
	if colored := render(t, sample(), Style{Format: Text, Color: true}); !strings.Contains(colored, "\x1b[1;31merror\x1b[0m") {
		t.Errorf("no colour in %q", colored)
	}
}

func TestJSONKeepsItsFields(t *testing.T) {
	var got struct{ Findings []map[string]any }
	if err := json.Unmarshal([]byte(render(t, sample(), Style{Format: JSON})), &got); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{
		"severity": "error", "code": "image-not-found", "kind": "RayJob", "namespace": "ml", "name": "train", "field": "spec.image",
		"message": "image-not-found: No tag. Push it. [spec.image]", "file": "my jobs/a.yaml", "line": 7.0, "column": 3.0, "repairable": true,
	}
	if diff := cmp.Diff(want, got.Findings[0]); diff != "" {
		t.Error(diff)
	}
}

func TestSARIFFitsItsSchema(t *testing.T) {
	written := render(t, sample(), Style{Format: SARIF})
	// The library validates what it has read, so first make sure that it reads every field.
	strict := json.NewDecoder(strings.NewReader(written))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&sarif.Report{}); err != nil {
		t.Fatal(err)
	}
	log, err := sarif.FromBytes([]byte(written))
	if err != nil {
		t.Fatal(err)
	}
	// The library writes absent fields as empty ones, which the schema refuses for these. They get its defaults.
	log.Runs[0].NewlineSequences = []string{"\r\n", "\n"}
	log.Runs[0].Language, log.Runs[0].Tool.Driver.Language = "en-US", "en-US"
	if err := log.Validate(); err != nil {
		t.Error(err)
	}
	*log.Runs[0].Results[0].Locations[0].PhysicalLocation.Region.StartLine = 0
	if log.Validate() == nil {
		t.Error("the schema takes line 0")
	}
}

func TestSARIF(t *testing.T) {
	got := strings.Join(strings.Fields(render(t, sample(), Style{Format: SARIF})), "")
	for _, want := range []string{
		`"version":"2.1.0"`, `"ruleId":"secret-missing","ruleIndex":1,"level":"warning"`,
		`"artifactLocation":{"uri":"my%20jobs/a.yaml"},"region":{"startLine":7,"startColumn":3}`, `{"artifactLocation":{"uri":"b.yaml"},"region":{"startLine":1}}`,
		`docs/reference/findings.md#image-not-found"`, `docs/reference/findings.md#file-unreadable"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
	if got := sarifMessage("[click](https://x.test)").Text; got != `\[click\](https://x.test)` {
		t.Errorf("a link survives as %s", got)
	}
}

func TestJUnitFailsWithTheThreshold(t *testing.T) {
	for threshold, lines := range map[Threshold]int{FailOnWarning: 2, FailOnError: 1, FailNever: 0} {
		var got junitSuites
		if err := xml.Unmarshal([]byte(render(t, sample(), Style{Format: JUnit, FailOn: threshold})), &got); err != nil {
			t.Fatal(err)
		}
		if want := (junitCounts{Name: "raygate", Tests: 3, Failures: min(lines, 1), Errors: 1}); got.junitCounts != want {
			t.Errorf("%s: got %+v, want %+v", threshold, got.junitCounts, want)
		}
		if job := got.Suite.Cases[0]; strings.Count(job.Output, "\n") != 2-lines || lines > 0 && strings.Count(job.Failure.Text, "\n") != lines {
			t.Errorf("%s: got %+v", threshold, job)
		}
		if sample().Fails(threshold) != (lines > 0) {
			t.Errorf("%s: the exit status disagrees", threshold)
		}
	}
}

func TestEveryFormatSaysThatNothingWasChecked(t *testing.T) {
	for _, format := range []Format{Text, JSON, SARIF, JUnit} {
		if got := render(t, &Report{}, Style{Format: format}); !strings.Contains(got, NoObjects) || strings.Contains(got, "null") {
			t.Errorf("%s: %s", format, got)
		}
	}
}

func TestForeignTextStaysText(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\x07\r\n::error::</testcase>\xff"
	subject := Subject{Kind: hostile, Namespace: hostile, Name: hostile, File: hostile, Judged: true}
	subject.Add(Finding{Severity: Error, Code: hostile, Field: hostile + "x", Message: hostile, Excerpt: hostile, Line: 1})
	for _, format := range []Format{Text, JSON, SARIF, JUnit} {
		got := render(t, &Report{Subjects: []Subject{subject}, Notes: []string{hostile}}, Style{Format: format})
		if format == JSON || format == SARIF {
			got = strings.NewReplacer(`\\`, "", `\u001b`, "\x1b").Replace(got)
		}
		if strings.ContainsAny(got, "\x1b\u009b\u202e\x07\r") || strings.Contains(got, "\n::") {
			t.Errorf("%s: %q", format, got)
		}
		if format == JUnit && xml.Unmarshal([]byte(got), new(junitSuites)) != nil {
			t.Errorf("not XML: %s", got)
		}
	}
}

func TestProgressSpeaksOnlyOfLongRuns(t *testing.T) {
	for _, test := range []struct {
		terminal bool
		takes    time.Duration
		want     string
	}{
		{true, 400 * time.Millisecond, ""},
		{true, 600 * time.Millisecond, "\r\x1b[KChecked 1 of 3 Ray objects...\r\x1b[K"},
		{false, 9 * time.Second, ""},
		{false, 11 * time.Second, "Checked 1 of 3 Ray objects...\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			progress := StartProgress(&out, test.terminal)
			progress.Expect(3)
			progress.Step()
			time.Sleep(test.takes)
			progress.Stop()
			if out.String() != test.want {
				t.Errorf("after %s: got %q, want %q", test.takes, out.String(), test.want)
			}
		})
	}
}
