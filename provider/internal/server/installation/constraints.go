package installation

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"reflect"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
)

const (
	partOfLabel    = "app.kubernetes.io/part-of"
	managedByLabel = "app.kubernetes.io/managed-by"
	// A constraint is written only when this digest of what was asked for changes, so that
	// an edit made by hand in an emergency stays until the next upgrade that touches it.
	digestAnnotation = "raygate.io/applied-digest"

	// resyncPeriod is how soon a deleted constraint comes back.
	resyncPeriod = 30 * time.Second
)

type appliedConstraints struct {
	spec Constraints
	at   time.Time
}

// syncConstraints creates and updates first, and deletes last. With create false, it creates nothing.
func (k *Keeper) syncConstraints(ctx context.Context, spec Constraints, create bool) error {
	if k.Now().Sub(k.applied.at) < resyncPeriod && reflect.DeepEqual(spec, k.applied.spec) {
		return nil
	}
	k.applied = appliedConstraints{}
	constraints := k.Dynamic.Resource(engine.ConstraintResource())
	list, err := constraints.List(ctx, metav1.ListOptions{LabelSelector: managedByLabel + "=" + fieldManager})
	if apierrors.IsNotFound(err) {
		return errors.New("constraints: waiting for Gatekeeper to create kind " + engine.Kind + " from its ConstraintTemplate")
	}
	if err != nil {
		return wrap("constraints", err)
	}
	digests := map[string]string{}
	for _, live := range list.Items {
		digests[live.GetName()] = live.GetAnnotations()[digestAnnotation]
	}
	var errs []error
	for _, item := range spec.Items {
		digest, exists := digests[item.GetName()]
		delete(digests, item.GetName())
		wanted, err := withDigest(&item)
		if err == nil && digest != wanted.GetAnnotations()[digestAnnotation] && (exists || create) {
			err = k.apply(ctx, constraints, wanted)
		}
		errs = append(errs, wrap("constraint "+item.GetName(), err))
	}
	// What is unwanted stays while its successors cannot be written.
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for unwanted := range digests {
		if err := ignoreNotFound(constraints.Delete(ctx, unwanted, metav1.DeleteOptions{})); err != nil {
			return wrap("constraint "+unwanted, err)
		}
	}
	if create {
		k.applied = appliedConstraints{spec: spec, at: k.Now()}
	}
	return nil
}

func withDigest(item *unstructured.Unstructured) (*unstructured.Unstructured, error) {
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
