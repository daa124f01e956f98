package manifest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/manifest/kustomize"
	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// rendering is what makes a File the output of a kustomization.
type rendering struct {
	*kustomization
	set *Set
	// asked says that -k names it, so that it must be rendered in full.
	asked   bool
	gaps    []kustomize.Gap
	failure *kustomize.Problem
	// uses holds the real paths of its resources and patches.
	uses map[string]bool
	// workloads identify those that it gives, by the path of each one's source and by its kind and name.
	workloads map[string]bool
	// sources holds the real path of each document's source, by the document's offset.
	sources map[int]string
	// edited are files to take in place of the set's, by real path.
	edited map[string]*File
	faults []Fault
}

// IsRendered says that the file is a kustomization's output, and Name its folder.
func (f *File) IsRendered() bool { return f.rendering != nil }

// HidesEdits says that the kustomization may change its objects in ways that could not be rendered.
func (f *File) HidesEdits() bool { return f.rendering.hidesEdits() }

func (r *rendering) hidesEdits() bool {
	if r.failure == nil {
		return r.lacks(kustomize.LacksEdits)
	}
	return slices.ContainsFunc(r.reach(), func(k *kustomization) bool { return !k.onlyLists() })
}

func (r *rendering) lacks(lack kustomize.Lack) bool {
	return slices.ContainsFunc(r.gaps, func(gap kustomize.Gap) bool { return gap.Lacks == lack })
}

// addRenderings renders what -k names, and each kustomization that was found and that no other includes.
// Those are then judged in place of the files that they are made from.
func (s *Set) addRenderings(found []foundKustomization) {
	var all []*kustomization
	places := map[*kustomization]foundKustomization{}
	for _, one := range found {
		if k := s.kustomizations.at(one.folder); k != nil && !slices.Contains(all, k) {
			all, places[k] = append(all, k), one
		}
	}
	var renderings []*rendering
	for _, name := range s.reading.Kustomizations {
		name = filepath.Clean(name)
		k := s.kustomizations.at(name)
		if k == nil {
			k = &kustomization{name: name, folder: RealPath(name), file: &outline{}}
		}
		renderings = append(renderings, &rendering{kustomization: k, asked: true})
		all, places[k] = slices.Insert(all, 0, k), foundKustomization{place: len(s.Files)}
	}
	for _, k := range roots(all) {
		if !s.reading.Strict && !slices.ContainsFunc(renderings, func(r *rendering) bool { return r.kustomization == k }) {
			renderings = append(renderings, &rendering{kustomization: k})
		}
	}
	slices.SortStableFunc(renderings, func(a, b *rendering) int { return places[a.kustomization].place - places[b.kustomization].place })
	files := s.render(renderings)
	for _, file := range files {
		s.cover(file.rendering)
		s.reportProblems(file.rendering)
	}
	s.dropPatches(all)
	for _, file := range files {
		s.Notes = append(s.Notes, file.notes()...)
		s.judgeAsWritten(file.rendering)
	}
	for _, file := range slices.Backward(files) {
		at := places[file.rendering.kustomization]
		s.Files, file.argument = slices.Insert(s.Files, at.place, file), at.argument
	}
	s.renderings = files
}

// render gives a file for each.
func (s *Set) render(renderings []*rendering) (files []*File) {
	var requests []kustomize.Request
	for _, r := range renderings {
		r.set, r.uses = s, r.listed()
		requests = append(requests, kustomize.Request{Folder: r.folder, Within: s.folders, Edits: r.replacedFiles()})
	}
	for i, result := range kustomize.Render(requests) {
		r := renderings[i]
		r.gaps, r.failure = result.Gaps, result.Failure
		if r.asked && len(r.gaps) > 0 {
			r.failure, result.Objects = &r.gaps[0].Problem, nil
		}
		for _, path := range result.Files {
			r.uses[path] = true
		}
		files = append(files, r.fileOf(result.Objects))
	}
	return files
}

