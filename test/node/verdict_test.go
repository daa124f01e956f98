//go:build node

package node

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// judge asks raygate about every workload before any exists, as admission would, and returns the verdicts by case.
// The cluster that a clusterSelector names is given as a file; all other state is read from the cluster.
func judge(t *testing.T, c *Cluster, trials []trial) map[string]stack.Verdict {
	var input, complaints bytes.Buffer
	judged := map[string]string{}
	for _, trial := range trials {
		for _, object := range trial.ray {
			input.WriteString("---\n")
			e2e.Must(t, json.NewEncoder(&input).Encode(object))
			judged[trial.Name] = object.GetKind()
		}
	}
	cmd := exec.CommandContext(t.Context(), c.Tool(tools.Raygate), "check", "--live", "--config", c.RaygateConfig, "-o", "json", "-")
	cmd.Stdin, cmd.Stderr = &input, &complaints
	output, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("raygate check: %v\n%s", err, &complaints)
	}
	var report struct {
		Findings []struct {
			stack.Finding
			Kind, Namespace string
		}
	}
	e2e.Must(t, json.Unmarshal(output, &report))
	verdicts := map[string]stack.Verdict{}
	for _, found := range report.Findings {
		if verdict := verdicts[found.Namespace]; found.Kind == judged[found.Namespace] {
			verdict.Findings = append(verdict.Findings, found.Finding)
			verdict.Denied = verdict.Denied || found.Severity == stack.Error
			verdicts[found.Namespace] = verdict
		}
	}
	return verdicts
}

// codesFor lists the findings that name a failure's cause. "Could not check" is never among them.
func codesFor(fate cases.Fate) []string {
	return map[cases.Fate][]string{
		cases.Refused:      {"pull-unauthorized", "secret-not-inherited"},
		cases.NotFound:     {"image-not-found"},
		cases.NoPlatform:   {"platform-mismatch"},
		cases.Crashes:      {"platform-mismatch"},
		cases.Incomplete:   {"image-incomplete"},
		cases.NoImage:      {"image-unusable"},
		cases.InvalidName:  {"image-invalid"},
		cases.InvalidPod:   {"image-invalid", "pod-refused"},
		cases.BadSecret:    {"secret-undecodable"},
		cases.NoAccount:    {"account-missing"},
		cases.NotMountable: {"secret-not-mountable"},
		cases.NoFinalizer:  {"finalizer-forbidden"},
	}[fate]
}

// tally counts by what the node did, not by what the table says.
type tally struct {
	sync.Mutex
	started, elsewhere, wronglyDenied, startedWithWarning int
	failed, caughtByError, caughtByWarning                int
}

func (s *tally) add(t *testing.T, one cases.Case, fates map[cases.Role]cases.Fate, verdict stack.Verdict) {
	s.Lock()
	defer s.Unlock()
	if err := one.Want.Check(verdict); err != nil {
		t.Error(err)
	}
	one.Pods = fates
	if one.Starts() {
		s.addStarted(t, fates, verdict)
		return
	}
	s.failed++
	for role, fate := range fates {
		named := func(f stack.Finding) bool { return slices.Contains(codesFor(fate), f.Code) }
		if fate.Fails() && !slices.ContainsFunc(verdict.Findings, named) {
			t.Errorf("MISSED: %s=%s, and raygate %s", role, fate, verdict)
			return
		}
	}
	if verdict.Denied {
		s.caughtByError++
	} else {
		s.caughtByWarning++
	}
}

func (s *tally) addStarted(t *testing.T, fates map[cases.Role]cases.Fate, verdict stack.Verdict) {
	if fates[cases.Head] == cases.Unwanted {
		s.elsewhere++
	} else {
		s.started++
	}
	if verdict.Denied {
		s.wronglyDenied++
		t.Errorf("FALSE DENIAL: %v, and raygate %s", fates, verdict)
	} else if len(verdict.Findings) > 0 {
		s.startedWithWarning++
		t.Logf("starts, and raygate %s", verdict)
	}
}

func (s *tally) String() string {
	caught := s.caughtByError + s.caughtByWarning
	return fmt.Sprintf("%d cases. %d start and %d are left to another cluster: %d denied, %d warned about. "+
		"%d fail: %d get the finding for their cause (%d errors, %d warnings), %d missed.",
		s.started+s.elsewhere+s.failed, s.started, s.elsewhere, s.wronglyDenied, s.startedWithWarning,
		s.failed, caught, s.caughtByError, s.caughtByWarning, s.failed-caught)
}

// scale sets a group's replicas by JSON patch, as Ray's autoscaler does.
func scale(t *testing.T, c *Cluster, object *unstructured.Unstructured, clusterSpec string, group, replicas int) {
	t.Helper()
	patch := fmt.Appendf(nil, `[{"op": "replace", "path": "%s/workerGroupSpecs/%d/replicas", "value": %d}]`, clusterSpec, group, replicas)
	e2e.Must(t, c.Client.Patch(t.Context(), object.DeepCopy(), client.RawPatch(types.JSONPatchType, patch)))
}
