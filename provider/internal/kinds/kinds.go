// Package kinds lists the kinds of workload that the template judges. Its table is generated from policies/kinds.
package kinds

import (
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// RayGroup is the API group of KubeRay's kinds.
const RayGroup = "ray.io"

// Kind is one kind of workload.
type Kind struct {
	Name, Group string
	// Versions are those that raygate knows, the preferred one first.
	Versions []string
	Resource string
	// OptIn says that it is judged only when it is asked for.
	OptIn bool
	// Embeds and PodSpecs are the fields that hold whole objects and pod specs. [] stands for each item of a list.
	Embeds, PodSpecs []string
}

// IsKubeRays reports whether it is one of KubeRay's own kinds.
func (k Kind) IsKubeRays() bool { return k.Group == RayGroup }

// GroupVersionResource is where an API server serves the preferred version.
func (k Kind) GroupVersionResource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: k.Group, Version: k.Versions[0], Resource: k.Resource}
}

// IsMatchedBy reports whether a constraint's match.kinds lets the kind through, as an empty one does.
func (k Kind) IsMatchedBy(rules []match.Kinds) bool {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(k.GroupVersionResource().GroupVersion().WithKind(k.Name))
	matches, err := match.Matches(&match.Match{Kinds: rules}, &match.Matchable{Object: object})
	return err == nil && matches
}

// List is some of the kinds, in the order of All.
type List []Kind

// KubeRays returns KubeRay's own kinds.
func KubeRays() List { return All().Where(Kind.IsKubeRays) }

// Default returns the kinds that the command line judges unless it is told otherwise.
func Default() List { return All().Where(func(k Kind) bool { return !k.OptIn }) }

// Select returns the kinds with these names, in any case. If none is KubeRay's, all of
// KubeRay's are added, so that asking for another kind cannot turn Ray's checks off.
func Select(names []string) (List, error) {
	named := func(k Kind) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), k.Name) })
	}
	for _, name := range names {
		if !slices.ContainsFunc(All(), func(k Kind) bool { return strings.EqualFold(strings.TrimSpace(name), k.Name) }) {
			return nil, fmt.Errorf("raygate knows no kind %q; use any of %s", name, strings.Join(All().Names(), ", "))
		}
	}
	if slices.ContainsFunc(KubeRays(), named) {
		return All().Where(named), nil
	}
	return All().Where(func(k Kind) bool { return k.IsKubeRays() || named(k) }), nil
}

// Where returns the kinds that keep accepts.
func (l List) Where(keep func(Kind) bool) List {
	return slices.DeleteFunc(slices.Clone(l), func(k Kind) bool { return !keep(k) })
}

// Find returns the kind of an object, in whichever version.
func (l List) Find(gvk schema.GroupVersionKind) (Kind, bool) {
	i := slices.IndexFunc(l, func(k Kind) bool { return k.Group == gvk.Group && k.Name == gvk.Kind })
	if i < 0 {
		return Kind{}, false
	}
	return l[i], true
}

// Has reports whether an object is of one of the kinds.
func (l List) Has(gvk schema.GroupVersionKind) bool {
	_, found := l.Find(gvk)
	return found
}

// Names returns each kind's name.
func (l List) Names() []string {
	names := make([]string, len(l))
	for i, k := range l {
		names[i] = k.Name
	}
	return names
}