// replacedFiles is what kustomize reads in place of some files: those that were edited, and those that are YAML only
// once their placeholders are filled in or masked. Any other placeholder is filled in after the rendering.
func (r *rendering) replacedFiles() map[string][]byte {
	replaced := map[string][]byte{}
	for path, file := range r.edited {
		replaced[path] = file.Data
	}
	for path := range r.uses {
		// A long file is left to the renderer, which has limits on memory and time.
		if info, err := os.Stat(path); err != nil || info.Size() > longBytes {
			continue
		}
		file := r.source(path)
		text := file.Text
		for _, d := range slices.Backward(file.Documents) {
			if d.err == nil && !d.IsAsWritten() && !isSendable(yamltree.Parse(d.Text)) {
				text = text[:d.Offset] + d.parsed + text[d.Offset+len(d.Text):]
				replaced[path] = []byte(text)
			}
		}
	}
	return replaced
}

// listed gives the real paths of the resources and patches that it names, however deep.
func (k *kustomization) listed() map[string]bool {
	paths := map[string]bool{}
	for _, reached := range k.reach() {
		for _, path := range slices.Concat(reached.resources, reached.patches) {
			paths[path] = true
		}
	}
	return paths
}

func (r *rendering) fileOf(objects []kustomize.Object) *File {
	var text strings.Builder
	r.sources = map[int]string{}
	for _, object := range objects {
		if r.asked || !r.set.isExcluded(object.Source) {
			text.WriteString("---\n")
			r.sources[text.Len()] = object.Source
			text.WriteString(object.YAML)
		}
	}
	file := &File{Name: r.name, path: r.folder, reading: r.set.reading, rendering: r}
	file.parse(text.String())
	r.workloads = map[string]bool{}
	for _, object := range file.Objects() {
		object.origin = r.originOf(object)
		if object.GetAnnotations()[kustomize.Unfilled] != "" {
			object.Object[cluster.Unrendered] = true
		}
		if r.hidesEdits() {
			object.Unrendered.PatchedBy = r.name
		}
		if isWorkload(object.GroupVersionKind()) {
			r.workloads[object.GetKind()+"/"+object.GetName()] = true
			r.workloads[cmp.Or(r.sources[object.Document.Offset], r.folder)] = true
		}
	}
	for path := range r.uses {
		if source := r.set.given[path]; source != nil && r.failure != nil && source.hasWorkloads() {
			r.workloads[path] = true
		}
	}
	return file
}

// nameOf spells a real path as the user would.
func (r *rendering) nameOf(path string) string {
	if file := r.set.given[path]; file != nil {
		return file.Name
	}
	return nameFrom(r.name, path)
}

// cover leaves it to a rendering to speak for its files. One that the user named is still judged as written too.
func (s *Set) cover(r *rendering) {
	for path := range r.uses {
		if file := s.given[path]; file != nil && !file.Named && r.failure == nil {
			file.covered = true
		}
	}
}

// judgeAsWritten is for a kustomization that gave nothing. What another overlay makes of its resources says nothing about it.
func (s *Set) judgeAsWritten(r *rendering) {
	if r.failure == nil {
		return
	}
	mayChange := r.hidesEdits()
	for path := range r.uses {
		file := s.given[path]
		if file == nil || file.Named {
			continue
		}
		file.covered = false
		for _, object := range file.Objects() {
			if mayChange {
				object.Unrendered.PatchedBy = r.name
			}
		}
	}
}

// dropPatches forgets the objects of patches, which are fragments.
func (s *Set) dropPatches(all []*kustomization) {
	for _, k := range all {
		for _, path := range k.patches {
			patch := s.given[path]
			if patch == nil {
				continue
			}
			if patch.hasWorkloads() && !patch.covered {
				s.note("patch", patch.Name, "%s is a patch of the kustomization in %s, and was not judged by itself.", patch.Name, k.name)
			}
			for _, document := range patch.Documents {
				document.Objects = nil
			}
		}
	}
}

func (f *File) hasWorkloads() bool {
	return slices.ContainsFunc(f.Written(), func(o *Object) bool { return isWorkload(o.GroupVersionKind()) })
}
