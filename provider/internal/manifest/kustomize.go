package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"
)

// remote matches what kustomize would clone with git or download.
var remote = regexp.MustCompile(`(?i)^(git::)?(\w+://|[\w.-]+@[\w.-]+[:/]|github\.com[:/])`)

var errNetwork = errors.New("raygate fetches nothing for a kustomization; run: kustomize build DIR | raygate check -")

// offline is the disk, less the kustomizations that need a network. The root's also asks for the origin of each object.
type offline struct {
	filesys.FileSystem
	root    string
	refusal error
}

func (o *offline) ReadFile(name string) ([]byte, error) {
	data, err := o.FileSystem.ReadFile(name)
	var k types.Kustomization
	if err != nil || !isKustomization(name) || k.Unmarshal(data) != nil {
		return data, err
	}
	for _, entry := range slices.Concat(k.Resources, k.Bases, k.Components, k.Generators, k.Transformers, k.Validators) { //nolint:staticcheck // People still write bases.
		if remote.MatchString(entry) {
			o.refusal = fmt.Errorf("%s is remote, and %w", entry, errNetwork)
			return nil, o.refusal
		}
	}
	if RealPath(filepath.Dir(name)) != o.root || slices.Contains(k.BuildMetadata, types.OriginAnnotations) {
		return data, nil
	}
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	return yaml.Marshal(k)
}

type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) { return nil, errNetwork }

// kustomize renders a folder, with a "# Source:" line above each object as Helm writes one. Plugins and Helm charts are off.
func kustomize(folder string) ([]byte, error) {
	// kustomize downloads any file that is named by a URL, with the default transport. Nothing else runs yet that uses it.
	defer func(usual http.RoundTripper) { http.DefaultTransport = usual }(http.DefaultTransport)
	http.DefaultTransport = noNetwork{}

	disk, options := &offline{FileSystem: filesys.MakeFsOnDisk(), root: RealPath(folder)}, krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // as kubectl apply -k orders them
	built, err := krusty.MakeKustomizer(options).Run(disk, disk.root)
	if disk.refusal != nil {
		return nil, disk.refusal
	} else if err != nil {
		return nil, errors.New(strings.TrimRight(err.Error(), ".\n"))
	}
	var out bytes.Buffer
	for _, resource := range built.Resources() {
		origin, err := resource.GetOrigin()
		if err = errors.Join(err, resource.SetOrigin(nil)); err != nil {
			return nil, err
		}
		text, err := resource.AsYAML()
		if err != nil {
			return nil, err
		}
		out.WriteString("---\n")
		if origin != nil && origin.Path != "" {
			fmt.Fprintf(&out, "# Source: %s\n", filepath.Join(folder, origin.Path))
		}
		out.Write(text)
	}
	return out.Bytes(), nil
}

// findOrigins ties each rendered object to the one that it was made from. A prefix or suffix may have changed its name.
func (f *File) findOrigins() {
	sources := map[string]*File{}
	for _, object := range f.Objects() {
		name := object.Document.source()
		if name == "" {
			continue
		}
		if sources[name] == nil {
			sources[name] = &File{Name: name, reading: f.reading}
			sources[name].load()
		}
		for _, candidate := range sources[name].Objects() {
			if candidate.GetKind() == object.GetKind() && strings.Contains(object.GetName(), candidate.GetName()) &&
				(object.origin == nil || len(candidate.GetName()) > len(object.origin.GetName())) {
				object.origin = candidate
			}
		}
	}
}
