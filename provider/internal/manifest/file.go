package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
	"github.com/raygate/raygate/provider/internal/textfile"
)

// MaxFileBytes is the most that is read of one file or of standard input.
const MaxFileBytes = 128 << 20

// File is one input.
type File struct {
	Name  string
	Stdin bool
	// Named says that the user named the file, rather than a folder that holds it.
	Named bool
	// Data is the file's bytes, and Text is what they decode to. They are dropped if nothing needs them.
	Data []byte
	Text string
	// Documents are those that have objects or faults.
	Documents []*Document
	// HasObjects says that it has any Kubernetes object, also one that no check reads.
	HasObjects bool

	// Environment is what its workloads are judged with. Nil stands for the objects of all files.
	Environment *Environment

	reading *reading
	// argument numbers the path on the command line that led to it.
	argument int
	// path is its real one, and folderElements is set on first use.
	path           string
	folderElements []string
	// rendering is set on a kustomization's output, and covered on a file that is judged only as part of one.
	rendering *rendering
	covered   bool
	aboutRay  bool
	err       error
	// lineStarts is computed on first use, since only a file with findings needs it.
	lineStarts func() []int
}

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB. Split it, or leave it out with --exclude", MaxFileBytes>>20)

// isStrict says that every fault counts, since the user pointed at this file.
func (f *File) isStrict() bool { return f.Named || f.reading.Strict }

func (f *File) load() {
	if f.err == nil {
		f.Data, f.err = f.read()
	}
	if f.err != nil {
		return
	}
	text, err := textfile.Decode(f.Data)
	f.parse(text)
	if err != nil {
		f.err = err
		f.aboutRay = isAboutRay(strings.ReplaceAll(string(f.Data), "\x00", ""))
	}
	if printed := f.reading.KeepText && (f.HasObjects || f.Named); len(f.Documents) == 0 && !printed && !f.Stdin {
		f.Data, f.Text = nil, ""
	}
}

func (f *File) parse(text string) {
	f.Text = text
	f.lineStarts = sync.OnceValue(f.findLineStarts)
	for _, span := range yamltree.Split(f.Text) {
		f.Documents = append(f.Documents, f.documentsIn(span)...)
	}
	iter.ForEach(f.Documents, func(d **Document) { (*d).parse() })
	f.Documents = slices.DeleteFunc(f.Documents, func(d *Document) bool {
		f.HasObjects = f.HasObjects || d.hasObjects
		return len(d.Objects)+len(d.notes) == 0 && (d.err == nil || d.isUnrelatedJSON())
	})
	f.aboutRay = slices.ContainsFunc(f.Documents, func(d *Document) bool { return d.err != nil }) && isAboutRay(text)
}

func (f *File) read() ([]byte, error) {
	from, data := f.reading.Stdin, &bytes.Buffer{}
	if !f.Stdin {
		file, err := os.Open(f.Name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil && info.Size() > MaxFileBytes {
			return nil, errTooLarge
		} else if err == nil {
			data.Grow(int(info.Size()) + bytes.MinRead)
		}
		from = file
	}
	_, err := data.ReadFrom(io.LimitReader(from, MaxFileBytes+1))
	if data.Len() > MaxFileBytes {
		return nil, errTooLarge
	}
	return data.Bytes(), err
}

// isUnrelated says that what is wrong in the file's content is not raygate's business: it was found in a folder, and is not about Ray.
func (f *File) isUnrelated() bool {
	return !f.isStrict() && !f.IsRendered() && !f.aboutRay && (f.err == nil || errors.Is(f.err, errTooLarge) || errors.Is(f.err, textfile.ErrEncoding))
}

func (f *File) notes() (notes []Note) {
	faulty := f.err != nil
	for _, document := range f.Documents {
		notes, faulty = append(notes, document.notes...), faulty || document.err != nil
	}
	switch {
	case errors.Is(f.err, errTooLarge) && f.isUnrelated():
		notes = append(notes, Note{"large", f.Name, fmt.Sprintf("%s is larger than %d MiB and was skipped.", f.Name, MaxFileBytes>>20)})
	case faulty && f.isUnrelated():
		notes = append(notes, Note{"unparsed", f.Name, f.Name + " does not parse, and has no Ray object."})
	}
	return notes
}

// Faults has one if the file could not be read, and one for each document that could not be parsed.
// A template has only one, which is not fatal.
func (f *File) Faults() (faults []Fault) {
	if f.isUnrelated() || f.covered {
		return nil
	}
	if f.IsRendered() {
		faults = slices.Clone(f.rendering.faults)
	}
	if f.err != nil {
		faults = append(faults, Fault{Code: FileUnreadable, Cause: f.whyUnreadable(), Position: Position{File: f.Name}})
	}
	// One template may span several documents.
	isTemplate := slices.ContainsFunc(f.Documents, func(d *Document) bool { return d.unrendered && d.err != nil })
	for _, document := range f.Documents {
		if document.err == nil {
			continue
		}
		at := document.positionAt(document.err.Offset)
		if isTemplate {
			const cause = "this is a template that does not parse as it is, so it was not checked. Render it and pipe it in"
			return append(faults, Fault{Code: Unrendered, Cause: cause, Position: at})
		}
		faults = append(faults, Fault{Code: FileUnreadable, Cause: document.err.Cause, Position: at})
	}
	return faults
}

func (f *File) whyUnreadable() string {
	cause := f.err
	if inner, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = inner.Err // The path is printed beside it.
	}
	return "cannot read the file: " + cause.Error()
}
