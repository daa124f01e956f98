package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/fence"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/kuberay"
)

const standInAccount = "default"

var (
	noAccount = regexp.MustCompile(`(?i)service ?account "[^"]*" not found`)
	// Kueue's webhook, for one, reads the owner, which does not exist yet.
	noOwner = regexp.MustCompile(`(?is)denied the request.*(raycluster|job|owner).* not found`)
	// KubeRay's Pod webhook looks for a worker's group in the stored RayCluster that a label names.
	noGroup = regexp.MustCompile(`cannot read RayCluster \S+ for a worker pod|worker group \S* not found in RayCluster`)
)

// try returns what became of a pod, and what it was turned into if it passed.
func (r Rehearser) try(ctx context.Context, built *kuberay.Pod) (facts.RehearsedPod, *finalPod) {
	if built.Job != nil {
		if result, _ := r.offer(ctx, built.Job); result.Outcome == facts.DryRunRefused {
			return result, nil
		}
	}
	result, final := r.offer(ctx, built.Pod)
	if result.Outcome == facts.DryRunRefused && len(built.Added) > 0 {
		if bare, _ := r.offer(ctx, built.WithoutAdded()); bare.Outcome == facts.DryRunPassed {
			result.AtFault = built.Added
		}
	}
	return result, final
}

// offer makes a dry run, and again without whatever it stumbles over that will exist by the time of the real one.
func (r Rehearser) offer(ctx context.Context, object cluster.Object) (result facts.RehearsedPod, final *finalPod) {
	unlabelled := false
	for {
		offered := object.DeepCopyObject().(cluster.Object)
		if pod, isPod := offered.(*corev1.Pod); isPod && result.StandIn {
			pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount = standInAccount, ""
		}
		if result.Unowned {
			offered.SetOwnerReferences(nil)
		}
		if unlabelled {
			delete(offered.GetLabels(), utils.RayClusterLabelKey)
		}
		result.Outcome, result.Detail, final = r.dryRun(ctx, offered)
		switch refused := result.Outcome == facts.DryRunRefused; {
		case refused && noAccount.MatchString(result.Detail) && (result.StandIn || strings.Contains(result.Detail, `"default"`)):
			return facts.RehearsedPod{Outcome: facts.DryRunSkipped, Detail: "the namespace has no default ServiceAccount yet"}, nil
		case refused && noAccount.MatchString(result.Detail):
			result.StandIn = true
		case refused && noGroup.MatchString(result.Detail) && !unlabelled:
			unlabelled = true
		case refused && noOwner.MatchString(result.Detail) && !result.Unowned:
			result.Unowned = true
		default:
			return result, final
		}
	}
}

func (r Rehearser) dryRun(ctx context.Context, object cluster.Object) (facts.DryRunOutcome, string, *finalPod) {
	if err := r.Fence.Err(); err != nil {
		return facts.DryRunUnknown, err.Error(), nil
	}
	err := r.API.DryRun(ctx, object)
	// Storage, the last step, finds that the name is taken. A webhook can give the same reason, and has then refused.
	if err == nil || apierrors.IsAlreadyExists(err) && !strings.Contains(err.Error(), "denied the request") {
		r.Fence.Leaked()
		if pod, isPod := object.(*corev1.Pod); isPod && err == nil {
			return facts.DryRunPassed, "", finalOf(&pod.Spec)
		}
		return facts.DryRunPassed, "", nil
	}
	status, answered := errors.AsType[*apierrors.StatusError](err)
	switch message := err.Error(); {
	case ctx.Err() != nil:
		return facts.DryRunUnknown, cluster.ErrLate.Error(), nil
	case !answered:
		return facts.DryRunUnknown, "the API server gave no usable answer", nil
	case fence.Refused(err):
		return facts.DryRunPassed, "", parseFinal(message)
	case fence.Unauthorized(err) && r.Fence != nil:
		r.Fence.Recheck()
		return facts.DryRunUnknown, fence.ErrNoRight.Error(), nil
	case fence.Unauthorized(err):
		return facts.DryRunSkipped, "a dry run takes the right to create pods and Jobs", nil
	case apierrors.IsNotFound(err) && !strings.Contains(message, "denied the request"):
		return facts.DryRunSkipped, "the namespace does not exist yet", nil
	case apierrors.IsForbidden(err), apierrors.IsInvalid(err), strings.Contains(message, "denied the request"):
		return facts.DryRunRefused, message, nil
	}
	// Such a message may name hosts inside the cluster.
	return facts.DryRunUnknown, fmt.Sprintf("the API server answered %d to a dry run, as it does when a Pod webhook fails or forbids dry runs", status.Status().Code), nil
}
