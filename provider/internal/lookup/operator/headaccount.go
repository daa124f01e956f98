package operator

import (
	"cmp"
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
)

// The webhook of OpenShift AI's KubeRay that replaces a head's account. Kueue's has the same name, so only the Service tells them apart.
const (
	openShiftAIWebhook = "mraycluster.kb.io"
	openShiftAIService = "kuberay-webhook-service"
)

// SwapHeadAccount returns the key as it will be once an installed operator has replaced
// the head's account, and that operator. If there is none, the key is unchanged.
func SwapHeadAccount(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) (facts.Key, facts.Swapper) {
	swapper := installedSwapper(ctx, snap, key)
	if swapper == "" {
		return key, ""
	}
	replaced, names := key.AccountName(), key.HeadAccounts[swapper]
	key.Account, key.NewAccount = "", true
	if len(names) > 0 {
		key.Account = names[0]
	}
	for _, name := range names {
		if snapshot.Get[corev1.ServiceAccount](ctx, snap, key.Namespace, name).State == facts.Present {
			key.Account = name
			break
		}
	}
	if replaced != "" && !slices.Contains(names, replaced) {
		key.OtherAccounts = append([]string{replaced}, key.OtherAccounts...)
	}
	return key, swapper
}

// installedSwapper prefers OpenShift AI to CodeFlare, because its webhook acts last.
func installedSwapper(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.Swapper {
	if _, asked := key.HeadAccounts[facts.SwapperOpenShiftAI]; asked {
		if installed, _ := HasOpenShiftAI(ctx, snap); installed {
			return facts.SwapperOpenShiftAI
		}
	}
	if _, asked := key.HeadAccounts[facts.SwapperCodeFlare]; asked {
		if codeFlare, _ := FindCodeFlare(ctx, snap, key.Namespace); codeFlare != nil && codeFlare.OAuth {
			return facts.SwapperCodeFlare
		}
	}
	return ""
}

// HasOpenShiftAI says whether OpenShift AI's KubeRay is installed. It looks on OpenShift only:
// elsewhere that webhook changes nothing, and old upstream releases register one of the same name.
func HasOpenShiftAI(ctx context.Context, snap *snapshot.Snapshot) (bool, error) {
	if !openshift.Cached(ctx, snap).Detected {
		return false, nil
	}
	return snapshot.ClusterFact(ctx, snap, "OpenShift AI's webhook", hasOpenShiftAIWebhook)
}

func hasOpenShiftAIWebhook(ctx context.Context, state cluster.State) (bool, error) {
	found := false
	err := cluster.Each(ctx, state, func(config *admissionv1.MutatingWebhookConfiguration) {
		found = found || slices.ContainsFunc(config.Webhooks, func(hook admissionv1.MutatingWebhook) bool {
			return hook.Name == openShiftAIWebhook && hook.ClientConfig.Service != nil && hook.ClientConfig.Service.Name == openShiftAIService
		})
	})
	return found, cluster.IgnorePartial(err)
}

// FindCodeFlare returns the CodeFlare operator, or nil. Anyone can label a Deployment as that, so on
// a live cluster its account must be allowed to delete the namespace's pods. Files are believed.
func FindCodeFlare(ctx context.Context, snap *snapshot.Snapshot, namespace string) (*facts.CodeFlare, error) {
	deployments, firstErr := CachedDeployments(ctx, snap)
	for _, deployment := range deployments.CodeFlare {
		if snap.Files() != nil {
			return &deployment.CodeFlare, nil
		}
		right := rbac.Right{User: deployment.Account.User(), Verb: "delete", Resource: "pods", Namespace: namespace}
		genuine, err := snap.Allows(ctx, right, snapshot.MaxAge{Yes: snapshot.RecentYes})
		if genuine {
			return &deployment.CodeFlare, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, firstErr
}
