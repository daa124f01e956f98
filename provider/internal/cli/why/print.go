// Package why finds the workloads that `raygate why` is asked about, and puts their explanations into a report.
package why

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/explain"
	"github.com/raygate/raygate/provider/internal/facts"
)

// Report gives the explanations in the form of every other command's. unread is what else could not be read.
func Report(explanations []explain.Explanation, unread []string, headline string) *report.Report {
	result := &report.Report{Headline: headline}
	for _, one := range explanations {
		subject := report.Subject{Kind: one.Objects[0].Kind, Namespace: one.Namespace, Name: one.Objects[0].Name, Judged: true, Tree: tree(one)}
		for _, cause := range one.Causes {
			subject.Add(report.Finding{Severity: report.Severity(cause.Severity), Code: cause.Code, Field: cause.Field, Message: cause.Message})
		}
		result.Subjects = append(result.Subjects, subject)
		unread = append(unread, one.Unread...)
	}
	if len(unread) > 0 {
		reasons := slices.Compact(slices.Sorted(slices.Values(unread)))
		result.Notes = append(result.Notes, "Not everything could be read, so a cause may be missing: "+strings.Join(reasons, "; ")+".")
	}
	return result
}

// Headline is the conclusion about one workload.
func Headline(e explain.Explanation) string {
	switch stage := e.Stage(); {
	case stage == facts.StageFailed:
		return e.Ref().String() + " has failed. Its status.message may say more."
	case e.IsStuck() && stage == facts.StageRunning:
		return e.Ref().String() + " is running, but part of it is stuck."
	case e.IsStuck():
		return e.Ref().String() + " is stuck."
	case len(e.Causes) > 0:
		return e.Ref().String() + " is waiting."
	case stage == facts.StageElsewhere:
		return e.Ref().String() + " is left to another controller by spec.managedBy. Ask in the cluster that runs it."
	case e.IsUnknown():
		return e.Ref().String() + " is not ready, and what could be read does not say why."
	case stage == facts.StageStarting:
		return e.Ref().String() + " is on its way: nothing is wrong in the conditions and events of the objects above." + aboutSilence(e)
	default:
		return fmt.Sprintf("%s is %s.", e.Ref().String(), stage)
	}
}

func aboutSilence(e explain.Explanation) string {
	if slices.ContainsFunc(e.Objects, func(o facts.Observed) bool { return len(o.Missing) > 0 }) {
		return " If what is missing does not come, only the KubeRay operator's log can tell why."
	}
	return ""
}

// tree draws the objects, and says once for each what is missing below it.
func tree(e explain.Explanation) []string {
	lines := make([]string, len(e.Objects))
	// From the bottom up, so that each line knows at which depths a sibling follows.
	follows := map[int]bool{}
	for i, object := range slices.Backward(e.Objects) {
		var branch strings.Builder
		for depth := 1; depth <= object.Depth; depth++ {
			branch.WriteString(branches[[2]bool{depth == object.Depth, follows[depth]}])
		}
		follows[object.Depth], follows[object.Depth+1] = true, false
		name := object.Kind + " " + object.Name
		if i == 0 {
			name = e.Ref().String()
		}
		age := duration.HumanDuration(time.Duration(object.Age) * time.Second)
		lines[i] = fmt.Sprintf("%s%s%s: %s, %s old%s", branch.String(), name, describePod(object.Pod), object.Status, age, describeMissing(object.Missing))
	}
	return lines
}

// branches is keyed by whether the depth is the object's own, and whether a sibling follows there.
var branches = map[[2]bool]string{{true, true}: "├─ ", {true, false}: "└─ ", {false, true}: "│  ", {false, false}: "   "}

func describePod(pod *facts.Pod) string {
	switch {
	case pod == nil:
		return ""
	case pod.Count > 1:
		return fmt.Sprintf(" and %d more (%s)", pod.Count-1, describePart(pod.Role, pod.Group))
	}
	return " (" + describePart(pod.Role, pod.Group) + ")"
}

func describePart(role facts.Role, name string) string {
	switch role {
	case facts.RoleWorker:
		return fmt.Sprintf("worker group %q", name)
	case facts.RoleCluster, facts.RoleSelected:
		return strings.TrimSpace("RayCluster " + name)
	}
	return string(role)
}

func describeMissing(missing []facts.MissingChild) string {
	switch len(missing) {
	case 0:
		return ""
	case 1:
		return "; missing: " + describePart(missing[0].Role, missing[0].Name)
	}
	return fmt.Sprintf("%s and %d more", describeMissing(missing[:1]), len(missing)-1)
}

// Tally is the conclusion about all the workloads in a place.
func Tally(explanations []explain.Explanation, where string) string {
	var stuck, others int
	for _, one := range explanations {
		if one.IsStuck() {
			stuck++
		} else if !one.IsSettled() {
			others++
		}
	}
	tally := fmt.Sprintf("Found %s.", report.Count(stuck, "stuck workload"))
	if stuck == 0 {
		tally = fmt.Sprintf("Found no stuck workload in %s.", where)
	}
	if others > 0 {
		tally += fmt.Sprintf(" Not ready yet: %d more.", others)
	}
	return tally
}
