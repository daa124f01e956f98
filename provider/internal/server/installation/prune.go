package installation

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	statusv1beta1 "github.com/open-policy-agent/gatekeeper/v3/apis/status/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// prune deletes the obsolete constraints once Gatekeeper enforces all the wanted ones. Until then they stay, no
// stricter than the strictest wanted one, so that going back to warn or audit-only does not wait for anything.
func (k *Keeper) prune(ctx context.Context, spec Constraints, plan constraintPlan) error {
	limit := "dryrun"
	for _, wanted := range plan.wanted {
		if action := enforcementAction(wanted.desired); strictness(action) > strictness(limit) {
			limit = action
		}
	}
	var errs []error
	for _, obsolete := range plan.obsolete {
		err := checkTakenOver(obsolete, plan.wanted)
		if err == nil {
			err = k.deleteConstraint(ctx, spec, obsolete)
		} else {
			err = errors.Join(err, k.limitAction(ctx, obsolete, limit))
		}
		errs = append(errs, wrap("obsolete constraint "+obsolete.GetName(), err))
	}
	return errors.Join(errs...)
}

// checkTakenOver fails until every successor is enforced by each webhook pod that enforces the old constraint, and by
// one at least. A successor's own status cannot tell that, since a pod that has not seen it yet is absent there.
func checkTakenOver(old *unstructured.Unstructured, successors []wantedConstraint) error {
	oldStatuses, err := webhookStatuses(old)
	if err != nil {
		return err
	}
	for _, successor := range successors {
		name := successor.desired.GetName()
		if !successor.upToDate() {
			return fmt.Errorf("kept until constraint %s is written", name)
		}
		statuses, err := webhookStatuses(successor.live)
		if err != nil {
			return err
		}
		var enforcing []string
		for _, pod := range statuses {
			if pod.Enforced && len(pod.Errors) == 0 && pod.ObservedGeneration == successor.live.GetGeneration() {
				enforcing = append(enforcing, pod.ID)
			}
		}
		for _, pod := range oldStatuses {
			if pod.Enforced && !slices.Contains(enforcing, pod.ID) {
				return fmt.Errorf("kept until Gatekeeper's pod %s enforces constraint %s", pod.ID, name)
			}
		}
		if len(enforcing) == 0 {
			return fmt.Errorf("kept until Gatekeeper enforces constraint %s", name)
		}
	}
	return nil
}

// webhookStatuses is a constraint's status.byPod, less the pods that judge no admission, such as audit's.
func webhookStatuses(constraint *unstructured.Unstructured) ([]statusv1beta1.ConstraintPodStatusStatus, error) {
	var decoded struct {
		Status struct {
			ByPod []statusv1beta1.ConstraintPodStatusStatus `json:"byPod"`
		} `json:"status"`
	}
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(constraint.Object, &decoded)
	return slices.DeleteFunc(decoded.Status.ByPod, func(pod statusv1beta1.ConstraintPodStatusStatus) bool {
		return !slices.Contains(pod.Operations, "webhook")
	}), err
}

// deleteConstraint reads the Spec again first. If it changed during this pass, another
// replica may have created this constraint from the new Spec, and be deleting the ones it replaces.
func (k *Keeper) deleteConstraint(ctx context.Context, spec Constraints, obsolete *unstructured.Unstructured) error {
	current, err := Read(ctx, k.Client, k.Namespace)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(current.Constraints, spec) {
		return errors.New("kept, since ConfigMap " + Name + " has just changed")
	}
	err = k.constraints(obsolete.GetKind()).Delete(ctx, obsolete.GetName(), *metav1.NewPreconditionDeleteOptions(string(obsolete.GetUID())))
	if err == nil {
		k.Logger.Info("deleted", "kind", obsolete.GetKind(), "name", obsolete.GetName())
	}
	return ignoreNotFound(err)
}

// limitAction lowers a constraint's action to limit. It removes the digest, so that a Spec that wants the constraint back restores it.
func (k *Keeper) limitAction(ctx context.Context, constraint *unstructured.Unstructured, limit string) error {
	if strictness(enforcementAction(constraint)) <= strictness(limit) {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:null}},"spec":{"enforcementAction":%q}}`, digestAnnotation, limit)
	_, err := k.constraints(constraint.GetKind()).Patch(ctx, constraint.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
	return ignoreNotFound(err)
}

func enforcementAction(constraint *unstructured.Unstructured) string {
	action, _, _ := unstructured.NestedString(constraint.Object, "spec", "enforcementAction")
	return action
}

// strictness orders actions. An empty action means deny, and a scoped one may.
func strictness(action string) int {
	switch action {
	case "dryrun":
		return 0
	case "warn":
		return 1
	default:
		return 2
	}
}
