package admission

import (
	"context"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

func withhold(t *testing.T, on *stack.Stack, resources ...string) {
	t.Helper()
	t.Cleanup(func() { e2e.Must(t, on.WithholdFromOperator(context.Background())) })
	e2e.Must(t, on.WithholdFromOperator(t.Context(), resources...))
}

// actAsOperator does what the operator does first for a RayCluster: it creates a Service that the cluster owns.
func actAsOperator(t *testing.T, on *stack.Stack, namespace string) error {
	t.Helper()
	config := rest.CopyConfig(on.Config)
	config.Impersonate.UserName = stack.OperatorUser
	operator, err := client.New(config, client.Options{})
	e2e.Must(t, err)
	owner := metav1.OwnerReference{APIVersion: "ray.io/v1", Kind: "RayCluster", Name: "train", UID: "1", BlockOwnerDeletion: new(true)}
	return operator.Create(t.Context(), &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "train-head-svc", OwnerReferences: []metav1.OwnerReference{owner}},
		Spec:       corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone},
	}, client.DryRunAll)
}

func TestOperatorWithoutFinalizerRights(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	withhold(t, s, "rayclusters/finalizers")
	e2e.Mentions(t, fmt.Sprint(actAsOperator(t, s, ns.Name)), "cannot set blockOwnerDeletion")

	for _, kind := range workload.Kinds() {
		verdict := ns.Judge(workload.Ray{Kind: kind, Head: workload.Pod{Image: workload.Public}})
		e2e.Expect(t, verdict, e2e.Denial("finalizer-forbidden", "metadata"))
		e2e.Mentions(t, verdict.String(), "ray-system/kuberay-operator", "rayclusters/finalizers")
	}

	e2e.Must(t, s.WithholdFromOperator(t.Context()))
	e2e.Must(t, actAsOperator(t, s, ns.Name))
	ns.Store(workload.With(workload.Public))
}

func TestOnlyTheOwnersAtHandCount(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	withhold(t, s, "rayjobs/finalizers")
	head := workload.Pod{Image: workload.Public}
	e2e.Expect(t, ns.Judge(workload.Ray{Kind: workload.Job, Head: head}), e2e.Denial("finalizer-forbidden", "metadata"))
	e2e.Expect(t, ns.Judge(workload.Ray{Kind: workload.Service, Head: head}))
}

const claimant = `
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: $NS, name: claimant}
spec:
  selector: {matchLabels: {app: claimant}}
  template:
    metadata: {labels: {app: claimant, app.kubernetes.io/component: kuberay-operator}}
    spec:
      containers: [{name: kuberay-operator, image: quay.io/kuberay/operator:v1.7.0}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: $NS, name: claimant}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: claimant}
subjects: [{kind: ServiceAccount, namespace: $NS, name: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {namespace: $NS, name: claimant}
rules: `

const (
	mayFinalize = `{apiGroups: [ray.io], resources: [rayclusters/finalizers], verbs: [update]}`
	mayOperate  = `{apiGroups: [ray.io], resources: [rayclusters], verbs: [watch]}, {apiGroups: [""], resources: [pods], verbs: [create]}`
)

// claim makes a tenant run a Deployment that is labelled as the operator, under an account with these rules.
func claim(t *testing.T, rules ...string) *e2e.Tenant {
	t.Helper()
	ns := e2e.NewTenant(t, s)
	t.Cleanup(func() {
		e2e.Must(t, s.Client.DeleteAllOf(context.Background(), &appsv1.Deployment{}, client.InNamespace(ns.Name)))
	})
	ns.ApplyYAML(claimant + "[" + strings.Join(rules, ", ") + "]")
	return ns
}

func TestImpostorNeitherCausesNorLiftsADenial(t *testing.T) {
	powerless, weak, boastful, genuine := claim(t), claim(t, mayOperate), claim(t, mayFinalize), claim(t, mayOperate, mayFinalize)
	ray := workload.With(workload.Public)

	withhold(t, s, "rayclusters/finalizers")
	// Once the genuine one counts, the provider has seen them all.
	e2e.Eventually(t, "a tenant's own operator to count", func() error { return e2e.Is(genuine.Judge(ray)) })
	for _, ns := range []*e2e.Tenant{powerless, weak, boastful} {
		e2e.Expect(t, ns.Judge(ray), e2e.Denial("finalizer-forbidden", "metadata"))
	}

	e2e.Must(t, s.WithholdFromOperator(t.Context()))
	for _, ns := range []*e2e.Tenant{powerless, weak, boastful} {
		e2e.Expect(t, ns.Judge(ray))
	}
}

func TestOperatorThatCannotBeFound(t *testing.T) {
	ns, ray := e2e.NewTenant(t, s), workload.With(workload.Public)
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: stack.OperatorNamespace, Name: stack.OperatorAccount}}
	operator, err := stack.Operator(t.Context())
	e2e.Must(t, err)
	t.Cleanup(func() { e2e.Must(t, s.Apply(context.Background(), operator...)) })
	e2e.Must(t, s.Client.Delete(t.Context(), deployment))
	t.Run("is said where it has a severity", func(t *testing.T) {
		e2e.WithValues(t, s, "severities: {operator-not-found: warning}")
		e2e.Eventually(t, "the operator to be missed", func() error { return e2e.Is(ns.Judge(ray), e2e.Warning("operator-not-found", "metadata")) })
	})
	e2e.Eventually(t, "the author to hear nothing of it", func() error { return e2e.Is(ns.Judge(ray)) })

	t.Run("is named in the configuration", func(t *testing.T) {
		e2e.WithValues(t, s, "{severities: {operator-not-found: warning}, config: {operator: {accounts: [{namespace: ray-system, name: kuberay-operator}]}}}")
		e2e.Expect(t, ns.Judge(ray))
		withhold(t, s, "rayclusters/finalizers")
		e2e.Expect(t, ns.Judge(ray), e2e.Denial("finalizer-forbidden", "metadata"))
	})
}

func TestMissingRightIsNoFindingWhereNotEnforced(t *testing.T) {
	t.Parallel()
	lax := e2e.Start(t, stack.Options{ControlPlane: stack.ControlPlaneOptions{NoFinalizerEnforcement: true}})
	ns := e2e.NewTenant(t, lax)
	withhold(t, lax, "rayclusters/finalizers")

	e2e.Must(t, actAsOperator(t, lax, ns.Name))
	ns.Store(workload.With(workload.Public))
	e2e.Expect(t, ns.Judge(workload.With(workload.Missing)), e2e.Denial("image-not-found", e2e.HeadImage))
}
