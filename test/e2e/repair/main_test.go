// Package repair tests the repair webhook on plain Kubernetes, with Gatekeeper judging what it returns.
package repair

import (
	"fmt"
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

var s *stack.Stack

func TestMain(m *testing.M) { e2e.Main(m, &s, stack.Options{}) }

const workerSecrets = "spec.workerGroupSpecs[0].template.spec.imagePullSecrets"

// hiding is a pod whose own list hides the secret that it needs, which its account has.
func hiding() workload.Pod { return workload.Pod{Image: workload.Private, Secrets: []string{"other"}} }

func mended() workload.Pod {
	return workload.Pod{Image: workload.Private, Secrets: []string{"other", "team-registry"}}
}

func furnish(ns *e2e.Tenant) *e2e.Tenant {
	ns.Secret("team-registry", "private.test")
	ns.Secret("other", "hub.test")
	ns.Secret("unrelated", "eu.corp.test")
	ns.Link("default", "unrelated", "team-registry")
	return ns
}

// tenant is a furnished namespace, returned once the webhook follows the default constraints, whatever the last test did.
func tenant(t *testing.T) *e2e.Tenant {
	t.Helper()
	ns := furnish(e2e.NewTenant(t, s))
	e2e.Eventually(t, "the default repairs", func() error {
		verdict, object := ns.Try(workload.Ray{Head: hiding()})
		if image := e2e.Field(object, e2e.HeadImage); image != workload.Private {
			return fmt.Errorf("the image became %s", image)
		}
		return e2e.Repaired(verdict, object)
	})
	return ns
}
