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
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/manifest/aliases"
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
	// Kustomizations are folders to render, beside those that are found.
	Kustomizations []string
	// Set holds the values of variables.
	Set map[string]string
	// Strict takes every file as if the user had named it, and renders no kustomization that it finds.
	Strict bool
	// RequireType refuses a document that has metadata but no apiVersion or no kind, which is otherwise skipped.
	RequireType bool
	// KeepText keeps the text of a file that has objects, even if no check reads them.
	KeepText bool
}

// Set is the files that were read, in the order of the paths.
type Set struct {
	Files []*File
	// Notes say what was left out on purpose.
	Notes []Note

	reading *reading
	// given maps the real path of each file that was named or found to that file, and of each folder to nil.
	given map[string]*File
	// folders and leftOut are the real paths of the folders that were named, and of what --exclude matched.
	folders, leftOut []string
	kustomizations   kustomizations
	// renderings are among Files.
	renderings []*File
	// sources holds a function for each real path, which reads a file that a kustomization uses and that was not given.
	sources sync.Map
}

func newSet(shared *reading) *Set {
	return &Set{reading: shared, given: map[string]*File{}, kustomizations: kustomizations{}}
}

func (s *Set) note(topic, place, format string, args ...any) {
	s.Notes = append(s.Notes, Note{topic, place, fmt.Sprintf(format, args...)})
}

// reading is what the files of one Read share.
type reading struct {
	Options
	shapes shapes
	// used holds the names in Set that some file has.
	used    sync.Map
	aliases aliases.Budget
}

func (r *reading) noteUse(name string) { r.used.Store(name, true) }

// Read reads the paths on all cores. A file that cannot be read is not an error
// here: it is in the set, with its Faults.
func Read(paths []string, options Options) (*Set, error) {
	for _, pattern := range options.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	options.Namespace = cmp.Or(options.Namespace, "default")
	shared := &reading{Options: options}
	set := newSet(shared)
	found := finder{Set: set}
	for i, name := range paths {
		found.argument = i
		found.named(name)
	}
	iter.ForEach(set.Files, func(file **File) { (*file).load() })

	for _, file := range set.Files {
		set.Notes = append(set.Notes, file.notes()...)
	}
	set.addRenderings(found.kustomized)
	for _, name := range slices.Sorted(maps.Keys(options.Set)) {
		if _, used := shared.used.Load(name); !used {
			set.note("set", name, "No file has the variable %s that --set names.", name)
		}
	}
	set.assignEnvironments()
	set.findRenamed()
	return set, nil
}

// Objects lists the objects of all files.
func (s *Set) Objects() []*Object {
	var objects []*Object
	for _, file := range s.Files {
		objects = append(objects, file.Objects()...)
	}
	return objects
}

// Objects lists those that count. A kustomization's resources have none, since its rendering stands for them.
func (f *File) Objects() []*Object {
	if f.covered {
		return nil
	}
	return f.Written()
}

// Written lists the objects of all documents.
func (f *File) Written() []*Object {
	var objects []*Object
	for _, document := range f.Documents {
		objects = append(objects, document.Objects...)
	}
	return objects
}

// State is that of all files together.
func (s *Set) State() []*unstructured.Unstructured { return s.StateOf(nil) }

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
	edited := &File{Name: f.Name, Stdin: f.Stdin, Named: f.Named, path: f.path, covered: f.covered, Data: data, reading: &reading{Options: f.reading.Options}}
	edited.parse(text)
	return edited, nil
}
