package answers

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// gatorLookahead is how far gator reads to tell JSON from YAML.
const gatorLookahead = 1024

// view is what gator makes of the paths.
type view struct {
	kinds kinds.List
	// rays counts the Ray objects in each file that it reads, by real path.
	rays      map[string]int
	names     map[string]string
	obstacles []string
}

// obstacles reads the paths again as gator would, and says where it would stop or
// would see other Ray objects than the set holds.
func obstacles(paths []string, set *manifest.Set, judged kinds.List) []string {
	v := view{kinds: judged, rays: map[string]int{}, names: map[string]string{}}
	for _, path := range paths {
		if path != manifest.Stdin {
			v.walk(path)
		}
	}
	total := 0
	for _, file := range set.Files {
		id := manifest.RealPath(file.Name)
		if file.Stdin {
			v.read(file.Name, bytes.NewReader(file.Data))
		}
		rays := slices.DeleteFunc(file.Objects(), func(o *manifest.Object) bool { return !judged.Has(o.GroupVersionKind()) })
		total += len(rays)
		seen, opened := v.rays[id]
		listed := slices.IndexFunc(rays, func(o *manifest.Object) bool { return o.Listed })
		switch {
		case listed >= 0:
			v.refuse(fmt.Sprintf("%s:%d", file.Name, rays[listed].Position("").Line), "gator ignores the objects inside a List or a Template. Write them as documents of their own, separated by ---")
		case len(rays) > 0 && !opened:
			v.refuse(file.Name, "gator would not open this file: it reads only .yaml, .yml and .json, in lower case, and follows no link to a folder")
		case seen >= 0 && seen < len(rays):
			v.refuse(file.Name, fmt.Sprintf("gator would see only %d of its %d Ray objects. Save it as UTF-8, with lines of --- between them", seen, len(rays)))
		}
		if seen <= len(rays) {
			delete(v.rays, id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(v.rays)) {
		if v.rays[id] > 0 {
			v.refuse(v.names[id], "gator would judge this file, which raygate skips as hidden, excluded or a patch. Name it too, or move it away")
		}
	}
	if total == 0 {
		v.obstacles = append(v.obstacles, report.NoObjects+" gator would pass just the same.")
	}
	return v.obstacles
}

func (v *view) refuse(place, why string) {
	v.obstacles = append(v.obstacles, place+": "+why+".")
}

func (v *view) walk(root string) {
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
			return err
		}
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			return err
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		v.read(name, io.LimitReader(file, manifest.MaxFileBytes))
		return file.Close()
	})
	if err != nil {
		v.refuse(root, "gator would stop: "+err.Error())
	}
}

// read counts the file's Ray objects, or sets -1 if gator would stop at it. The
// parser's error is left out, as it may quote a Secret.
func (v *view) read(name string, from io.Reader) {
	id := manifest.RealPath(name)
	if _, again := v.names[id]; again {
		return
	}
	v.names[id], v.rays[id] = name, 0
	for decoder := yaml.NewYAMLOrJSONDecoder(from, gatorLookahead); ; {
		var object unstructured.Unstructured
		switch err := decoder.Decode(&object.Object); {
		case errors.Is(err, io.EOF):
			return
		case err != nil:
			v.refuse(name, "gator cannot parse this file as Kubernetes objects and would stop. Save it as plain UTF-8 YAML, or move it away")
		case len(object.Object) > 0 && (object.GetKind() == "" || object.GetAPIVersion() == ""):
			v.refuse(name, "gator stops at a document with no apiVersion and kind. Give it both, or move it away")
		default:
			if v.kinds.Has(object.GroupVersionKind()) {
				v.rays[id]++
			}
			continue
		}
		v.rays[id] = -1
		return
	}
}

// strays warns of earlier answers among the manifests: gator keeps the last object
// of a name that it reads, so they would replace the fresh ones.
func strays(set *manifest.Set) []string {
	var notes []string
	for _, object := range set.Objects() {
		if object.GetKind() == Kind && object.GetAPIVersion() == APIVersion {
			notes = append(notes, object.Document.File.Name+" holds earlier answers, which gator would use in place of these. Overwrite it or remove it.")
		}
	}
	return notes
}
