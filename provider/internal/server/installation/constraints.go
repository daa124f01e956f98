package installation

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

const (
	partOfLabel    = "app.kubernetes.io/part-of"
	managedByLabel = "app.kubernetes.io/managed-by"
	// A constraint is written only when this digest of what was asked for changes, so that
	// an edit made by hand in an emergency stays until the next upgrade that touches it.
	digestAnnotation = "raygate.io/applied-digest"
	// The chart lists here, on a RayGate constraint, the constraint kinds whose codes it ignores.
	delegatesAnnotation = "raygate.io/delegates-to"

	// resyncPeriod is how soon a deleted constraint comes back.
	resyncPeriod = 30 * time.Second
)

type appliedConstraints struct {
	spec Constraints
	at   time.Time
}

// constraintPlan compares the constraints that raygate created with those that the Spec asks for.
type constraintPlan struct {
	wanted []wantedConstraint
	// obsolete are those that the Spec no longer lists.
	obsolete []*unstructured.Unstructured
}

type wantedConstraint struct {
	desired *unstructured.Unstructured
	// live is nil if the constraint does not exist, or could not be listed.
	live   *unstructured.Unstructured
	listed bool
}

func (w wantedConstraint) upToDate() bool {
	return w.live != nil && sameAnnotation(w.live, w.desired, digestAnnotation)
}

func sameAnnotation(a, b *unstructured.Unstructured, name string) bool {
	return a.GetAnnotations()[name] == b.GetAnnotations()[name]
}

// ConstraintResource is where Gatekeeper serves the constraints of a kind.
func ConstraintResource(kind string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "constraints.gatekeeper.sh", Version: "v1beta1", Resource: strings.ToLower(kind)}
}

func (k *Keeper) constraints(kind string) dynamic.ResourceInterface {
	return k.Dynamic.Resource(ConstraintResource(kind))
}

// syncConstraints creates and updates first, and deletes last. With create false, it creates nothing.
func (k *Keeper) syncConstraints(ctx context.Context, spec Constraints, create bool) error {
	if k.Now().Sub(k.applied.at) < resyncPeriod && reflect.DeepEqual(spec, k.applied.spec) {
		return nil
	}
	k.applied = appliedConstraints{}
	plan, err := k.planConstraints(ctx, spec)
	for _, wanted := range plan.wanted {
		if wanted.listed && !wanted.upToDate() && (create || wanted.live != nil) {
			err = errors.Join(err, wrap("constraint "+wanted.desired.GetName(), k.applyConstraint(ctx, wanted, plan)))
		}
	}
	if err = errors.Join(err, k.prune(ctx, spec, plan)); err == nil && create {
		k.applied = appliedConstraints{spec: spec, at: k.Now()}
	}
	return err
}

// planConstraints returns a plan even with an error: one kind that cannot be listed must not hold up the others.
func (k *Keeper) planConstraints(ctx context.Context, spec Constraints) (constraintPlan, error) {
	var plan constraintPlan
	for i := range spec.Items {
		desired, err := withDigest(&spec.Items[i])
		if err != nil {
			return constraintPlan{}, wrap("constraint "+spec.Items[i].GetName(), err)
		}
		plan.wanted = append(plan.wanted, wantedConstraint{desired: desired})
	}
	var errs []error
	for _, kind := range spec.AllKinds() {
		list, err := k.constraints(kind).List(ctx, metav1.ListOptions{LabelSelector: managedByLabel + "=" + fieldManager})
		switch {
		case err == nil:
			plan.addLive(kind, list.Items)
		case !apierrors.IsNotFound(err):
			errs = append(errs, wrap(kind+" constraints", err))
		case spec.Uses(kind):
			errs = append(errs, fmt.Errorf("%s constraints: waiting for Gatekeeper to create the kind from its ConstraintTemplate", kind))
		}
	}
	return plan, errors.Join(errs...)
}

func (p *constraintPlan) addLive(kind string, items []unstructured.Unstructured) {
	for i, wanted := range p.wanted {
		if wanted.desired.GetKind() == kind {
			p.wanted[i].listed = true
		}
	}
	for _, live := range items {
		i := slices.IndexFunc(p.wanted, func(w wantedConstraint) bool {
			return w.desired.GetKind() == kind && w.desired.GetName() == live.GetName()
		})
		if i < 0 {
			p.obsolete = append(p.obsolete, &live)
		} else {
			p.wanted[i].live = &live
		}
	}
}

// applyConstraint holds back an update that hands codes over to other constraints, until Gatekeeper enforces those.
func (k *Keeper) applyConstraint(ctx context.Context, wanted wantedConstraint, plan constraintPlan) error {
	if wanted.live != nil && !sameAnnotation(wanted.live, wanted.desired, delegatesAnnotation) {
		kinds := strings.Split(wanted.desired.GetAnnotations()[delegatesAnnotation], ",")
		delegates := slices.DeleteFunc(slices.Clone(plan.wanted), func(w wantedConstraint) bool {
			return !slices.Contains(kinds, w.desired.GetKind())
		})
		if err := checkTakenOver(wanted.live, delegates); err != nil {
			return errors.Join(err, k.limitAction(ctx, wanted.live, enforcementAction(wanted.desired)))
		}
	}
	return k.apply(ctx, k.constraints(wanted.desired.GetKind()), wanted.desired)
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
