package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/redact"
)

// The part of SARIF 2.1.0 that raygate writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		HelpURI          string    `json:"helpUri,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     Severity        `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical *sarifPhysical `json:"physicalLocation,omitempty"`
		Logical  []sarifLogical `json:"logicalLocations,omitempty"`
	}
	sarifPhysical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
	}
	sarifLogical struct {
		Name string `json:"fullyQualifiedName"`
		Kind string `json:"kind"`
	}
)

func (r *Report) writeSARIF(w io.Writer, version string) error {
	invocation := sarifInvocation{Successful: r.Summary().Unjudged == 0}
	for _, note := range r.allNotes() {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifMessage(note)})
	}
	run := sarifRun{Invocations: []sarifInvocation{invocation}, ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	rules := []sarifRule{}
	for _, subject := range r.Subjects {
		for _, f := range subject.shown() {
			id := redact.Printable(f.Code)
			index := slices.IndexFunc(rules, func(rule sarifRule) bool { return rule.ID == id })
			if index < 0 {
				index = len(rules)
				rules = append(rules, sarifRule{id, sarifMessage(strings.ReplaceAll(id, "-", " ")), helpFor(id)})
			}
			run.Results = append(run.Results, sarifResult{
				RuleID: id, RuleIndex: index, Level: f.Severity,
				Message:   sarifMessage(subject.Title() + ": " + f.Sentence()),
				Locations: []sarifLocation{locate(subject, f)},
			})
		}
	}
	run.Tool.Driver = sarifDriver{Name: "raygate", Version: version, Rules: rules}
	return encode(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

// manual has a section for each code.
const manual = "https://github.com/raygate/raygate/blob/main/docs/reference/findings.md"

func helpFor(code string) string {
	return manual + "#" + url.PathEscape(code)
}

// sarifMessage keeps "[text](target)" from becoming a link, as it does even in SARIF's plain text.
func sarifMessage(text string) sarifText {
	text = redact.Printable(text)
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

func locate(subject Subject, f Finding) sarifLocation {
	var location sarifLocation
	if subject.Kind != "" {
		location.Logical = []sarifLogical{{Name: redact.Printable(strings.TrimSpace(subject.Title() + " " + f.Field)), Kind: "resource"}}
	}
	if f.File != "" {
		uri := url.URL{Path: filepath.ToSlash(f.File)}
		if filepath.IsAbs(f.File) {
			uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
		}
		// GitHub refuses the whole log if one result has no line.
		location.Physical = &sarifPhysical{Region: sarifRegion{StartLine: max(f.Line, 1), StartColumn: f.Column}}
		location.Physical.Artifact.URI = uri.String()
	}
	return location
}
