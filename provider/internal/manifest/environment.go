package manifest

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/manifest/kustomize"
)

// Environment is the objects that a cluster would hold beside some workloads. A repository often has several,
// such as dev and prod, in which one name means different Secrets.
type Environment struct {
	// Partial says that a part of their kustomization was left out, which may hold more objects.
	Partial bool

	objects []*Object
	// undecided are objects of which another folder has a different version, with as good a claim.
	undecided []*Object
}

// ObjectsOf lists an environment's objects in the order of the files. For nil they are all objects.
func (s *Set) ObjectsOf(environment *Environment) []*Object {
	if environment == nil {
		return s.Objects()
	}
	return environment.objects
}

// StateOf is what the cluster would hold once an environment's objects were applied. It keeps invalid
// objects, which the lookups then take as unknown rather than as missing.
func (s *Set) StateOf(environment *Environment) []*unstructured.Unstructured {
	var state []*unstructured.Unstructured
	for _, object := range s.ObjectsOf(environment) {
		stored := object.Unstructured
		if environment != nil && slices.Contains(environment.undecided, object) {
			stored = stored.DeepCopy()
			stored.Object[cluster.Undecided] = true
		}
		state = append(state, stored)
	}
	return state
}

// WorkloadsByEnvironment groups the workloads of all files.
func (s *Set) WorkloadsByEnvironment() map[*Environment][]*Object {
	workloads := map[*Environment][]*Object{}
	for _, object := range s.Objects() {
		if environment := object.Document.File.Environment; isWorkload(object.GroupVersionKind()) {
			workloads[environment] = append(workloads[environment], object)
		}
	}
	return workloads
}

// assignEnvironments lets files share one wherever they can, since each costs its own lookups.
func (s *Set) assignEnvironments() {
	var loose *view
	shared := map[string]*Environment{}
	for _, file := range s.Files {
		if file.covered || !file.hasWorkloads() {
			continue
		}
		if variants := s.variantsOf(file); len(variants) > 0 {
			file.Environment = s.environmentOf(file)
			continue
		}
		if loose == nil {
			loose = s.viewFrom(file, nil)
		}
		choice := loose.chooseFor(file)
		if len(choice.dropped)+len(choice.undecided) == 0 {
			continue
		}
		key := choice.key()
		if shared[key] == nil {
			shared[key] = loose.with(choice)
		}
		file.Environment = shared[key]
	}
}

func (s *Set) environmentOf(file *File) *Environment {
	seen := s.viewFrom(file, s.variantsOf(file))
	environment := seen.with(seen.chooseFor(file))
	environment.Partial = file.IsRendered() && file.rendering.lacks(kustomize.LacksObjects)
	return environment
}

// variantsOf lists the renderings that give the file's workloads, as the overlays of one base do. A rendering is among its own.
func (s *Set) variantsOf(file *File) (variants []*rendering) {
	workloads := []string{file.path}
	if file.IsRendered() {
		variants, workloads = append(variants, file.rendering), slices.Collect(maps.Keys(file.rendering.workloads))
	}
	for _, other := range s.renderings {
		if other != file && slices.ContainsFunc(workloads, func(id string) bool { return other.rendering.workloads[id] }) {
			variants = append(variants, other.rendering)
		}
	}
	return variants
}

// view is the objects that may be in a cluster beside a file's.
type view struct {
	*Set
	objects []*Object
	// contested holds, for each name that stands for different objects, those objects.
	contested [][]*Object
}

// viewFrom leaves out the other variants of the viewer's workloads, with their files, since those go to another cluster.
// Every other file and rendering may go to the same one, as a folder of shared Secrets does.
func (s *Set) viewFrom(viewer *File, variants []*rendering) *view {
	v := &view{Set: s}
	for _, file := range s.Files {
		isVariant := slices.Contains(variants, file.rendering)
		isUsed := slices.ContainsFunc(variants, func(r *rendering) bool { return r.uses[file.path] })
		switch {
		case isUsed && !viewer.IsRendered():
			v.objects = append(v.objects, file.Written()...)
		case file == viewer, !isUsed && !isVariant:
			v.objects = append(v.objects, file.Objects()...)
		}
	}
	if !slices.Contains(s.Files, viewer) {
		v.objects = append(v.objects, viewer.Objects()...)
	}
	// No lookup reads a workload, but for the cluster that a RayJob selects.
	selects := slices.ContainsFunc(v.objects, func(o *Object) bool { return valueAt(o.Object, []string{"spec", "clusterSelector"}) != nil })
	var titles []string
	byTitle := map[string][]*Object{}
	for _, object := range v.objects {
		if !isWorkload(object.GroupVersionKind()) || selects && object.GetKind() == "RayCluster" {
			title := object.title()
			if byTitle[title] = append(byTitle[title], object); len(byTitle[title]) == 2 {
				titles = append(titles, title)
			}
		}
	}
	for _, title := range titles {
		if differ(byTitle[title]) {
			v.contested = append(v.contested, byTitle[title])
		}
	}
	return v
}

