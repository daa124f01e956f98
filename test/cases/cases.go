// Package cases reads Ray workloads, each with what raygate must say about it. It also holds the main set of them.
//
// A set of cases is a folder. A case is manifests/NAME.yaml and a row of expected.tsv. The last Ray object in the file
// is the one to judge, and the other objects are the cluster's state. The file's first line says what it shows.
//
// The table's first row names its columns, of which only the first two are required. "-" is an empty cell,
// and a line that starts with "#" is a comment.
//
//	case       NAME
//	admission  clean, allow, warn or deny: see Admission
//	code       of a finding that must be there
//	field      of that finding
//	live       "ADMISSION CODE FIELD" for `raygate check --live`, where that differs from admission
//	flags      for `raygate check`
//	pods       what a real node does, as "head=runs worker=refused"
//	needs      set-up that only the real-node suite has: see Need
//	why-code   of the one finding that `raygate why` gives once the workload is stuck
//	why-field  of that finding
//	why-says   a part of its message or, with no finding, of a note
package cases

import (
	"embed"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/stack"
)

//go:embed expected.tsv manifests
var files embed.FS

// Need is set-up that only the real-node suite has.
type Need string

// What a case may need.
const (
	// NeedsNode: the verdict follows from the Node object, its platform or its images.
	NeedsNode Need = "node"
	// NeedsSite: the case uses that suite's own registries, mirrors or node logins.
	NeedsSite Need = "site"
	// NeedsOperator: the verdict follows from the operator's rights in the namespace.
	NeedsOperator Need = "operator"
)

// Why is what `raygate why` must say about a workload that is stuck. It is zero for one that starts.
type Why struct{ Code, Field, Says string }

// Case is one workload and what must come of it.
type Case struct {
	Name string
	// Want is for admission with repair off, and Live for `raygate check --live`.
	Want, Live Want
	// Flags are for `raygate check`.
	Flags []string
	Why   Why
	// Pods is what a real node does, by role.
	Pods map[Role]Fate
	// Needs is empty if an API server and the test registry are enough.
	Needs Need
	// Manifest is the whole file.
	Manifest []byte
}

// Starts says whether nothing that the workload needs fails on a real node.
func (c Case) Starts() bool {
	for _, fate := range c.Pods {
		if fate.Fails() {
			return false
		}
	}
	return true
}

// Objects returns fresh copies of the state, in the order to create it, and of the Ray object to judge.
func (c Case) Objects() (state []*unstructured.Unstructured, workload *unstructured.Unstructured, err error) {
	objects, err := stack.Decode(c.Manifest)
	if err != nil {
		return nil, nil, fmt.Errorf("case %s: %w", c.Name, err)
	}
	for i, object := range slices.Backward(objects) {
		if object.GroupVersionKind().Group == "ray.io" {
			return slices.Delete(objects, i, i+1), object, nil
		}
	}
	return nil, nil, fmt.Errorf("case %s has no Ray object", c.Name)
}

// All returns this package's own cases. Each makes a namespace of its own name.
func All() ([]Case, error) { return Read(files) }

// Portable returns the cases that need no real node and no special set-up.
func Portable() ([]Case, error) {
	all, err := All()
	return slices.DeleteFunc(all, func(c Case) bool { return c.Needs != "" }), err
}

// Named returns one case.
func Named(name string) (Case, error) {
	all, err := All()
	if err != nil {
		return Case{}, err
	}
	at := slices.IndexFunc(all, func(c Case) bool { return c.Name == name })
	if at < 0 {
		return Case{}, fmt.Errorf("no case is named %q", name)
	}
	return all[at], nil
}
