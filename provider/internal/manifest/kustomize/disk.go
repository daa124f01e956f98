package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/manifest/aliases"
	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
	"github.com/raygate/raygate/provider/internal/textfile"
)

// The limits on what one rendering reads. A file or base counts each time that it is included.
const (
	maxBytes    = 128 << 20
	maxIncludes = 2000
)

// disk is the file system as kustomize sees it. Every file that it reads passes through here.
type disk struct {
	filesys.FileSystem
	Request
	// keepsSchemas and patchesMayMiss are for a second try, after one that failed.
	keepsSchemas, patchesMayMiss bool
	droppedSchemas               bool

	// kustomizations maps each folder that kustomize has entered to its file.
	kustomizations map[string]string
	// values are the files that generators read. read are the others, and last is the latest of those.
	values, read    map[string]bool
	last            string
	bytes, includes int
	aliases         aliases.Budget
	gaps            []Gap
	// refusal ends the rendering. It is kept here, since kustomize drops or rewords some errors of its file system.
	refusal *Problem
}

func newDisk(request Request) *disk {
	return &disk{
		FileSystem: filesys.MakeFsOnDisk(), Request: request,
		kustomizations: map[string]string{}, values: map[string]bool{}, read: map[string]bool{},
	}
}

var errRefused = errors.New("refused")

func (d *disk) refuse(file string, line int, format string, args ...any) error {
	d.refusal = cmp.Or(d.refusal, &Problem{File: file, Line: line, Cause: fmt.Sprintf(format, args...), Mistake: true})
	return errRefused
}

// ReadFile gets a name with its last link unresolved, so a kustomization is known as one whatever it links to.
func (d *disk) ReadFile(name string) ([]byte, error) {
	if d.refusal != nil {
		return nil, errRefused
	}
	path, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	if d.IsDir(path) {
		return nil, errors.New("it is a folder")
	}
	isKustomization := IsKustomization(name)
	if isKustomization {
		d.kustomizations[filepath.Dir(name)] = path
		if d.includes++; d.includes > maxIncludes {
			return nil, d.refuse(d.Folder, 0, "its bases and components multiply to more than the limit of %d", maxIncludes)
		}
	}
	data, err := d.load(path)
	if err != nil || d.values[name] && !isKustomization {
		return data, err
	}
	d.read[path], d.last = true, path
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, d.refuse(path, 0, "%v", err)
	}
	if fault := d.checkLimits(text); fault != nil {
		return nil, d.refuse(path, lineAt(text, fault.Offset), "%s", fault.Cause)
	}
	if isKustomization {
		return d.prepare(filepath.Dir(name), path, text)
	}
	if d.keepsSchemas {
		return []byte(text), nil
	}
	short := withoutSchemas(text)
	d.droppedSchemas = d.droppedSchemas || short != text
	return []byte(short), nil
}

func (d *disk) load(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !d.mayRead(path):
		_ = d.refuse(d.Folder, 0, "it reads a file outside the folders of its kustomizations, which kustomize refuses by default. %s", pipeItIn)
		d.refusal.Mistake = false // Flux allows it.
		return nil, errRefused
	case !info.Mode().IsRegular():
		return nil, d.refuse(path, 0, "this is not a regular file")
	case info.Size() > int64(maxBytes-d.bytes):
		return nil, d.refuse(path, 0, "its files come to more than the limit of %d MiB", maxBytes>>20)
	}
	d.bytes += int(info.Size())
	if edited, has := d.Edits[path]; has {
		return edited, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, d.refuse(path, 0, "this file cannot be read: %v", errors.Unwrap(err))
	}
	return data, nil
}

// mayRead keeps a stranger's kustomization from turning any file on the machine into a Secret.
func (d *disk) mayRead(path string) bool {
	for folder := filepath.Dir(path); ; folder = filepath.Dir(folder) {
		if d.kustomizations[folder] != "" || slices.Contains(d.Within, folder) {
			return true
		}
		if folder == filepath.Dir(folder) {
			return false
		}
	}
}

// checkLimits also looks into strings, since kustomize parses an inline patch or plugin configuration in its turn.
// Syntax errors are left for kustomize to meet.
func (d *disk) checkLimits(text string) *yamltree.Error {
	for _, span := range yamltree.Split(text) {
		if len(span.Text) > yamltree.MaxDocumentBytes {
			return yamltree.TooLarge(span.Offset)
		}
		if !strings.Contains(span.Text, "*") || !strings.Contains(span.Text, "&") {
			continue
		}
		tree, err := yamltree.Parse(span.Text)
		if fault, is := errors.AsType[*yamltree.Error](err); is && strings.Contains(fault.Cause, "alias") {
			return &yamltree.Error{Offset: span.Offset + fault.Offset, Cause: fault.Cause}
		}
		if err != nil || tree.Root.Kind == yamltree.Scalar {
			continue
		}
		fault, at := d.aliases.Spend(tree, len(span.Text)), 0
		tree.Root.Walk(func(node *yamltree.Node) {
			if fault == nil && node.Kind == yamltree.Scalar && strings.Contains(node.Text, "&") {
				fault, at = d.checkLimits(node.Text), node.Offset
			}
		})
		if fault != nil {
			return &yamltree.Error{Offset: span.Offset + at, Cause: fault.Cause}
		}
	}
	return nil
}

// prepare gives a kustomization without its gaps, and makes it ask for the origin of each object.
func (d *disk) prepare(folder, path, text string) ([]byte, error) {
	written := &sheet{disk: d, folder: folder, path: path, text: text}
	var k types.Kustomization
	if err := k.Unmarshal([]byte(text)); err != nil {
		line, cause := written.whyInvalid(err)
		return nil, d.refuse(path, line, "%s", cause)
	}
	k.FixKustomization()
	if k.CheckEmpty() != nil {
		return nil, d.refuse(path, 0, "it is empty")
	}
	written.dropGaps(&k)
	if d.patchesMayMiss {
		written.giveTargets(&k)
	}
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	return yaml.Marshal(k)
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
