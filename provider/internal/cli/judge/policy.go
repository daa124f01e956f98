package judge

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/manifest"
	"github.com/raygate/raygate/provider/internal/redact"
)

// enforcingPath is where the repository keeps the built-in constraints.
const enforcingPath = "constraints/raygate/enforce.yaml"

// policy is what a run evaluates.
type policy struct {
	// ours are the constraints of kind RayGate, from --constraints or built in.
	ours []*unstructured.Unstructured
	// constraints and templates are all that --constraints names.
	constraints, templates []*manifest.Object
	timeout                time.Duration
}

func readPolicy(options Options) (p policy, err error) {
	switch options.Constraints {
	case "":
		p.ours, err = builtInConstraints(options.Kinds)
	case manifest.Stdin:
		err = errors.New("--constraints needs a file or a folder, not standard input")
	default:
		p, err = readConstraints(options.Constraints)
	}
	if err != nil {
		return p, err
	}
	p.timeout = options.Config.Deadline.Duration
	for _, constraint := range p.ours {
		askAboutOperator(constraint)
	}
	return p, nil
}

// askAboutOperator turns on a finding that RayGate gives only where it has a severity, since a report can say it once.
// A constraint that has no place for it is refused later, with the cause.
func askAboutOperator(constraint *unstructured.Unstructured) {
	field := []string{"spec", "parameters", "severities", report.OperatorNotFound}
	if _, isSet, _ := unstructured.NestedFieldNoCopy(constraint.Object, field...); !isSet {
		_ = unstructured.SetNestedField(constraint.Object, string(report.Warning), field...)
	}
}

func readConstraints(path string) (p policy, err error) {
	set, err := manifest.Read([]string{path}, manifest.Options{Strict: true, RequireType: true})
	if err != nil {
		return p, err
	}
	for _, file := range set.Files {
		if faults := file.Faults(); len(faults) > 0 {
			return p, errors.New("--constraints: " + faults[0].Place() + ": " + faults[0].Cause)
		}
	}
	for _, object := range set.Objects() {
		if err := p.add(object); err != nil {
			return p, err
		}
	}
	if len(p.constraints)+len(p.templates) == 0 {
		return p, fmt.Errorf("--constraints: %s holds no constraint, so nothing would be checked", path)
	}
	return p, p.checkPairs()
}

// add passes over what is no policy, since manifests may lie in the same folder.
func (p *policy) add(object *manifest.Object) error {
	// Where a --- is missing, the object that was lost may be a policy.
	for _, fault := range object.Faults() {
		if fault.Code == manifest.KeyDuplicate && fault.Field == "kind" {
			return errors.New("--constraints: " + fault.Place() + ": " + fault.Cause)
		}
	}
	list := &p.constraints
	switch manifest.PolicyGroup(object.GroupVersionKind()) {
	case "":
		return nil
	case manifest.TemplateGroup:
		list = &p.templates
	}
	// Only the last of two would count. RayGate's template comes in two forms, and neither is run.
	for _, earlier := range *list {
		if earlier.GetKind() == object.GetKind() && earlier.GetName() == object.GetName() && kindDefinedBy(object) != engine.Kind {
			if reflect.DeepEqual(earlier.Object["spec"], object.Object["spec"]) {
				return nil
			}
			return refusal(object, fmt.Errorf("%s has another of that name; name one set, such as %s", placeOf(earlier), enforcingPath))
		}
	}
	*list = append(*list, object)
	if object.GetKind() == engine.Kind {
		p.ours = append(p.ours, object.Unstructured)
	}
	return nil
}

// checkPairs refuses a constraint with no template and a template with no constraint, since neither checks anything.
func (p policy) checkPairs() error {
	var errs []error
	for _, constraint := range p.constraints {
		kind := constraint.GetKind()
		switch {
		case kind == engine.Kind, slices.ContainsFunc(p.templates, func(template *manifest.Object) bool { return kindDefinedBy(template) == kind }):
		case constraint.GetLabels()["app.kubernetes.io/part-of"] == "raygate":
			errs = append(errs, refusal(constraint, fmt.Errorf("it is raygate's, of kind %s, whose template is gone. Use constraints of kind %s, as in %s", kind, engine.Kind, enforcingPath)))
		default:
			errs = append(errs, refusal(constraint, fmt.Errorf("no ConstraintTemplate defines the kind %s. Add the template, correct the kind, or leave the constraint out", kind)))
		}
	}
	for _, template := range p.templates {
		kind := kindDefinedBy(template)
		if !slices.ContainsFunc(p.constraints, func(constraint *manifest.Object) bool { return constraint.GetKind() == kind }) {
			errs = append(errs, refusal(template, fmt.Errorf("no constraint has its spec.crd.spec.names.kind, %q, so it would never run. Add one, or leave the template out", kind)))
		}
	}
	return errors.Join(errs...)
}

func kindDefinedBy(template *manifest.Object) string {
	kind, _, _ := unstructured.NestedString(template.Object, "spec", "crd", "spec", "names", "kind")
	return kind
}

func placeOf(object *manifest.Object) string { return object.Position("").Place() }

// sourceLine is how OPA quotes the line of an error, with a caret below it.
var sourceLine = regexp.MustCompile(`\n\t.*\n\t *\^`)

// refusal says which template or constraint cannot be used, and why. It quotes neither Rego nor a parameter, which may be secret.
func refusal(object *manifest.Object, why error) error {
	cause := redact.URLs(sourceLine.ReplaceAllString(why.Error(), ""))
	if object.GetKind() != engine.Kind {
		cause = engine.HideParameters(object.Unstructured, cause)
	}
	return fmt.Errorf("--constraints: %s: %s: %s", placeOf(object), strings.TrimSpace(object.GetKind()+" "+object.GetName()), cause)
}

// hasOwn says whether a constraint of the user's own templates has that name, which is the code of its findings.
func (p policy) hasOwn(name string) bool {
	return slices.ContainsFunc(p.constraints, func(c *manifest.Object) bool { return c.GetKind() != engine.Kind && c.GetName() == name })
}

func (p policy) all() []*unstructured.Unstructured {
	all := slices.Clone(p.ours)
	for _, constraint := range p.constraints {
		if constraint.GetKind() != engine.Kind {
			all = append(all, constraint.Unstructured)
		}
	}
	return all
}
