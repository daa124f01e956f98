package manifest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
	"github.com/raygate/raygate/provider/internal/textfile"
)

// kustomization is what a kustomization's file lists. Paths are real ones.
type kustomization struct {
	// name is its folder as the user would write it.
	name, folder string
	file         *outline
	// root is nil if the file does not parse.
	root *yamltree.Node
	// includes are its bases and components, and the kustomizations that configure its plugins.
	includes           []*kustomization
	resources, patches []string
}

// outline is a file's syntax alone.
type outline struct {
	path, text string
	documents  []outlineDocument
}

type outlineDocument struct {
	root   *yamltree.Node
	offset int
}

// readOutline gives no documents for a file that cannot be read. kustomize says why, if it needs the file.
func readOutline(path string) *outline {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > yamltree.MaxDocumentBytes {
		return &outline{path: path}
	}
	text, _ := textfile.Read(path)
	return outlineOf(path, string(text))
}

func outlineOf(path, text string) *outline {
	o := &outline{path: path, text: text}
	for _, span := range yamltree.Split(text) {
		if tree, err := yamltree.Parse(span.Text); err == nil {
			o.documents = append(o.documents, outlineDocument{tree.Root, span.Offset})
		}
	}
	return o
}

// kustomizations holds those that have been read, by their folders' real paths.
type kustomizations map[string]*kustomization

// at reads a folder's kustomization and all that it includes. It is nil if the folder has none.
func (all kustomizations) at(name string) *kustomization {
	folder := RealPath(name)
	if known, read := all[folder]; read {
		return known
	}
	files := konfig.RecognizedKustomizationFileNames()
	found := slices.IndexFunc(files, func(file string) bool {
		info, err := os.Stat(filepath.Join(folder, file))
		return err == nil && !info.IsDir()
	})
	if found < 0 {
		return nil
	}
	k := &kustomization{name: name, folder: folder, file: readOutline(RealPath(filepath.Join(folder, files[found])))}
	all[folder] = k
	if len(k.file.documents) == 0 {
		return k
	}
	k.root = k.file.documents[0].root
	for _, list := range []string{"resources", "bases", "components", "generators", "transformers", "validators"} {
		eachAt(k.root, list+"[]", "", func(item *yamltree.Node, _ string) {
			path := k.locate(item.Resolve().Text)
			if included := all.at(nameFrom(name, path)); included != nil {
				k.includes = append(k.includes, included)
			} else if list == "resources" {
				k.resources = append(k.resources, path)
			}
		})
	}
	for _, patch := range k.patchEntries() {
		if patch.path != "" {
			k.patches = append(k.patches, patch.path)
		}
	}
	return k
}

func (k *kustomization) locate(entry string) string { return RealPath(filepath.Join(k.folder, entry)) }

// nameFrom spells a real path as someone would who wrote the folder's name.
func nameFrom(folder, path string) string {
	relative, err := filepath.Rel(RealPath(folder), path)
	if name := filepath.Join(folder, relative); err == nil && RealPath(name) == path {
		return name
	}
	return path
}

// patchEntry is a patch as a kustomization lists it: by a path, or inline.
type patchEntry struct {
	path           string
	inline, target *yamltree.Node
}

// patchEntries are in the order in which kustomize applies them.
func (k *kustomization) patchEntries() (entries []patchEntry) {
	for _, list := range []string{"patchesStrategicMerge", "patches", "patchesJson6902"} {
		eachAt(k.root, list+"[]", "", func(item *yamltree.Node, _ string) {
			target, _ := item.Field("target")
			entry := patchEntry{target: target.Value}
			inline, isInline := item.Field("patch")
			switch text := item.Resolve().Text; {
			case isInline:
				entry.inline = inline.Value.Resolve()
			case strings.ContainsAny(text, "\n{"):
				entry.inline = item.Resolve()
			default:
				entry.path = k.locate(text + item.String("path"))
			}
			entries = append(entries, entry)
		})
	}
	return entries
}

// reach lists the kustomization and all that it leads to, each once, and before those that it includes.
func (k *kustomization) reach() []*kustomization {
	reached, seen := []*kustomization{k}, map[*kustomization]bool{k: true}
	for i := 0; i < len(reached); i++ {
		for _, included := range reached[i].includes {
			if !seen[included] {
				reached, seen[included] = append(reached, included), true
			}
		}
	}
	return reached
}

// canBeApplied is false for a Component, and for Flux's Kustomization in a file of the same name.
func (k *kustomization) canBeApplied() bool {
	return k.root == nil || k.root.String("kind") != types.ComponentKind && !strings.Contains(k.root.String("apiVersion"), "fluxcd.io")
}

// onlyLists says that it leaves its objects as they are written, and adds none.
func (k *kustomization) onlyLists() bool {
	return k.root != nil && !slices.ContainsFunc(k.root.Entries(), func(entry yamltree.Entry) bool {
		return !slices.Contains([]string{"apiVersion", "kind", "metadata", "resources", "bases"}, entry.Name)
	})
}

// roots picks those that no other includes. Of a cycle that nothing else leads to, it picks the first.
func roots(found []*kustomization) (picked []*kustomization) {
	found = slices.DeleteFunc(slices.Clone(found), func(k *kustomization) bool { return !k.canBeApplied() })
	included, reached := map[*kustomization]bool{}, map[*kustomization]bool{}
	for _, k := range found {
		for _, other := range k.reach()[1:] {
			included[other] = true
		}
	}
	for _, inCycle := range []bool{false, true} {
		for _, k := range found {
			if included[k] == inCycle && !reached[k] && (!inCycle || k.includesItself()) {
				picked = append(picked, k)
				for _, other := range k.reach() {
					reached[other] = true
				}
			}
		}
	}
	return picked
}

func (k *kustomization) includesItself() bool {
	return slices.ContainsFunc(k.reach(), func(other *kustomization) bool { return slices.Contains(other.includes, k) })
}
