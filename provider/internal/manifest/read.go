// Package manifest reads Kubernetes objects from files, folders and standard input.
package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
	"github.com/raygate/raygate/provider/internal/textfile"
)

// Options says how to read.
type Options struct {
	Stdin io.Reader
	// Namespace goes to objects that have none. Empty means "default".
	Namespace string
	// Exclude holds globs for the files and folders to leave out.
	Exclude []string
	// Kinds are those that will be judged. The pod specs and Ray objects inside them are checked too.
	Kinds kinds.List
	// Kustomizations are folders to render.
	Kustomizations []string
	// Set holds the values of variables.
	Set map[string]string
	// Strict takes every file as if the user had named it.
	Strict bool
	// KeepText keeps the text of a file that has objects, even if no check reads them.
	KeepText bool
}

// Set is the files that were read, in the order of the paths.
type Set struct {
	Files []*File
	// Notes say what was left out on purpose.
	Notes []Note
}

func (s *Set) note(topic, place, format string, args ...any) {
	s.Notes = append(s.Notes, Note{topic, place, fmt.Sprintf(format, args...)})
}

// reading is what the files of one Read share.
type reading struct {
	Options
	shapes shapes
	// used holds the names in Set that some file has.
	used sync.Map
	// aliasBytes is what aliases have added beyond each document's own allowance.
	aliasBytes atomic.Int64
}

func (r *reading) noteUse(name string) { r.used.Store(name, true) }

// expand lets a document's objects be built, once. Aliases may make any document ten times as large, and share a limit for the rest.
func (r *reading) expand(tree *yamltree.Document, size int) *yamltree.Error {
	const allowance, largestRequest = 10, 3 << 20
	excess := int64(max(0, tree.AliasBytes-allowance*size))
	if excess > largestRequest {
		return &yamltree.Error{Cause: fmt.Sprintf("aliases expand the document by more than the %d MiB that an API server takes", largestRequest>>20)}
	}
	if r.aliasBytes.Add(excess) > yamltree.MaxAliasBytes && excess > 0 {
		r.aliasBytes.Add(-excess)
		return &yamltree.Error{Cause: fmt.Sprintf("aliases expand the input by more than the limit of %d MiB", yamltree.MaxAliasBytes>>20)}
	}
	tree.AliasBytes = 0
	return nil
}

// Read reads the paths on all cores. A file that cannot be read is not an error
// here: it is in the set, with its Faults.
func Read(paths []string, options Options) (*Set, error) {
	for _, pattern := range options.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	options.Namespace = cmp.Or(options.Namespace, "default")
	set, shared := &Set{}, &reading{Options: options}
	found := finder{Set: set, reading: shared, seen: map[string]*File{}}
	for _, name := range paths {
		found.named(name)
	}
	for _, folder := range options.Kustomizations {
		file := &File{Name: filepath.Clean(folder), reading: shared, rendered: true}
		file.Data, file.err = kustomize(file.Name)
		set.Files = append(set.Files, file)
	}
	iter.ForEach(set.Files, func(file **File) { (*file).load() })

	for _, file := range set.Files {
		set.Notes = append(set.Notes, file.notes()...)
	}
	for _, name := range slices.Sorted(maps.Keys(options.Set)) {
		if _, used := shared.used.Load(name); !used {
			set.note("set", name, "No file has the variable %s that --set names.", name)
		}
	}
	set.applyOverlays(found.seen)
	set.findRenamed()
	set.noteConflicts()
	return set, nil
}

// noteConflicts adds a note for each Secret, account or stream that is defined twice and differently,
// as happens when two environments' folders are read together.
func (s *Set) noteConflicts() {
	earlier := map[string]*Object{}
	for _, object := range s.Objects() {
		if kind := object.GetKind(); kind != "Secret" && kind != "ServiceAccount" && kind != "ImageStream" {
			continue
		}
		title := object.GetKind() + " " + object.GetNamespace() + "/" + object.GetName()
		file := object.Document.File.Name
		if other := earlier[title]; other != nil && !reflect.DeepEqual(other.Object, object.Object) {
			s.note("conflict", title, "%s differs between %s and %s; the last was used.", title, other.Document.File.Name, file)
		}
		earlier[title] = object
	}
}

// Objects lists the objects of all files.
func (s *Set) Objects() []*Object {
	var objects []*Object
	for _, file := range s.Files {
		objects = append(objects, file.Objects()...)
	}
	return objects
}

// Objects lists the objects of all documents.
func (f *File) Objects() []*Object {
	var objects []*Object
	for _, document := range f.Documents {
		objects = append(objects, document.Objects...)
	}
	return objects
}

// State is what the cluster would hold once the files were applied. It keeps invalid
// objects, which the lookups then take as unknown rather than as missing.
func (s *Set) State() []*unstructured.Unstructured {
	var state []*unstructured.Unstructured
	for _, object := range s.Objects() {
		state = append(state, object.Unstructured)
	}
	return state
}

// WithText returns the file as it would be if text were saved in its encoding. It fails
// if saving would also change characters that are the same in text.
func (f *File) WithText(text string) (*File, error) {
	// Decoding replaces broken UTF-16, such as half a surrogate pair, with U+FFFD.
	if unedited, err := textfile.Encode(f.Text, f.Data); err != nil || !bytes.Equal(unedited, f.Data) {
		return nil, errors.New("the file holds invalid UTF-16, which writing it would change. Save it as UTF-8")
	}
	data, err := textfile.Encode(text, f.Data)
	if err != nil {
		return nil, err
	}
	edited := &File{Name: f.Name, Stdin: f.Stdin, Named: f.Named, Data: data, reading: &reading{Options: f.reading.Options}}
	edited.parse(text)
	return edited, nil
}
