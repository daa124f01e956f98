package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ray-project/kuberay/ray-operator/controllers/ray/utils"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/fence"
)

const standInAccount = "default"

var (
	noAccount = regexp.MustCompile(`(?i)service ?account "(?:[^"]*/)?([^"]*)" not found`)
	// Kueue's webhook, for one, reads the owner, which does not exist yet.
	noOwner = regexp.MustCompile(`(?is)denied the request.*(raycluster|job|owner).* not found`)
	// KubeRay's Pod webhook looks for a worker's group in the stored RayCluster that a label names.
	noGroup = regexp.MustCompile(`cannot read RayCluster \S+ for a worker pod|worker group \S* not found in RayCluster`)
)

// attempt is how a dry run ended.
type attempt struct {
	facts.RehearsedPod
	// final is what a pod that passed was turned into.
	final *finalPod
	// late says that the outcome is unknown because time ran out, and for no other reason.
	late bool
	// asCreator says that it was made as the account that will create the real object.
	asCreator bool
}

func ended(outcome facts.DryRunOutcome, detail string) attempt {
	return attempt{RehearsedPod: facts.RehearsedPod{Outcome: outcome, Detail: detail}}
}

func (a attempt) passed() bool  { return a.Outcome == facts.DryRunPassed }
func (a attempt) refused() bool { return a.Outcome == facts.DryRunRefused }

// offer makes a dry run, and again without whatever it stumbles over that will exist by the time of the real one.
func (o Options) offer(ctx context.Context, object cluster.Object, as rbac.Account) attempt {
	object = object.DeepCopyObject().(cluster.Object)
	standIn, unowned := false, false
	for {
		tried := o.dryRun(ctx, object.DeepCopyObject().(cluster.Object), as)
		tried.StandIn, tried.Unowned = standIn, unowned
		if !tried.refused() {
			return tried
		}
		spec := specOf(object)
		switch account := accountOf(spec); {
		case missingAccount(tried.Detail) == account && account == standInAccount:
			return ended(facts.DryRunSkipped, "the namespace has no default ServiceAccount yet")
		case missingAccount(tried.Detail) == account:
			spec.ServiceAccountName, spec.DeprecatedServiceAccount, standIn = standInAccount, "", true
		case noGroup.MatchString(tried.Detail) && object.GetLabels()[utils.RayClusterLabelKey] != "":
			delete(object.GetLabels(), utils.RayClusterLabelKey)
		case noOwner.MatchString(tried.Detail) && len(object.GetOwnerReferences()) > 0:
			object.SetOwnerReferences(nil)
			unowned = true
		default:
			return tried
		}
	}
}

func specOf(podOrJob cluster.Object) *corev1.PodSpec {
	if job, isJob := podOrJob.(*batchv1.Job); isJob {
		return &job.Spec.Template.Spec
	}
	return &podOrJob.(*corev1.Pod).Spec
}

func missingAccount(refusal string) string {
	if match := noAccount.FindStringSubmatch(refusal); match != nil {
		return match[1]
	}
	return ""
}

func (o Options) dryRun(ctx context.Context, object cluster.Object, as rbac.Account) attempt {
	if err := o.Fence.Err(); err != nil {
		return ended(facts.DryRunUnknown, err.Error())
	}
	err := o.API.DryRun(ctx, object, as)
	pod, isPod := object.(*corev1.Pod)
	status, answered := errors.AsType[*apierrors.StatusError](err)
	switch {
	case err == nil && isPod:
		o.Fence.Leaked()
		return passedAs(finalOf(&pod.Spec))
	case err == nil:
		o.Fence.Leaked()
		return passedAs(nil)
	case !answered && ctx.Err() != nil:
		return ranOutOfTime()
	case !answered:
		return ended(facts.DryRunUnknown, "the API server gave no usable answer")
	}
	return o.read(status, isPod)
}

// read tells what the API server's error says about a pod or a Job.
func (o Options) read(err *apierrors.StatusError, isPod bool) attempt {
	switch status := err.Status(); {
	// A webhook chooses its own code and words, so they mean nothing of what follows.
	case strings.Contains(status.Message, "denied the request"):
		return ended(facts.DryRunRefused, status.Message)
	// Storage, the last step, finds that the name is taken.
	case apierrors.IsAlreadyExists(err):
		o.Fence.Leaked()
		return passedAs(nil)
	case fence.Refused(err):
		final := parseFinal(status.Message)
		if isPod && final == nil {
			return ended(facts.DryRunUnknown, "its answer to the dry run does not show what Pod webhooks changed, as happens with a very large pod")
		}
		return passedAs(final)
	case fence.Unauthorized(err) && o.Fence != nil:
		o.Fence.Recheck()
		return ended(facts.DryRunUnknown, fence.ErrNoRight.Error())
	case fence.Unauthorized(err):
		return ended(facts.DryRunSkipped, "a dry run takes the right to create pods and Jobs")
	case apierrors.IsNotFound(err) && status.Details != nil && status.Details.Kind == "namespaces":
		return ended(facts.DryRunSkipped, "the namespace does not exist yet")
	case apierrors.IsForbidden(err), apierrors.IsInvalid(err):
		return ended(facts.DryRunRefused, status.Message)
	case apierrors.IsTimeout(err):
		return ranOutOfTime()
	default:
		// Such a message may name hosts inside the cluster.
		return ended(facts.DryRunUnknown, fmt.Sprintf("the API server answered %d to a dry run, as it does when a Pod webhook fails or forbids dry runs", status.Code))
	}
}

func passedAs(final *finalPod) attempt {
	return attempt{RehearsedPod: facts.RehearsedPod{Outcome: facts.DryRunPassed}, final: final}
}

func ranOutOfTime() attempt {
	return attempt{RehearsedPod: facts.RehearsedPod{Outcome: facts.DryRunUnknown, Detail: cluster.ErrLate.Error()}, late: true}
}
