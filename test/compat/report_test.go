package compat_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/tools"
)

// command is an entry of commands.yaml.
type command struct {
	Args     string `json:"args"`
	ExitCode int    `json:"exitCode"`
	// Report names the file in reports/ that holds what the release printed.
	Report string `json:"report"`
}

func TestReports(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		var commands []command
		e2e.Must(t, yaml.UnmarshalStrict(r.read(t, "commands.yaml"), &commands))
		for _, c := range commands {
			t.Run(c.Report, func(t *testing.T) {
				output := r.run(t, c.ExitCode, tools.Raygate, strings.Fields(c.Args)...)
				r.record(t, "reports/"+c.Report, output)
				released, today := r.parseReport(t, r.read(t, "reports/"+c.Report)), r.parseReport(t, output)
				if diff := cmp.Diff(released.findings, today.findings); diff != "" {
					t.Fatalf("findings (-released +today):\n%s", diff)
				}
				expectKept(t, "report", released.fields, today.fields)
			})
		}
	})
}

// report is the part of a JSON report that is a contract.
type report struct {
	// findings has a line for each finding whose code the release had, sorted.
	findings []string
	// fields is the whole report. It is a map because a struct would hide a field that is gone.
	fields map[string]any
}

func (r release) parseReport(t *testing.T, text []byte) report {
	t.Helper()
	var parsed report
	e2e.Must(t, json.Unmarshal(text, &parsed.fields))
	summary, _ := parsed.fields["summary"].(map[string]any)
	uncount := func(name string) {
		if count, ok := summary[name].(float64); ok {
			summary[name] = count - 1
		}
	}
	for _, f := range items(parsed.fields["findings"]) {
		dropWording(f)
		if r.hadCode(fmt.Sprint(f["code"])) {
			parsed.findings = append(parsed.findings, fmt.Sprintf("%v %v %v %v", f["name"], f["severity"], f["code"], f["field"]))
			continue
		}
		if r.recording {
			t.Errorf("codes.txt lacks %v", f["code"])
		}
		uncount(fmt.Sprint(f["severity"], "s"))
		if f["repairable"] == true {
			uncount("repairable")
		}
	}
	for _, repair := range items(parsed.fields["repairs"]) {
		dropWording(repair)
	}
	slices.Sort(parsed.findings)
	return parsed
}

// dropWording leaves of a message only the code before its text and the field after it.
func dropWording(item map[string]any) {
	if message, ok := item["message"].(string); ok {
		item["message"] = regexp.MustCompile(`^([a-z-]+: )?.+?( \[\S+\])?$`).ReplaceAllString(message, "${1}TEXT${2}")
	}
}

// items returns the mappings in a JSON list.
func items(value any) []map[string]any {
	var mappings []map[string]any
	list, _ := value.([]any)
	for _, item := range list {
		if mapping, ok := item.(map[string]any); ok {
			mappings = append(mappings, mapping)
		}
	}
	return mappings
}