func (o *Object) title() string { return o.GetKind() + " " + o.GetNamespace() + "/" + o.GetName() }

func differ(objects []*Object) bool {
	return slices.ContainsFunc(objects, func(o *Object) bool { return !reflect.DeepEqual(o.Object, objects[0].Object) })
}

// isDecisive says that a wrong choice between two such objects can deny a sound workload. The only Deployments that are read are operators'.
func (o *Object) isDecisive() bool {
	return slices.Contains([]string{"Secret", "ServiceAccount", "ImageStream", "Deployment"}, o.GetKind())
}

// choice is how a view's contested names were settled.
type choice struct{ dropped, undecided []*Object }

func (c choice) key() string {
	var key strings.Builder
	for _, object := range slices.Concat(c.dropped, []*Object{nil}, c.undecided) {
		fmt.Fprintf(&key, "%p", object)
	}
	return key.String()
}

func (v *view) with(c choice) *Environment {
	dropped := map[*Object]bool{}
	for _, object := range c.dropped {
		dropped[object] = true
	}
	return &Environment{objects: slices.DeleteFunc(slices.Clone(v.objects), func(o *Object) bool { return dropped[o] }), undecided: c.undecided}
}

// chooseFor keeps, of the objects with one name, those nearest to the viewer. Of these the later counts, as with
// kubectl apply, unless they are in different folders: then nothing says which one the cluster gets.
func (v *view) chooseFor(viewer *File) (c choice) {
	for _, rivals := range v.contested {
		kept := rivals
		inOrder := v.reading.Strict || v.isOverride(rivals, viewer)
		if !inOrder {
			kept = nearestTo(viewer, rivals)
		}
		for rest := kept; len(rivals) > 0; rivals = rivals[1:] {
			if len(rest) > 0 && rest[0] == rivals[0] {
				rest = rest[1:]
			} else {
				c.dropped = append(c.dropped, rivals[0])
			}
		}
		first, last := kept[0], kept[len(kept)-1]
		if !last.isDecisive() || !differ(kept) {
			continue
		}
		outcome := "the last was used"
		if !inOrder && !slices.Equal(first.Document.File.folder(), last.Document.File.folder()) {
			c.undecided, outcome = append(c.undecided, last), "it was taken as unknown"
		}
		v.note("conflict", last.title(), "%s differs between %s and %s; %s.", last.title(), first.Document.File.Name, last.Document.File.Name, outcome)
	}
	return c
}

// isOverride says that the last object is meant to replace the others: it comes from a later path on the command line,
// and lies no nearer to any other workload than to the viewer.
func (v *view) isOverride(rivals []*Object, viewer *File) bool {
	last := rivals[len(rivals)-1]
	file := last.Document.File
	return !file.IsRendered() && file.argument > rivals[0].Document.File.argument && !slices.ContainsFunc(v.Files, func(other *File) bool {
		return last.nearness(other) > last.nearness(viewer) && !other.covered && other.hasWorkloads()
	})
}

func nearestTo(viewer *File, objects []*Object) (nearest []*Object) {
	best := 0
	for _, object := range objects {
		if nearness := object.nearness(viewer); nearness > best {
			nearest, best = []*Object{object}, nearness
		} else if nearness == best {
			nearest = append(nearest, object)
		}
	}
	return nearest
}

// nearness grows with the folders that the object's path shares with the file's, and is greatest within the file.
func (o *Object) nearness(file *File) int {
	own, other := o.Document.File.folder(), file.folder()
	if o.Document.File == file && (file.IsRendered() || o.isDecisive()) {
		return len(own) + 1
	}
	shared := 0
	for shared < min(len(own), len(other)) && own[shared] == other[shared] {
		shared++
	}
	return shared
}

// folder gives the elements of the real path of the file's folder, and a last one that ends it.
// With that, a folder is nearer to itself than to those below it.
func (f *File) folder() []string {
	if f.folderElements == nil {
		path := f.path
		if !f.IsRendered() {
			path = filepath.Dir(path)
		}
		f.folderElements = append(strings.Split(path, string(filepath.Separator)), "")
	}
	return f.folderElements
}
