package report

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/raygate/raygate/docs/reference"
)

// manual is where reference.Findings is published.
const manual = "https://github.com/raygate/raygate/blob/main/docs/reference/findings.md"

var (
	nextHeading  = regexp.MustCompile(`(?m)^#{2,3} `)
	markdownLink = regexp.MustCompile(`\[([^\[\]]+)\]\(([^()\s]+)\)`)
)

// ruleFor describes a code by its section in the manual. A code that has none is the name of a user's own constraint.
func ruleFor(code string) sarifRule {
	rule := sarifRule{ID: code, ShortDescription: sarifMessage(strings.ReplaceAll(code, "-", " "))}
	_, rest, found := strings.Cut(strings.ReplaceAll(reference.Findings, "\r", ""), "\n### "+code+"\n")
	if !found {
		rule.FullDescription = sarifMessage(fmt.Sprintf("The workload violates the constraint %s, which --constraints names.", code))
		rule.Help.Text = "The constraint and its ConstraintTemplate say what is required."
		return rule
	}
	section := strings.TrimSpace(nextHeading.Split(rest, 2)[0])
	plain := markdownLink.ReplaceAllString(section, "$1")
	summary, _, _ := strings.Cut(plain, "\n\n")
	rule.FullDescription = sarifText{strings.ReplaceAll(summary, "\n", " ")}
	rule.Help = sarifHelp{Text: plain, Markdown: markdownLink.ReplaceAllStringFunc(section, absoluteLink)}
	rule.HelpURI = manual + "#" + code
	return rule
}

func absoluteLink(link string) string {
	parts := markdownLink.FindStringSubmatch(link)
	page, _ := url.Parse(manual)
	target, err := page.Parse(parts[2])
	if err != nil {
		return parts[1]
	}
	return fmt.Sprintf("[%s](%s)", parts[1], target)
}
