package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	statusv1beta1 "github.com/open-policy-agent/gatekeeper/v3/apis/status/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Unload deletes constraints, and returns when Gatekeeper has dropped its status of each, which it does after the constraint itself.
func (g *Gatekeeper) Unload(ctx context.Context, constraints ...*unstructured.Unstructured) error {
	for _, constraint := range constraints {
		if err := g.cluster.Client.Delete(ctx, constraint); IsAbsent(err) {
			continue
		} else if err != nil {
			return err
		}
		if err := g.Await(ctx, "Gatekeeper to drop "+constraint.GetName(), func() error { return g.hasDropped(ctx, constraint) }); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gatekeeper) hasDropped(ctx context.Context, constraint *unstructured.Unstructured) error {
	name, err := statusv1beta1.KeyForConstraint(webhookPod, constraint)
	if err != nil {
		return err
	}
	status := &unstructured.Unstructured{}
	status.SetGroupVersionKind(statusv1beta1.GroupVersion.WithKind("ConstraintPodStatus"))
	if err := g.cluster.Client.Get(ctx, client.ObjectKey{Namespace: GatekeeperNamespace, Name: name}, status); !IsAbsent(err) {
		return cmp.Or(err, errors.New("its status still exists"))
	}
	return nil
}

// Load applies templates, constraints or mutators, and returns when Gatekeeper acts on them.
func (g *Gatekeeper) Load(ctx context.Context, objects ...*unstructured.Unstructured) error {
	for _, object := range objects {
		err := g.cluster.Apply(ctx, object)
		if IsAbsent(err) { // a constraint's kind follows its template
			err = g.Await(ctx, "kind "+object.GetKind(), func() error { return g.cluster.Apply(ctx, object) })
		}
		if err != nil {
			return err
		}
	}
	for _, object := range objects {
		what := "Gatekeeper to load " + object.GetKind() + " " + object.GetName()
		if err := g.Await(ctx, what, func() error { return g.hasLoaded(ctx, object.DeepCopy()) }); err != nil {
			return err
		}
	}
	return nil
}

// loadStatus is what all of Gatekeeper's kinds report.
type loadStatus struct {
	Status struct {
		ByPod []struct {
			ID                 string `json:"id"`
			ObservedGeneration int64  `json:"observedGeneration"`
			Errors             []any  `json:"errors"`
		} `json:"byPod"`
	} `json:"status"`
}

// hasLoaded fetches an object into itself, and returns an error unless Gatekeeper acts on it as it is stored.
func (g *Gatekeeper) hasLoaded(ctx context.Context, object *unstructured.Unstructured) error {
	if err := g.cluster.Client.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
		return err
	}
	var report loadStatus
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &report); err != nil {
		return err
	}
	for _, pod := range report.Status.ByPod {
		if pod.ID == webhookPod && pod.ObservedGeneration == object.GetGeneration() && len(pod.Errors) == 0 {
			return nil
		}
	}
	return fmt.Errorf("generation %d of %s %s has status %v", object.GetGeneration(), object.GetKind(), object.GetName(), object.Object["status"])
}

// IsAbsent reports whether the error says that an object, or its whole kind, does not exist.
func IsAbsent(err error) bool { return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) }
