package manifest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/raygate/raygate/provider/internal/manifest/kustomize"
)

// IsGiven says that the file is among the paths, and is not only read for a kustomization.
func (s *Set) IsGiven(file *File) bool { return s.given[file.path] == file }

// RenderingsOf lists the renderings that an edit of some files can change. An overlay breaks whether or not
// the user named it, so those in the rest of the repository are among them. It is not safe for concurrent use.
func (s *Set) RenderingsOf(files []*File) []*File {
	usesAny := func(paths map[string]bool) bool {
		return slices.ContainsFunc(files, func(file *File) bool { return paths[file.path] })
	}
	tops := map[string]bool{}
	var found []*kustomization
	for _, file := range files {
		if top := s.repositoryOf(file); top != "" && !tops[top] {
			tops[top], found = true, append(found, s.kustomizationsIn(top)...)
		}
	}
	var others []*rendering
	for _, k := range roots(found) {
		if usesAny(k.listed()) && !slices.ContainsFunc(s.renderings, func(file *File) bool { return file.rendering.kustomization == k }) {
			others = append(others, &rendering{kustomization: k})
		}
	}
	rendered := s.render(others)
	for _, file := range rendered {
		file.Environment = s.environmentOf(file)
	}
	return slices.DeleteFunc(slices.Concat(s.renderings, rendered), func(file *File) bool { return !usesAny(file.rendering.uses) })
}

// repositoryOf is the folder in which to look for overlays: git's working tree. Without one it is the working directory
// if that is above the base, or else the folder that holds the base, or "" if no kustomization lies beside or above the file.
func (s *Set) repositoryOf(file *File) (top string) {
	here, base := RealPath("."), ""
	for folder := filepath.Dir(file.path); !file.Stdin && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return nameFrom(".", folder)
		}
		if base == "" && s.kustomizations.at(nameFrom(".", folder)) != nil {
			base = folder
		}
		if base != "" && (folder == here || folder == base || folder == filepath.Dir(base)) {
			top = nameFrom(".", folder)
		}
	}
	return top
}

// kustomizationsIn also looks in hidden folders, such as .k8s. It passes over what it cannot read, since the user did not name it.
func (s *Set) kustomizationsIn(top string) (found []*kustomization) {
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case name == top:
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules" || s.excluded(name)):
			return filepath.SkipDir
		case kustomize.IsKustomization(name):
			if k := s.kustomizations.at(filepath.Dir(name)); k != nil {
				found = append(found, k)
			}
		}
		return nil
	})
	return found
}

// Uses says whether a rendering is made from the file.
func (f *File) Uses(source *File) bool { return f.rendering.uses[source.path] }

// RenderWith renders each again, as it would be if the edited files were saved.
func (s *Set) RenderWith(renderings, edited []*File) []*File {
	byPath := map[string]*File{}
	for _, file := range edited {
		byPath[file.path] = file
	}
	var again []*rendering
	for _, file := range renderings {
		r := file.rendering
		again = append(again, &rendering{kustomization: r.kustomization, asked: r.asked, faults: r.faults, edited: byPath})
	}
	files := s.render(again)
	for i, file := range files {
		// A repair changes only workloads.
		if file.Environment = renderings[i].Environment; file.Environment != nil {
			findRenamed(slices.DeleteFunc(file.Objects(), func(o *Object) bool { return !isWorkload(o.GroupVersionKind()) }), file.Environment.objects)
		}
	}
	return files
}
