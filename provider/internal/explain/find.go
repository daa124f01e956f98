package explain

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/lookup/progress"
)

// Ref names a Ray object.
type Ref struct{ Kind, Namespace, Name string }

// RefOf names an object.
func RefOf(object *unstructured.Unstructured) Ref {
	return Ref{object.GetKind(), object.GetNamespace(), object.GetName()}
}

// ParseRef reads KIND/NAME or KIND NAME, with the kind spelled in any way that kubectl takes.
func ParseRef(args []string) (Ref, error) {
	written, name, _ := strings.Cut(strings.Join(args, "/"), "/")
	if name == "" || strings.Contains(name, "/") {
		return Ref{}, fmt.Errorf("%q is not KIND/NAME, such as rayjob/train", strings.Join(args, " "))
	}
	word, _, _ := strings.Cut(strings.ToLower(written), ".")
	for _, kind := range kinds.KubeRays() {
		if word == kind.Resource || word == strings.ToLower(kind.Name) {
			return Ref{Kind: kind.Name, Name: name}, nil
		}
	}
	return Ref{}, fmt.Errorf("%q is not one of %s; for a pod or a wrapper, name its Ray object", written, strings.Join(kinds.KubeRays().Names(), ", "))
}

func (r Ref) String() string { return r.Kind + " " + r.Namespace + "/" + r.Name }

// Get reads the object.
func (r Ref) Get(ctx context.Context, client dynamic.Interface) (*unstructured.Unstructured, error) {
	resource := schema.GroupVersionResource{Group: kinds.RayGroup, Version: "v1", Resource: progress.Resource(r.Kind)}
	return client.Resource(resource).Namespace(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
}

// Root reads the object that the user created: this one, or the RayJob, RayService or RayCronJob above it.
func (r Ref) Root(ctx context.Context, client dynamic.Interface) (*unstructured.Unstructured, error) {
	object, err := r.Get(ctx, client)
	// A cluster, its job and that job's RayCronJob are the longest chain.
	for step := 0; err == nil && step < 2 && progress.Owner(object) != nil; step++ {
		owner := progress.Owner(object)
		above, err := Ref{owner.Kind, r.Namespace, owner.Name}.Get(ctx, client)
		if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
			break
		} else if err != nil {
			return nil, err
		}
		object = above
	}
	return object, err
}

// Starting lists the Ray objects that are not ready, in a namespace or with "" in all. unread names the kinds that may not be listed.
func Starting(ctx context.Context, clients *cluster.Clients, namespace string) (refs []Ref, unread []string, err error) {
	served := 0
	for _, kind := range kinds.KubeRays() {
		exists, err := clients.Serves(ctx, kind.GroupVersionResource())
		if exists {
			served++
			_, err = cluster.EachObject(ctx, clients.Dynamic.Resource(kind.GroupVersionResource()).Namespace(namespace), func(object *unstructured.Unstructured) {
				if progress.StageOf(object) == facts.StageStarting {
					refs = append(refs, RefOf(object))
				}
			})
		}
		if apierrors.IsForbidden(err) {
			unread = append(unread, "raygate may not list "+kind.Resource)
		} else if err != nil {
			return nil, nil, fmt.Errorf("listing %s: %w", kind.Resource, err)
		}
	}
	switch {
	case served == 0:
		return nil, nil, errors.New("the cluster serves none of the kinds of ray.io/v1; is KubeRay installed?")
	case served == len(unread):
		return nil, nil, errors.New("you may list no Ray objects there; name another namespace with -n, or one object as KIND/NAME")
	}
	return refs, unread, nil
}
