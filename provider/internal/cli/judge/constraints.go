package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// maxTemplateMemory stops an endless template that would use up the machine's memory before its time is over.
const maxTemplateMemory = 1 << 30

// compile returns the engine, and notes on what it does not evaluate.
func (p policy) compile(ctx context.Context, answerer engine.Answerer) (*engine.Engine, []string, error) {
	if len(p.constraints) == 0 {
		rules, err := engine.New(ctx, engine.Options{Answerer: answerer, Constraints: p.ours})
		return rules, nil, err
	}
	rules, err := engine.New(ctx, engine.Options{Answerer: answerer, Constraints: []*unstructured.Unstructured{}})
	if err != nil {
		return nil, nil, err
	}
	unusedTemplates, err := p.addTemplates(ctx, rules)
	if err != nil {
		return nil, nil, err
	}
	unusedConstraints, err := p.addConstraints(ctx, rules)
	if err != nil {
		return nil, nil, err
	}
	off, err := p.leftOff()
	return rules, slices.Concat(engine.Disagreements(p.ours), off, manifest.Merge(unusedTemplates), manifest.Merge(unusedConstraints)), err
}

func (p policy) addTemplates(ctx context.Context, rules *engine.Engine) (unused []manifest.Note, err error) {
	for _, template := range p.templates {
		place := placeOf(template)
		if kindDefinedBy(template) == engine.Kind {
			if err := engine.CheckTemplate(ctx, template.Unstructured); err != nil {
				return nil, refusal(template, err)
			}
			unused = append(unused, manifest.Note{Place: place, Text: fmt.Sprintf("raygate runs its built-in template %s, not the one in %s.", engine.Kind, place)})
			continue
		}
		own := engine.OwnTemplate{Unstructured: template.Unstructured, Place: place, Timeout: p.timeout, MaxMemory: maxTemplateMemory}
		if err := rules.AddTemplate(ctx, own); err != nil {
			return nil, refusal(template, err)
		}
	}
	return unused, nil
}

func (p policy) addConstraints(ctx context.Context, rules *engine.Engine) (unused []manifest.Note, err error) {
	for _, constraint := range p.constraints {
		if err := rules.ValidateConstraint(constraint.Unstructured); err != nil {
			return nil, refusal(constraint, err)
		}
		// A constraint for other kinds, such as Pods, is sound. One that is about Ray and can match nothing has a mistake.
		written, place := matchOf(constraint.Unstructured), placeOf(constraint)
		switch why := whyUnmatchable(written); {
		case why != "" && isMeantForRay(written):
			return nil, refusal(constraint, errors.New(why))
		case why != "":
			unused = append(unused, manifest.Note{Place: place, Text: fmt.Sprintf("The constraint in %s matches no kind that raygate judges.", place)})
		}
		if constraint.GetKind() == engine.Kind {
			continue
		}
		if err := rules.AddConstraint(ctx, constraint.Unstructured); err != nil {
			return nil, refusal(constraint, err)
		}
	}
	if len(unused) == len(p.constraints) {
		return nil, fmt.Errorf("--constraints: nothing would be checked. %s", manifest.Merge(unused)[0])
	}
	return unused, rules.SetConstraints(ctx, p.ours)
}

// whyUnmatchable is empty if the match can select a workload.
func whyUnmatchable(written match.Match) string {
	switch {
	case !slices.ContainsFunc(kinds.All(), func(kind kinds.Kind) bool { return kind.IsMatchedBy(written.Kinds) }):
		return fmt.Sprintf("match.kinds selects none of %s. KubeRay's kinds are in the group %s", strings.Join(kinds.All().Names(), ", "), kinds.RayGroup)
	case !slices.Contains([]apiextensionsv1.ResourceScope{"", "*", apiextensionsv1.NamespaceScoped}, written.Scope):
		return fmt.Sprintf("match.scope is %q, but workloads are Namespaced", written.Scope)
	case len(written.Namespaces) == 1 && written.Namespaces[0] == "":
		return "match.namespaces lists only an empty name. Leave it out to match every namespace"
	}
	return ""
}

func isMeantForRay(written match.Match) bool {
	return len(written.Kinds) == 0 || slices.ContainsFunc(written.Kinds, func(rule match.Kinds) bool {
		return slices.ContainsFunc(slices.Concat(rule.APIGroups, rule.Kinds), func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "ray") })
	})
}

// leftOff says which of raygate's checks no constraint makes.
func (p policy) leftOff() ([]string, error) {
	if len(p.ours) == 0 {
		return []string{"--constraints leaves off all of raygate's own checks. Add " + enforcingPath + " to it for those."}, nil
	}
	off, err := engine.Codes()
	reports := map[string]bool{}
	for _, constraint := range p.ours {
		severities, _, _ := unstructured.NestedStringMap(constraint.Object, "spec", "parameters", "severities")
		off = slices.DeleteFunc(off, func(code string) bool { return severities[code] != "ignore" })
		report, _, _ := unstructured.NestedString(constraint.Object, "spec", "parameters", "report")
		reports[report] = true
	}
	if !reports["all"] && !reports["warnings"] {
		off = slices.Insert(off, 0, "all warnings")
	} else if !reports["all"] && !reports["errors"] && !reports[""] {
		off = slices.Insert(off, 0, "all errors")
	}
	if len(off) == 0 {
		return nil, err
	}
	return []string{"--constraints leaves off: " + strings.Join(off, ", ") + "."}, err
}
