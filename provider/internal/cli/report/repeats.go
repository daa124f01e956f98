package report

import (
	"fmt"
	"slices"
	"strings"
)

// OperatorNotFound is the code of a finding that is about the cluster, and not about the workload that it came with.
const OperatorNotFound = "operator-not-found"

// MergeRepeats keeps the first such warning, which then tells of the others. As an error it fails each workload, and stays with each.
// So does one under a Tree, where it is the reason why that workload waits.
func (r *Report) MergeRepeats() {
	isRepeat := func(f Finding) bool { return f.Code == OperatorNotFound && f.Severity == Warning }
	var first *Finding
	var namespaces []string
	for i := range r.Subjects {
		subject := &r.Subjects[i]
		switch at := slices.IndexFunc(subject.Findings, isRepeat); {
		case at < 0 || subject.Tree != nil:
		case first == nil:
			rest := slices.DeleteFunc(subject.Findings[at+1:], isRepeat)
			subject.Findings, first = subject.Findings[:at+1+len(rest)], &subject.Findings[at]
		default:
			subject.Findings, namespaces = slices.DeleteFunc(subject.Findings, isRepeat), append(namespaces, subject.Namespace)
		}
	}
	if len(namespaces) > 0 {
		first.Message = fmt.Sprintf("%s: %s This is said once for %d workloads, in %s. [%s]", first.Code, first.Sentence(),
			1+len(namespaces), strings.Join(slices.Compact(slices.Sorted(slices.Values(append(namespaces, first.Namespace)))), ", "), first.Field)
	}
}
