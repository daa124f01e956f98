package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

type policyOfFiles struct {
	*rbac.Policy
	// broken are the roles and bindings that could not be read.
	broken []brokenObject
}

type brokenObject struct {
	*unstructured.Unstructured
	err error
}

// Allows implements State. Partial files refuse a right only if they bind the
// account by name and hold every role that applies to it.
func (f *Files) Allows(_ context.Context, right rbac.Right) (bool, error) {
	decision, unreadable := f.evaluate(right)
	switch {
	case decision.Granted:
		return true, nil
	case unreadable != nil:
		return false, unreadable
	case decision.UnknownRole != "" && (!f.complete || rbac.MayBeBuiltIn(decision.UnknownRole)):
		return false, partialError(fmt.Sprintf("the rules of role %q are not in the files", decision.UnknownRole))
	case !f.complete && !decision.BindsUser:
		return false, partialError("the files hold no role binding for " + right.User)
	}
	return false, nil
}

// evaluate also returns the error of a broken role or binding that might have granted the right.
func (f *Files) evaluate(right rbac.Right) (decision rbac.Decision, unreadable error) {
	policy := f.policy()
	decision = policy.Evaluate(right)
	if decision.Granted {
		return decision, nil
	}
	account, _ := rbac.AccountOf(right.User)
	for _, object := range policy.broken {
		subjects := fmt.Sprint(object.Object["subjects"])
		mayBind := strings.HasSuffix(object.GetKind(), "Binding") && (strings.Contains(subjects, account.Name) || strings.Contains(subjects, "system:"))
		if mayBind || object.GetName() == decision.UnknownRole {
			f.consulted.Store(object.Unstructured, true)
			unreadable = object.err
		}
	}
	return decision, unreadable
}

func (f *Files) readPolicy() (policy policyOfFiles) {
	policy.Policy = rbac.NewPolicy(rbac.Objects{
		ClusterRoles: readAll[rbacv1.ClusterRole](f, &policy), ClusterRoleBindings: readAll[rbacv1.ClusterRoleBinding](f, &policy),
		Roles: readAll[rbacv1.Role](f, &policy), RoleBindings: readAll[rbacv1.RoleBinding](f, &policy),
	}, f.complete)
	return policy
}

func readAll[T any, P Pointer[T]](f *Files, policy *policyOfFiles) (all []*T) {
	objects := f.of(P(new(T)))
	for _, id := range slices.SortedFunc(maps.Keys(objects), compareNames) {
		object := P(new(T))
		if err := decode(objects[id], id, object); err != nil {
			policy.broken = append(policy.broken, brokenObject{objects[id], err})
		} else {
			all = append(all, object)
		}
	}
	return all
}
