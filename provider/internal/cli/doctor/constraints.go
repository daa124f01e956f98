package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/server/installation"
)

// combinedKind is the template that has the rules of all the others.
const combinedKind = "RayGate"

// constraint is what doctor reads of a constraint.
type constraint struct {
	Kind              string `json:"kind"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		EnforcementAction string      `json:"enforcementAction"`
		Match             match.Match `json:"match"`
		Parameters        struct {
			Report     string            `json:"report"`
			FailClosed bool              `json:"failClosed"`
			Severities map[string]string `json:"severities"`
		} `json:"parameters"`
	} `json:"spec"`
	Status struct {
		ByPod          podStatuses `json:"byPod"`
		AuditTimestamp metav1.Time `json:"auditTimestamp"`
		Violations     []message   `json:"violations"`
	} `json:"status"`

	object *unstructured.Unstructured
	// codes are those of its template.
	codes []string
}

func decodeConstraint(object *unstructured.Unstructured) (constraint, error) {
	var decoded constraint
	text, err := object.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	decoded.object = object
	return decoded, err
}

func (c *constraint) action() string {
	return cmp.Or(c.Spec.EnforcementAction, "deny")
}

// reports says whether the constraint reports a code in a finding to which the rule gave that severity.
func (c *constraint) reports(code, severity string) bool {
	severity = cmp.Or(c.Spec.Parameters.Severities[code], severity)
	report := cmp.Or(c.Spec.Parameters.Report, "errors")
	return slices.Contains(c.codes, code) && severity != "ignore" && (report == "all" || report == severity+"s")
}

// matchesKind says whether match.kinds lets the kind through, as an empty one does.
func (c *constraint) matchesKind(kind kinds.Kind) bool {
	return matches(match.Match{Kinds: c.Spec.Match.Kinds}, kind, &corev1.Namespace{})
}

// listConstraints returns the constraints of every kind of raygate's that the cluster serves. It goes on past a kind that it cannot read.
func (c *checker) listConstraints(ctx context.Context) ([]constraint, error) {
	var all []constraint
	var errs []error
	for _, template := range c.shipped {
		resource := installation.ConstraintResource(template.kind())
		list, err := c.dynamic.Resource(resource).List(ctx, metav1.ListOptions{})
		if err != nil {
			if c.mayServe(resource) {
				errs = append(errs, err)
			}
			continue
		}
		for _, item := range list.Items {
			found, err := decodeConstraint(&item)
			if err != nil {
				errs = append(errs, fmt.Errorf("constraint %s: %w", item.GetName(), err))
				continue
			}
			found.codes = template.codes()
			all = append(all, found)
		}
	}
	return all, cmp.Or(errs...)
}

func (c *checker) hasConstraint(kind string) bool {
	return slices.ContainsFunc(c.constraints, func(found constraint) bool { return found.Kind == kind })
}

func (c *checker) checkConstraints(context.Context) Result {
	if c.constraintsErr != nil {
		return unreadable("raygate's constraints", c.constraintsErr)
	}
	if drift := c.compareConstraints(); drift.Status != OK {
		return drift
	}
	if len(c.constraints) == 0 {
		return result(Failed, "there is no constraint of raygate's kinds").
			withRemedy("Set constraints.create=true, or apply templates/ and then constraints/raygate/enforce.yaml.")
	}
	actions := map[string]int{}
	for _, found := range c.constraints {
		if err := found.Status.ByPod.loadError(found.Generation); err != nil {
			return result(Failed, "constraint %s: %v", found.Name, err).withRemedy("%s", c.gatekeeperLogRemedy())
		}
		actions[found.action()]++
	}
	var absent []string
	for _, template := range c.shipped {
		if kind := template.kind(); kind != combinedKind && !c.hasConstraint(kind) && !c.hasConstraint(combinedKind) {
			absent = append(absent, kind)
		}
	}
	if len(absent) > 0 {
		return result(Warning, "there is no constraint of kind %s", strings.Join(absent, ", ")).
			withRemedy("Set constraints.create=true, or kubectl apply -f constraints/enforce")
	}
	return result(OK, "%d in force: %d deny, %d warn, %d only audit", len(c.constraints), actions["deny"], actions["warn"], actions["dryrun"])
}

// compareConstraints looks for the constraints that the installation asks for.
func (c *checker) compareConstraints() Result {
	drift := Result{Status: OK}
	if c.spec == nil {
		return drift
	}
	for _, item := range c.spec.Constraints.Items {
		i := slices.IndexFunc(c.constraints, func(found constraint) bool { return found.Kind == item.GetKind() && found.Name == item.GetName() })
		if i < 0 {
			return result(Failed, "constraint %s does not exist", item.GetName()).
				withRemedy("raygate creates it once its template and the Provider work; its log says what stops it: %s", c.logCommand())
		}
		if want, err := decodeConstraint(&item); err == nil && want.action() != c.constraints[i].action() {
			drift = result(Warning, "constraint %s has action %s, but was installed with %s", want.Name, c.constraints[i].action(), want.action()).
				withRemedy("To undo the edit, kubectl delete %s %s; raygate creates it again.", strings.ToLower(item.GetKind()), want.Name)
		}
	}
	return drift
}

func skippedWithoutConstraints() Result {
	return result(Skipped, "there is no constraint")
}
