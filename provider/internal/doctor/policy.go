package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/installation"
	"github.com/raygate/raygate/templates"
)

// Gatekeeper audits each minute by default, and a large cluster takes a while.
const staleAudit = time.Hour

// policyObject is what doctor reads of a ConstraintTemplate or a constraint.
type policyObject struct {
	Kind              string `json:"kind"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		CRD struct {
			Spec struct {
				Names struct {
					Kind string `json:"kind"`
				} `json:"names"`
			} `json:"spec"`
		} `json:"crd"`
		Targets []struct {
			Code []any `json:"code"`
		} `json:"targets"`

		EnforcementAction string `json:"enforcementAction"`
		Parameters        struct {
			Report     string `json:"report"`
			FailClosed bool   `json:"failClosed"`
		} `json:"parameters"`
	} `json:"spec"`
	Status struct {
		ByPod []struct {
			ObservedGeneration int64     `json:"observedGeneration"`
			Errors             []message `json:"errors"`
		} `json:"byPod"`
		AuditTimestamp metav1.Time `json:"auditTimestamp"`
		Violations     []message   `json:"violations"`
	} `json:"status"`
}

type message struct {
	Message string `json:"message"`
}

func decodePolicy(object map[string]any) (policyObject, error) {
	var decoded policyObject
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(object, &decoded)
	return decoded, err
}

// loadError says why Gatekeeper is not acting on the object.
func (p *policyObject) loadError() error {
	loaded := false
	for _, pod := range p.Status.ByPod {
		if len(pod.Errors) > 0 {
			return errors.New("Gatekeeper reports: " + pod.Errors[0].Message)
		}
		loaded = loaded || pod.ObservedGeneration == p.Generation
	}
	if !loaded {
		return errors.New("no Gatekeeper pod has loaded it")
	}
	return nil
}

func shippedTemplates() ([]policyObject, error) {
	names, err := fs.Glob(templates.FS, "*.yaml")
	shipped := make([]policyObject, len(names))
	for i, name := range names {
		text, readErr := templates.FS.ReadFile(name)
		err = errors.Join(err, readErr, yaml.Unmarshal(text, &shipped[i]))
	}
	return shipped, err
}

func (e *exam) readGatekeeperLog() string {
	return fmt.Sprintf("If it lasts, see why: kubectl -n %s logs -l gatekeeper.sh/system=yes", e.Gatekeeper.Namespace)
}

func (e *exam) checkTemplates(ctx context.Context) Result {
	resource := e.dynamic.Resource(schema.GroupVersionResource{Group: "templates.gatekeeper.sh", Version: "v1", Resource: "constrainttemplates"})
	var other []string
	for _, want := range e.shipped {
		object, err := resource.Get(ctx, want.Name, metav1.GetOptions{})
		if err != nil {
			return missing("ConstraintTemplate "+want.Name, err, reinstall)
		}
		found, err := decodePolicy(object.Object)
		if err == nil {
			err = found.loadError()
		}
		if err != nil {
			return result(Failed, "ConstraintTemplate %s: %v", want.Name, err).mend("%s", e.readGatekeeperLog())
		}
		if !reflect.DeepEqual(found.Spec.Targets, want.Spec.Targets) {
			other = append(other, want.Name)
		}
	}
	if len(other) > 0 {
		return result(Warning, "the Rego of %s is not this release's", strings.Join(other, ", ")).
			mend("Repairs use the Rego built into raygate, so install the chart, the image and this command from one release.")
	}
	return result(OK, "all %d are loaded", len(e.shipped))
}

func (e *exam) checkConstraints(ctx context.Context) Result {
	var absent []string
	for _, template := range e.shipped {
		kind := template.Spec.CRD.Spec.Names.Kind
		list, err := e.dynamic.Resource(installation.ConstraintResource(kind)).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) || err == nil && len(list.Items) == 0 {
			absent = append(absent, kind)
			continue
		} else if err != nil {
			return unreadable("the "+kind+" constraints", err)
		}
		for _, item := range list.Items {
			constraint, err := decodePolicy(item.Object)
			if err != nil {
				return unreadable("constraint "+item.GetName(), err)
			}
			e.constraints = append(e.constraints, constraint)
		}
	}
	if drift := e.compareConstraints(); drift.Status != OK {
		return drift
	}
	actions := map[string]int{}
	for _, constraint := range e.constraints {
		if err := constraint.loadError(); err != nil {
			return result(Failed, "constraint %s: %v", constraint.Name, err).mend("%s", e.readGatekeeperLog())
		}
		actions[constraint.action()]++
	}
	if len(absent) > 0 {
		found := result(Warning, "there is no constraint of kind %s", strings.Join(absent, ", "))
		if len(e.constraints) == 0 {
			found.Status = Failed
		}
		return found.mend("Set constraints.create=true, or kubectl apply -f constraints/enforce")
	}
	return result(OK, "%d in force: %d deny, %d warn, %d only audit", len(e.constraints), actions["deny"], actions["warn"], actions["dryrun"])
}

func (p *policyObject) action() string {
	if p.Spec.EnforcementAction == "" {
		return "deny"
	}
	return p.Spec.EnforcementAction
}

// compareConstraints looks for the constraints that the installation asks for.
func (e *exam) compareConstraints() Result {
	drift := Result{Status: OK}
	if e.spec == nil {
		return drift
	}
	for _, item := range e.spec.Constraints.Items {
		i := slices.IndexFunc(e.constraints, func(c policyObject) bool { return c.Kind == item.GetKind() && c.Name == item.GetName() })
		if i < 0 {
			return result(Failed, "constraint %s does not exist", item.GetName()).
				mend("raygate creates it once its template and the Provider work; its log says what stops it: %s", e.readLog())
		}
		if want, err := decodePolicy(item.Object); err == nil && want.action() != e.constraints[i].action() {
			drift = result(Warning, "constraint %s has action %s, but was installed with %s", want.Name, e.constraints[i].action(), want.action()).
				mend("To undo the edit, kubectl delete %s %s; raygate creates it again.", strings.ToLower(item.GetKind()), want.Name)
		}
	}
	return drift
}

func (e *exam) checkAudit(context.Context) Result {
	if len(e.constraints) == 0 {
		return result(Skipped, "there is no constraint")
	}
	var last time.Time
	for _, constraint := range e.constraints {
		for _, violation := range constraint.Status.Violations {
			if strings.HasPrefix(violation.Message, providerUnavailable) {
				return result(Failed, "the last audit reported %s", violation.Message).mend("Let Gatekeeper's audit pod reach raygate. %s", e.reachProvider())
			}
		}
		if at := constraint.Status.AuditTimestamp.Time; at.After(last) {
			last = at
		}
	}
	if time.Since(last) > staleAudit {
		return result(Warning, "Gatekeeper has not audited raygate's constraints in the last hour").
			mend("The first audit takes a minute or two. Otherwise check Deployment gatekeeper-audit; raygate audit works without it.")
	}
	return result(OK, "last ran %s ago", time.Since(last).Round(time.Second))
}
