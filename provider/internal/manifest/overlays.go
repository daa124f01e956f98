package manifest

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

// kustomization is what one that was found in a folder, and not rendered, does to the files around it. Paths are real ones.
type kustomization struct {
	// folder is as the user would write it.
	folder                         string
	resources, components, patches []string
	// images are the repositories that it replaces.
	images []string
	// changesRay says that it has other edits for Ray objects.
	changesRay bool
}

var (
	tagOrDigest = regexp.MustCompile(`(:[^/:@]*)?(@.*)?$`)
	rayTarget   = regexp.MustCompile(`kind["']?: *["']?Ray`)
)

func isKustomization(name string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "kustomization"}, strings.ToLower(filepath.Base(name)))
}

func readKustomization(name string, root *yamltree.Node, text string) *kustomization {
	k := &kustomization{folder: filepath.Dir(name), changesRay: rayTarget.MatchString(text)}
	for list, into := range map[string]*[]string{
		"resources": &k.resources, "bases": &k.resources, "components": &k.components,
		"patches": &k.patches, "patchesStrategicMerge": &k.patches, "patchesJson6902": &k.patches,
	} {
		eachAt(root, list+"[]", "", func(item *yamltree.Node, _ string) {
			if path := item.String("path") + item.Resolve().Text; path != "" {
				*into = append(*into, RealPath(filepath.Join(k.folder, path)))
			}
		})
	}
	slices.Sort(k.patches)
	eachAt(root, "images[]", "", func(item *yamltree.Node, _ string) { k.images = append(k.images, item.String("name")) })
	return k
}

// applyOverlays forgets the objects of patches, which are fragments, and marks what an overlay changes in its bases.
func (s *Set) applyOverlays(files map[string]*File) {
	var all []*kustomization
	byFolder := map[string]*kustomization{}
	for _, file := range s.Files {
		for _, document := range file.Documents {
			if k := document.kustomization; k != nil {
				all, byFolder[RealPath(k.folder)] = append(all, k), k
				for _, patch := range k.patches {
					k.changesRay = s.dropPatch(files[patch], file, k) || k.changesRay
				}
			}
		}
	}
	for _, overlay := range all {
		edits := reach(overlay, byFolder, func(k *kustomization) []string { return k.components })
		for _, base := range reach(overlay, byFolder, func(k *kustomization) []string { return slices.Concat(k.resources, k.components) }) {
			for _, path := range base.resources {
				if file := files[path]; file != nil && !file.isStrict() {
					s.markChanged(file, overlay, edits)
				}
			}
		}
	}
}

// reach returns a kustomization and all that it leads to.
func reach(from *kustomization, byFolder map[string]*kustomization, next func(*kustomization) []string) []*kustomization {
	found := []*kustomization{from}
	for i := 0; i < len(found); i++ {
		for _, path := range next(found[i]) {
			if k := byFolder[path]; k != nil && !slices.Contains(found, k) {
				found = append(found, k)
			}
		}
	}
	return found
}

func (s *Set) markChanged(file *File, overlay *kustomization, edits []*kustomization) {
	for _, object := range file.Objects() {
		changed := false
		for _, k := range edits {
			for _, image := range object.images {
				if slices.Contains(k.images, tagOrDigest.ReplaceAllString(image.Value, "")) {
					object.Unrendered.Fields = append(object.Unrendered.Fields, image)
					changed = true
				}
			}
			if k.changesRay && object.isRay() {
				object.Unrendered.PatchedBy = overlay.folder
				changed = true
			}
		}
		if changed {
			s.note("base", file.Name, "%s is changed by a kustomization, so it was checked only in part. Check the result with `raygate check -k %s`.", file.Name, ShellWord(overlay.folder))
		}
	}
}

// dropPatch reports whether the patch is for a workload.
func (s *Set) dropPatch(patch, listedIn *File, k *kustomization) bool {
	if patch == nil {
		return false
	}
	for _, document := range patch.Documents {
		patch.patchesRay = patch.patchesRay || slices.ContainsFunc(document.Objects, func(o *Object) bool { return isWorkload(o.GroupVersionKind()) })
		document.Objects = nil
	}
	if patch.patchesRay {
		s.note("patch", patch.Name, "%s is a patch in %s and was skipped. Check the result with `raygate check -k %s`.", patch.Name, listedIn.Name, ShellWord(k.folder))
	}
	return patch.patchesRay
}
