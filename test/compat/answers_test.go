package compat_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

func TestAnswers(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		if r.recording {
			r.record(t, "answers.yaml", r.run(t, 0, tools.Raygate, "answers", "--assume-complete", "--config", "config.yaml", "manifests"))
		}
		t.Run("five templates", func(t *testing.T) {
			output := r.gator(t, "constraints/enforce")
			r.record(t, "gator.txt", output)
			if diff := cmp.Diff(parseViolations(t, r.read(t, "gator.txt")), parseViolations(t, output)); diff != "" {
				t.Errorf("violations (-released +today):\n%s", diff)
			}
		})
		t.Run("RayGate", func(t *testing.T) {
			released := withoutEchoes(parseViolations(t, r.read(t, "gator.txt")))
			today := slices.DeleteFunc(parseViolations(t, r.gator(t, "constraints/raygate/enforce.yaml")), func(v violation) bool {
				return !r.hadCode(v.Code)
			})
			if diff := cmp.Diff(withoutConstraints(released), withoutConstraints(today)); diff != "" {
				t.Errorf("violations (-released +today):\n%s", diff)
			}
		})
	})
}

// gator judges the release's manifests by its answers and today's templates.
// It returns sorted lines of the form "action object [constraint] message".
func (r release) gator(t *testing.T, constraints string) []byte {
	t.Helper()
	var results []struct {
		Msg, EnforcementAction      string
		Constraint, ViolatingObject *unstructured.Unstructured
	}
	e2e.Must(t, json.Unmarshal(r.run(t, 1, tools.Gator, "test", "-o", "json",
		"-f", inCheckout(t, "templates/gator"), "-f", inCheckout(t, constraints), "-f", "answers.yaml", "-f", "manifests"), &results))
	var lines []string
	for _, result := range results {
		lines = append(lines, fmt.Sprintf("%s %s [%s] %s\n", result.EnforcementAction, result.ViolatingObject.GetName(), result.Constraint.GetName(), result.Msg))
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, ""))
}

// violation is a line of gator.txt without the message's wording.
type violation struct{ Action, Object, Code, Field, Constraint string }

func parseViolations(t *testing.T, text []byte) []violation {
	t.Helper()
	var violations []violation
	for line := range strings.Lines(string(text)) {
		parts := strings.SplitN(strings.TrimSpace(line), " ", 4)
		finding, ok := stack.ParseFinding("", parts[len(parts)-1])
		if !ok {
			t.Fatalf("not a finding: %s", line)
		}
		violations = append(violations, violation{parts[0], parts[1], finding.Code, finding.Field, parts[2]})
	}
	slices.SortFunc(violations, func(a, b violation) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return violations
}

// withoutEchoes drops pull-unverified for an image that is denied. RayGate gives one message for one cause.
func withoutEchoes(violations []violation) []violation {
	return slices.DeleteFunc(slices.Clone(violations), func(v violation) bool {
		return v.Code == "pull-unverified" && slices.ContainsFunc(violations, func(other violation) bool {
			return other.Action == "deny" && other.Object == v.Object && other.Field == v.Field
		})
	})
}

func withoutConstraints(violations []violation) []violation {
	for i := range violations {
		violations[i].Constraint = ""
	}
	return violations
}
