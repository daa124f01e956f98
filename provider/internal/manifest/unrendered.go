package manifest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/raygate/raygate/provider/internal/manifest/kustomize"
	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// reportProblems names what was not rendered. As for a broken file in a folder, that fails the run only if it is a mistake
// and Ray is concerned. Real repositories are full of remote bases, charts and absent secrets, and those only warn.
func (s *Set) reportProblems(r *rendering) {
	const notRendered, leftOut = "cannot render the kustomization", "this part of the kustomization was left out, and is not checked"
	if r.failure == nil && len(r.gaps) == 0 {
		return
	}
	// inspect is spared here, since it would read what has just passed a limit.
	if r.asked {
		r.faults = append(r.faults, r.faultOf(FileUnreadable, notRendered, *r.failure))
		return
	}
	aboutRay, isTemplate := r.inspect()
	report := func(problem kustomize.Problem, what string) {
		switch fault, mistake := r.faultOf(Unrendered, what, problem), problem.Mistake && !isTemplate; {
		case mistake && aboutRay:
			r.faults = append(r.faults, r.faultOf(FileUnreadable, what, problem))
		case mistake || aboutRay:
			r.faults = append(r.faults, fault)
		default:
			s.note("unrendered", r.name, "The kustomization in %s names no Ray object, and was not rendered in full. %s: %s.", r.name, fault.Place(), problem.Cause)
		}
	}
	for _, gap := range r.gaps {
		report(gap.Problem, leftOut)
	}
	if r.failure != nil {
		report(*r.failure, notRendered)
	}
}

func (r *rendering) faultOf(code, what string, problem kustomize.Problem) Fault {
	return Fault{Code: code, Cause: what + ": " + problem.Cause, Position: Position{File: r.nameOf(problem.File), Line: problem.Line}}
}

// inspect says whether any of its files speaks of Ray, and whether any is a template that must be filled in before kustomize can read it.
func (r *rendering) inspect() (aboutRay, isTemplate bool) {
	for _, k := range r.reach() {
		// One that does not parse may have been meant to include anything.
		isBroken := k.root == nil && len(yamltree.Split(k.file.text)) > 0
		aboutRay = aboutRay || k.namesRay() || isBroken && slices.ContainsFunc(r.set.Files, (*File).hasWorkloads)
		isTemplate = isTemplate || templatedKustomization.MatchString(k.file.text)
	}
	for path := range r.uses {
		file := r.source(path)
		aboutRay = aboutRay || file.aboutRay || file.hasWorkloads() || r.set.isLostBase(path)
		isTemplate = isTemplate || slices.ContainsFunc(file.Documents, func(d *Document) bool { return d.unrendered || !d.IsAsWritten() })
	}
	return aboutRay, isTemplate
}

// templatedKustomization matches a template's logic, or a variable in a path.
var templatedKustomization = regexp.MustCompile(`\{\{|\{%|(?m)^\s*- [\w./-]*\$`)

var rayWord = regexp.MustCompile(`\b(?i:(kube)?ray)([^a-z]|$)`)

// namesRay leaves out comments, in which a list of resources often keeps what it does not install.
func (k *kustomization) namesRay() (names bool) {
	if k.root == nil {
		return rayWord.MatchString(k.file.text)
	}
	k.root.Walk(func(node *yamltree.Node) { names = names || rayWord.MatchString(node.Text) })
	return names
}

// isLostBase says that a resource is a folder that does not exist, beside a base that holds a workload. That one may be what was meant.
func (s *Set) isLostBase(path string) bool {
	if _, err := os.Stat(path); err == nil || filepath.Ext(path) != "" {
		return false
	}
	return slices.ContainsFunc(s.Files, func(file *File) bool {
		folder := filepath.Dir(file.path)
		return filepath.Dir(folder) == filepath.Dir(path) && s.kustomizations[folder] != nil && file.hasWorkloads()
	})
}
