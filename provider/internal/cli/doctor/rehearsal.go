package doctor

import (
	"context"
	"errors"
	"strings"

	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal"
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
	case !mayCreate && c.rehearses:
		return result(Failed, "rehearsal is on, but %s may not create pods", account.User()).withRemedy(reinstallRemedy)
	case !mayCreate:
		return result(OK, "it is off, and raygate may not create pods")
	}
	api, err := c.Clients.LiveAs(account.User())
	if err == nil {
		err = rehearsal.CheckFence(ctx, api, account)
	}
	switch {
	case errors.Is(err, rehearsal.ErrNoFence):
		return result(Failed, "%v, so it can create pods or Jobs, and raygate rehearses nothing", err).withRemedy(reinstallRemedy)
	case err != nil && strings.Contains(err.Error(), "cannot impersonate"):
		return result(Skipped, "you may not act as %s", account.User()).withRemedy("Run doctor as a cluster administrator to check this.")
	case err != nil:
		return result(Failed, "%v", err).withRemedy("Let a plain pod and Job through in namespace %s, or set rehearsal.enabled=false.", c.Namespace)
	}
	return result(OK, "policy %s refuses every pod and Job of raygate's account", rehearsal.FenceName)
}
