package installation

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	partOfLabel    = "app.kubernetes.io/part-of"
	managedByLabel = "app.kubernetes.io/managed-by"
	// A constraint is written only when this digest of what was asked for changes, so that
	// an edit made by hand in an emergency stays until the next upgrade that touches it.
	digestAnnotation = "raygate.io/applied-digest"

	// recheck is how soon a deleted constraint comes back.
	recheck = 30 * time.Second
)

type appliedConstraints struct {
	spec Constraints
	at   time.Time
}

// ConstraintResource is where Gatekeeper serves the constraints of a kind.
func ConstraintResource(kind string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "constraints.gatekeeper.sh", Version: "v1beta1", Resource: strings.ToLower(kind)}
}

func (k *Keeper) syncConstraints(ctx context.Context, spec Constraints, create bool) error {
	if k.Now().Sub(k.applied.at) < recheck && reflect.DeepEqual(spec, k.applied.spec) {
		return nil
	}
	var errs []error
	for _, kind := range spec.Kinds {
		errs = append(errs, step(kind+" constraints", k.syncKind(ctx, kind, spec.Items, create)))
	}
	if err := errors.Join(errs...); err != nil || !create {
		return err
	}
	k.applied = appliedConstraints{spec: spec, at: k.Now()}
	return nil
}

func (k *Keeper) syncKind(ctx context.Context, kind string, items []unstructured.Unstructured, create bool) error {
	resource := k.Dynamic.Resource(ConstraintResource(kind))
	list, err := resource.List(ctx, metav1.ListOptions{LabelSelector: managedByLabel + "=" + fieldManager})
	if apierrors.IsNotFound(err) {
		return errors.New("waiting for Gatekeeper to create the kind from its ConstraintTemplate")
	} else if err != nil {
		return err
	}
	digests := map[string]string{}
	for _, found := range list.Items {
		digests[found.GetName()] = found.GetAnnotations()[digestAnnotation]
	}
	var errs []error
	for i := range items {
		digest, exists := digests[items[i].GetName()]
		if items[i].GetKind() != kind || !exists && !create {
			continue
		}
		want, err := stamped(&items[i])
		if err == nil && digest != want.GetAnnotations()[digestAnnotation] {
			err = k.apply(ctx, resource, want)
		}
		errs = append(errs, step(items[i].GetName(), err))
		delete(digests, items[i].GetName())
	}
	for name := range digests {
		errs = append(errs, step(name, ignoreNotFound(resource.Delete(ctx, name, metav1.DeleteOptions{}))))
	}
	return errors.Join(errs...)
}

func stamped(item *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	text, err := item.MarshalJSON()
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(text)
	item = item.DeepCopy()
	return item, errors.Join(
		unstructured.SetNestedField(item.Object, fieldManager, "metadata", "labels", managedByLabel),
		unstructured.SetNestedField(item.Object, hex.EncodeToString(digest[:8]), "metadata", "annotations", digestAnnotation),
	)
}
