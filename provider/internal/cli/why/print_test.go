package why

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/explain"
	"github.com/raygate/raygate/provider/internal/facts"
)

func TestReport(t *testing.T) {
	const age = 20 * 60
	found := explain.Explanation{Namespace: "ml", Progress: facts.Progress{
		Unread: []string{"you may not list events", "the API server gave no usable answer"},
		Objects: []facts.Observed{
			{Kind: "RayJob", Name: "job", Status: "Initializing", Age: age, Stage: facts.StageStarting},
			{Depth: 1, Kind: "RayCluster", Name: "train", Status: "not ready", Age: age},
			{Depth: 2, Kind: "Pod", Name: "head", Status: "Running", Age: age, Pod: &facts.Pod{Role: facts.RoleHead, Count: 1}},
			{Depth: 2, Kind: "Pod", Name: "worker-a", Status: "CrashLoopBackOff", Age: age, Pod: &facts.Pod{Role: facts.RoleWorker, Group: "gpu", Count: 2}},
			{Depth: 1, Kind: "Job", Name: "job", Status: "active", Age: age, Missing: []facts.MissingChild{{Role: facts.RoleSubmitter}}},
		},
	}}
	want := &report.Report{
		Headline: "RayJob ml/job is not ready, and what could be read does not say why.",
		Notes:    []string{"Not everything could be read, so a cause may be missing: the API server gave no usable answer; you may not list events."},
		Subjects: []report.Subject{{Kind: "RayJob", Namespace: "ml", Name: "job", Judged: true, Tree: []string{
			"RayJob ml/job: Initializing, 20m old",
			"├─ RayCluster train: not ready, 20m old",
			"│  ├─ Pod head (head): Running, 20m old",
			`│  └─ Pod worker-a and 1 more (worker group "gpu"): CrashLoopBackOff, 20m old`,
			"└─ Job job: active, 20m old; missing: submitter",
		}}},
	}
	if diff := cmp.Diff(want, Report([]explain.Explanation{found}, []string{"you may not list events"}, Headline(found))); diff != "" {
		t.Error(diff)
	}
}
