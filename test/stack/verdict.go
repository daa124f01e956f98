package stack

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const deniedMark = `admission webhook "validation.gatekeeper.sh" denied the request: `

// Severity is how a finding reached the user.
type Severity string

// An error is part of a denial. A warning is one that kubectl would print.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one of raygate's messages, taken apart.
type Finding struct {
	Severity    Severity
	Code, Field string
	// Message is the whole text, from the code to the field.
	Message string
}

func (f Finding) String() string { return fmt.Sprintf("%s %s %s", f.Severity, f.Code, f.Field) }

var message = regexp.MustCompile(`^(?:\[[a-z0-9.-]+\] )?(([a-z]+(?:-[a-z]+)+): .* \[(\S+)\])$`)

// ParseFinding reads a message, with or without Gatekeeper's "[constraint] " before it.
func ParseFinding(severity Severity, text string) (Finding, bool) {
	match := message.FindStringSubmatch(text)
	if match == nil {
		return Finding{}, false
	}
	return Finding{Severity: severity, Code: match[2], Field: match[3], Message: match[1]}, true
}

// SortFindings puts errors first, then orders by code and field.
func SortFindings(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Compare(a.String()+a.Message, b.String()+b.Message) })
}

// Verdict is what admission told the user.
type Verdict struct {
	Denied   bool
	Findings []Finding
	// Notes are the other warnings, such as those about repairs.
	Notes []string
}

// VerdictOf is what admission would make of the findings.
func VerdictOf(findings []Finding) Verdict {
	return Verdict{Findings: findings, Denied: slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })}
}

// Has says whether there is a finding with that severity and code.
func (v Verdict) Has(severity Severity, code string) bool {
	return slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Severity == severity && f.Code == code })
}

func (v Verdict) String() string {
	lines := []string{"admitted"}
	if v.Denied {
		lines[0] = "denied"
	}
	for _, finding := range v.Findings {
		lines = append(lines, string(finding.Severity)+": "+finding.Message)
	}
	return strings.Join(append(lines, v.Notes...), "\n  ")
}

// Observe returns the verdict on the request that write makes with the given context and a Cluster's Client.
// Any failure but a denial with well-formed messages is an error.
func Observe(ctx context.Context, write func(context.Context) error) (Verdict, error) {
	var verdict Verdict
	if err := write(context.WithValue(ctx, warningHandler{}, &verdict)); err != nil {
		_, denial, denied := strings.Cut(err.Error(), deniedMark)
		if !denied {
			return verdict, err
		}
		verdict.Denied = true
		for line := range strings.SplitSeq(denial, "\n") {
			finding, ok := ParseFinding(Error, line)
			if !ok {
				return verdict, fmt.Errorf("a denial is not in the form `code: text [field]`: %w", err)
			}
			verdict.Findings = append(verdict.Findings, finding)
		}
	}
	SortFindings(verdict.Findings)
	return verdict, nil
}

// Create offers a new object. If it is admitted, object becomes what was stored, or with client.DryRunAll would be.
func (c *Cluster) Create(ctx context.Context, object *unstructured.Unstructured, options ...client.CreateOption) (Verdict, error) {
	return Observe(ctx, func(ctx context.Context) error { return c.Client.Create(ctx, object, options...) })
}

// warningHandler adds a response's warnings to the Verdict in its request's context, where it is also the key.
type warningHandler struct{}

func (key warningHandler) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	verdict, ok := ctx.Value(key).(*Verdict)
	if !ok {
		return
	}
	if finding, ok := ParseFinding(Warning, text); ok && strings.HasPrefix(text, "[") {
		verdict.Findings = append(verdict.Findings, finding)
	} else {
		verdict.Notes = append(verdict.Notes, text)
	}
}
