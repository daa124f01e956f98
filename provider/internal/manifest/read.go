// Package manifest reads Kubernetes objects from files, folders and standard input.
package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/kinds"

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
}

// Set is the files that were read, in the order of the paths.
type Set struct {
	Files []*File
	// Notes say what was left out on purpose.
	Notes []string
}

// Read reads the paths on all cores. A file that cannot be read is not an error
// here: it is in the set, with its Faults.
func Read(paths []string, options Options) (*Set, error) {
	for _, pattern := range options.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	found := finder{exclude: options.Exclude, seen: map[string]*File{}}
	for _, name := range paths {
		found.named(name)
	}
	inParallel(found.files, func(file *File) {
		file.namespace, file.kinds = cmp.Or(options.Namespace, "default"), options.Kinds
		file.load(options.Stdin)
	})

	var documents []*Document
	for _, file := range found.files {
		documents = append(documents, file.Documents...)
	}
	var known shapes
	inParallel(documents, func(document *Document) { document.parse(&known) })

	set := &Set{Files: found.files, Notes: found.notes}
	for _, document := range documents {
		for _, patch := range document.patches {
			set.dropPatch(found.seen[patch], document.File)
		}
	}
	set.noteConflicts()
	return set, nil
}

// dropPatch forgets the objects of a kustomize patch, which are fragments: judged
// alone they would lack an image.
func (s *Set) dropPatch(patch, kustomization *File) {
	if patch == nil {
		return
	}
	ray := false
	for _, document := range patch.Documents {
		for _, object := range document.Objects {
			ray = ray || object.isRay() || patch.kinds.Has(object.GroupVersionKind())
		}
		document.Objects = nil
	}
	if ray {
		s.Notes = append(s.Notes, fmt.Sprintf("%s is a patch in %s and was skipped. Check the result with: kustomize build DIR | raygate check -", patch.Name, kustomization.Name))
	}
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
			s.Notes = append(s.Notes, fmt.Sprintf("%s differs between %s and %s; the last was used.", title, other.Document.File.Name, file))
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
	edited := &File{Name: f.Name, Stdin: f.Stdin, Named: f.Named, Data: data, namespace: f.namespace, kinds: f.kinds}
	edited.split(text)
	var known shapes
	for _, document := range edited.Documents {
		document.parse(&known)
	}
	return edited, nil
}

func inParallel[T any](items []T, do func(T)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1); i <= int64(len(items)); i = next.Add(1) {
				do(items[i-1])
			}
		})
	}
	workers.Wait()
}
