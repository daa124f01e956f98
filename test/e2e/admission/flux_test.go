package admission

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/pkg/ssa"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

type commit = []*unstructured.Unstructured

// applyAsFlux calls what Flux's kustomize-controller does. It dry-runs every object of a commit before it stores any.
func applyAsFlux(t *testing.T, objects commit) error {
	poller := polling.NewStatusPoller(s.Client, s.Client.RESTMapper(), polling.Options{})
	flux := ssa.NewResourceManager(s.Client, poller, ssa.Owner{Field: "kustomize-controller", Group: "kustomize.toolkit.fluxcd.io"})
	_, err := flux.ApplyAll(t.Context(), objects, ssa.DefaultApplyOptions())
	return err
}

func TestFluxAppliesACommitThatMendsWhatItsWorkloadNeeds(t *testing.T) {
	t.Parallel()
	good := func(ns string) *unstructured.Unstructured { return workload.Secret(ns, "login", "private.test") }
	stale := func(ns string) *unstructured.Unstructured {
		return workload.Login(ns, "login", "private.test", registry.User, "stale")
	}
	elsewhere := func(ns string) *unstructured.Unstructured { return workload.Secret(ns, "login", "hub.test") }
	link := func(ns string) *unstructured.Unstructured { return workload.Account(ns, "default", "login") }
	listing := workload.With(workload.Private, "login")

	for name, test := range map[string]struct {
		stored, committed func(namespace string) *unstructured.Unstructured
		ray               workload.Ray
		denial            string
	}{
		"a new secret":             {stored: link, committed: good, ray: listing},
		"a renewed secret":         {stored: stale, committed: good, ray: listing},
		"a move to a new registry": {stored: elsewhere, committed: good, ray: listing},
		"a link to the account":    {stored: good, committed: link, ray: workload.With(workload.Private)},
		"a secret that is stale":   {stored: elsewhere, committed: stale, ray: listing, denial: "pull-unauthorized"},
		"a tag that nothing mends": {stored: stale, committed: good, ray: workload.With(workload.Missing), denial: "dry-run failed"},
	} {
		t.Run(name, func(t *testing.T) {
			ns := e2e.NewTenant(t, s)
			ns.Apply(test.stored(ns.Name))
			err := applyAsFlux(t, commit{test.ray.In(ns.Name), test.committed(ns.Name)})
			if test.denial == "" {
				e2e.Must(t, err)
				ns.Get(test.ray.In(ns.Name))
			} else if err == nil || !strings.Contains(err.Error(), test.denial) {
				t.Errorf("want an error with %q, but got %v", test.denial, err)
			}
		})
	}
}

const grant = `
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {namespace: %[1]s, name: finalizers}
rules: [` + mayFinalize + `]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: %[1]s, name: finalizers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, namespace: %[2]s, name: %[3]s}]
`

func TestFluxAppliesACommitThatBindsTheOperator(t *testing.T) {
	ns, ray := e2e.NewTenant(t, s), workload.With(workload.Public)
	withhold(t, s, "rayclusters/finalizers")
	e2e.Expect(t, ns.Judge(ray), e2e.Denial("finalizer-forbidden", "metadata"))
	objects, err := stack.Decode(fmt.Appendf(nil, grant, ns.Name, stack.OperatorNamespace, stack.OperatorAccount))
	e2e.Must(t, err)
	// raygate reuses a refused access review for a moment, and Flux tries again.
	e2e.Eventually(t, "the commit to be applied", func() error { return applyAsFlux(t, append(objects, ray.In(ns.Name))) })
	ns.Get(ray.In(ns.Name))
}
