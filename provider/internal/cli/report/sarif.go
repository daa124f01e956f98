package report

import (
	"cmp"
	"fmt"
	"io"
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
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifHelp `json:"help"`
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
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        Severity          `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints sarifFingerprints `json:"partialFingerprints"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifHelp struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifFingerprints struct {
		Finding  string `json:"raygateFinding/v1"`
		LineHash string `json:"primaryLocationLineHash,omitempty"`
	}
	sarifLocation struct {
		Physical sarifPhysical  `json:"physicalLocation"`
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

// maxResults is the most that GitHub code scanning takes in one run. With more, it refuses them all.
const maxResults = 25_000

// writeSARIF always calls the execution successful, or GitHub would drop every result. Input that could not be judged is among them.
func (r *Report) writeSARIF(w io.Writer, style Style) error {
	invocation := sarifInvocation{Successful: true}
	notify := func(level, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{level, sarifMessage(text)})
	}
	for _, note := range r.allNotes() {
		notify("note", note)
	}
	if unjudged := r.Summary().Unjudged; unjudged > 0 {
		notify("error", Count(unjudged, "input")+" could not be judged.")
	}
	results, seen := []sarifResult{}, fingerprints{}
	for _, subject := range r.Subjects {
		for _, f := range subject.shown() {
			location := locate(subject, f, style.Root)
			results = append(results, sarifResult{
				RuleID: redact.Printable(f.Code), Level: f.Severity,
				Message:   sarifMessage(subject.Title() + ": " + f.Sentence()),
				Locations: []sarifLocation{location}, Fingerprints: seen.of(f, location),
			})
		}
	}
	if len(results) > maxResults {
		notify("warning", fmt.Sprintf("%s left out, warnings first, since GitHub takes at most %d.", Count(len(results)-maxResults, "finding"), maxResults))
		slices.SortStableFunc(results, func(a, b sarifResult) int { return cmp.Compare(a.Level, b.Level) })
		results = results[:maxResults]
	}
	rules := []sarifRule{}
	for i := range results {
		result := &results[i]
		result.RuleIndex = slices.IndexFunc(rules, func(rule sarifRule) bool { return rule.ID == result.RuleID })
		if result.RuleIndex < 0 {
			result.RuleIndex, rules = len(rules), append(rules, ruleFor(result.RuleID))
		}
	}
	run := sarifRun{Invocations: []sarifInvocation{invocation}, ColumnKind: "unicodeCodePoints", Results: results}
	run.Tool.Driver = sarifDriver{Name: "raygate", Version: style.Version, Rules: rules}
	return encode(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

// sarifMessage keeps "[text](target)" from becoming a link, as it does even in SARIF's plain text.
func sarifMessage(text string) sarifText {
	text = redact.Printable(text)
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}
