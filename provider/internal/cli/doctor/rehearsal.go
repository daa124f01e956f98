package doctor

import (
	"context"
	"errors"
	"strings"

	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/fence"
)

// checkRehearsal tries the fence as raygate's account, if that account may create pods at all.
func (c *checker) checkRehearsal(ctx context.Context) Result {
	if c.spec == nil {
		return skippedWithoutChart()
	}
	account := rbac.Account{Namespace: c.Namespace, Name: chartName}
	mayCreate, err := c.state.Allows(ctx, rbac.Right{User: account.User(), Verb: "create", Resource: "pods", Namespace: c.WorkloadNamespace})
	switch {
	case err != nil:
		return result(Skipped, "cannot review raygate's rights: %v", err).withRemedy("Run doctor as a cluster administrator to check this.")
	case mayCreate:
		return c.tryFence(ctx, account)
	case !fence.IsPossible(ctx, c.Clients):
		return result(Warning, "it is off, since this cluster has no ValidatingAdmissionPolicy").
			withRemedy("Upgrade to Kubernetes 1.30, then run helm upgrade. Until then, `raygate why` names a pod that the cluster refuses.")
	case c.rehearses:
		return result(Failed, "it is on, but raygate does not see ValidatingAdmissionPolicy %s hold, and so rehearses nothing", fence.Name).
			withRemedy("%s raygate's log has the cause: %s", reinstallRemedy, c.logCommand())
	}
	return result(OK, "it is off, and raygate may not create pods")
}

func (c *checker) tryFence(ctx context.Context, account rbac.Account) Result {
	asRaygate, err := c.Clients.As(account.User())
	if err == nil {
		err = fence.Probe{Client: asRaygate.Typed, Account: account}.Check(ctx)
	}
	switch {
	case errors.Is(err, fence.ErrOpen):
		return result(Failed, "%v", err).withRemedy(reinstallRemedy)
	case err != nil && strings.Contains(err.Error(), "cannot impersonate"):
		return result(Skipped, "you may not act as %s", account.User()).withRemedy("Run doctor as a cluster administrator to check this.")
	case err != nil:
		return result(Failed, "%s may create pods, and its fence could not be tried: %v", account.User(), err).withRemedy(reinstallRemedy)
	}
	return result(OK, "policy %s refuses every pod and Job of raygate's account", fence.Name)
}
