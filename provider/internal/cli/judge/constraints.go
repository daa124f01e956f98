package judge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// enforcingPath is where the repository keeps the built-in constraints.
const enforcingPath = "constraints/raygate/enforce.yaml"

// policy is what a run evaluates.
type policy struct {
	// ours are constraints of kind RayGate. others are the user's own, by kind, with their templates.
	ours      []*unstructured.Unstructured
	others    map[string][]*unstructured.Unstructured
	templates map[string]*unstructured.Unstructured
	// path is where they were read from, or "" for the built-in ones.
	path string
}

func readPolicy(options Options) (p policy, err error) {
	p = policy{others: map[string][]*unstructured.Unstructured{}, templates: map[string]*unstructured.Unstructured{}, path: options.Constraints}
	switch p.path {
	case "":
		p.ours, err = builtInConstraints(options.Kinds)
		return p, err
	case manifest.Stdin:
		return p, errors.New("--constraints needs a file or a folder, not standard input")
	}
	set, err := manifest.Read([]string{p.path}, manifest.Options{Strict: true})
	if err != nil {
		return p, err
	}
	for _, file := range set.Files {
		if faults := file.Faults(); len(faults) > 0 {
			return p, errors.New("--constraints: " + faults[0].Place() + ": " + faults[0].Cause)
		}
	}
	files := map[string]string{}
	for _, object := range set.Objects() {
		title, file := object.GetKind()+" "+object.GetName(), object.Document.File.Name
		switch {
		case object.GetKind() == engine.Kind:
			if other, again := files[title]; again {
				return p, fmt.Errorf("--constraints: %s is in both %s and %s; name one set, such as %s", title, other, file, enforcingPath)
			}
			files[title], p.ours = file, append(p.ours, object.Unstructured)
		case object.GetKind() == "ConstraintTemplate":
			kind, _, _ := unstructured.NestedString(object.Object, "spec", "crd", "spec", "names", "kind")
			p.templates[kind] = object.Unstructured
		case object.GroupVersionKind().Group == "constraints.gatekeeper.sh":
			p.others[object.GetKind()] = append(p.others[object.GetKind()], object.Unstructured)
		}
	}
	// `kubectl get constraints` brings other people's too, which get a note. To skip one of raygate's would pass what it is meant to deny.
	for _, kind := range slices.Sorted(maps.Keys(p.others)) {
		if p.templates[kind] == nil && slices.ContainsFunc(p.others[kind], isRaygates) {
			return p, fmt.Errorf("--constraints: %s has raygate's constraints of kind %s, whose template is gone. Use constraints of kind %s, as in %s",
				p.path, kind, engine.Kind, enforcingPath)
		}
	}
	if len(p.ours) == 0 && !p.hasOwn() {
		return p, fmt.Errorf("--constraints: %s holds no constraint of kind %s, nor one with its ConstraintTemplate, so nothing would be checked", p.path, engine.Kind)
	}
	return p, nil
}

func isRaygates(constraint *unstructured.Unstructured) bool {
	return constraint.GetLabels()["app.kubernetes.io/part-of"] == "raygate"
}

// hasOwn says whether the user brought a template of their own, with constraints.
func (p policy) hasOwn() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(p.others)), func(kind string) bool { return p.templates[kind] != nil })
}

func (p policy) all() []*unstructured.Unstructured {
	return slices.Concat(p.ours, slices.Concat(slices.Collect(maps.Values(p.others))...))
}

// compile returns the engine, and notes on what it does not evaluate.
func (p policy) compile(ctx context.Context, answerer engine.Answerer) (*engine.Engine, []string, error) {
	rules, err := engine.New(ctx, engine.Options{Answerer: answerer, Constraints: append([]*unstructured.Unstructured{}, p.ours...)})
	if err != nil || p.path == "" {
		return rules, nil, err
	}
	notes, err := p.leftOff()
	if err != nil {
		return nil, nil, err
	}
	var skipped []manifest.Note
	for _, kind := range slices.Sorted(maps.Keys(p.others)) {
		if p.templates[kind] == nil {
			skipped = append(skipped, manifest.Note{Topic: "template", Place: kind, Text: kind + " was not evaluated, since --constraints lacks its ConstraintTemplate."})
		} else if err := rules.AddOwn(ctx, p.templates[kind], p.others[kind]); err != nil {
			skipped = append(skipped, manifest.Note{Topic: kind, Text: fmt.Sprintf("%s was not evaluated: %.300s.", kind, err)})
		}
	}
	if len(p.ours) == 0 && len(skipped) == len(p.others) {
		return nil, nil, fmt.Errorf("--constraints: nothing would be checked. %s", strings.Join(manifest.Merge(skipped), " "))
	}
	return rules, slices.Concat(engine.Disagreements(p.ours), notes, manifest.Merge(skipped)), nil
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
