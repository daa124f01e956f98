package repair

import (
	"errors"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// awaitNoRepair waits for the webhook to follow a change, and then for these findings on an unpatched object.
func awaitNoRepair(t *testing.T, ns *e2e.Tenant, want ...stack.Finding) {
	t.Helper()
	e2e.Eventually(t, "repairs to stop", func() error {
		ray := workload.Ray{Head: hiding()}
		verdict, object := ns.Create(ray)
		if !verdict.Denied {
			ns.Delete(object)
		}
		return errors.Join(e2e.Is(verdict, want...), e2e.SameSpec(ray.In(ns.Name), object))
	})
}

func TestOnlyWhatWouldBeDeniedIsRepaired(t *testing.T) {
	warned := []stack.Finding{e2e.Warning("secret-not-inherited", e2e.HeadSecrets)}
	for name, test := range map[string]struct {
		values string
		want   []stack.Finding
	}{
		"warn mode":          {"mode: warn", warned},
		"audit-only mode":    {"mode: audit-only", nil},
		"repair: never":      {"repair: never", []stack.Finding{e2e.Denial("secret-not-inherited", e2e.HeadSecrets)}},
		"an exempt image":    {`exemptImages: ["private.test/*"]`, nil},
		"a lowered severity": {"severities: {secret-not-inherited: warning}", warned},
	} {
		t.Run(name, func(t *testing.T) {
			ns := tenant(t)
			e2e.WithValues(t, s, test.values)
			awaitNoRepair(t, ns, test.want...)
		})
	}
}

func TestNamespacesThatGatekeeperLeavesOutAreLeftAlone(t *testing.T) {
	for name, exclude := range map[string]func(t *testing.T, ns *e2e.Tenant){
		"by a constraint's list": func(t *testing.T, ns *e2e.Tenant) {
			e2e.WithValues(t, s, "match: {excludedNamespaces: ["+ns.Name+"]}")
		},
		"by a constraint's selector": func(t *testing.T, ns *e2e.Tenant) {
			e2e.WithValues(t, s, "match: {namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: ["+ns.Name+"]}]}}")
		},
		"by Gatekeeper's Config": func(_ *testing.T, ns *e2e.Tenant) {
			ns.ApplyYAML(`
apiVersion: config.gatekeeper.sh/v1alpha1
kind: Config
metadata: {namespace: gatekeeper-system, name: config}
spec:
  match: [{excludedNamespaces: ["$NS*"], processes: ["*"]}]`)
		},
		"by the ignore label": func(t *testing.T, ns *e2e.Tenant) {
			_, err := ns.Kubectl(nil, "label", "namespace", ns.Name, "admission.gatekeeper.sh/ignore=test")
			e2e.Must(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			left, governed := tenant(t), tenant(t)
			exclude(t, left)
			awaitNoRepair(t, left)
			e2e.Must(t, e2e.Repaired(governed.Try(workload.Ray{Head: hiding()})))
		})
	}
}

func TestGitOpsIsPointedAtTheFileUnlessRepairIsAlways(t *testing.T) {
	ns := tenant(t)
	argo := workload.Ray{Name: "argo", Head: hiding(), Annotations: map[string]string{"argocd.argoproj.io/tracking-id": "ml:ray.io/RayCluster:ml/train"}}
	flux := workload.Ray{Name: "flux", Head: hiding(), Labels: map[string]string{"kustomize.toolkit.fluxcd.io/name": "ml"}}
	unmarked, _ := ns.Create(workload.Ray{Head: hiding()}, client.FieldOwner("argocd-controller"))
	for _, verdict := range []stack.Verdict{ns.Judge(argo), ns.Judge(flux), unmarked} {
		e2e.Expect(t, verdict, e2e.Denial("secret-not-inherited", e2e.HeadSecrets))
		e2e.Mentions(t, verdict.String(), "Argo CD or Flux", "raygate fix")
	}

	e2e.WithValues(t, s, "repair: always")
	ns.AwaitRepair(argo)
	ns.ExpectRepair(argo, workload.Ray{Head: mended()})
	ns.ExpectRepair(flux, workload.Ray{Head: mended()})
}

func TestObjectMayDeclineRepairs(t *testing.T) {
	t.Parallel()
	ray := workload.Ray{Head: hiding(), Annotations: map[string]string{"raygate.io/repair": "never"}}
	e2e.Expect(t, tenant(t).Judge(ray), e2e.Denial("secret-not-inherited", e2e.HeadSecrets))
}
