package rbac

import (
	"strings"

	imagev1 "github.com/openshift/api/image/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// builtInRoles are the ClusterRoles that clusters come with, cut down to the rights that raygate asks about.
func builtInRoles() map[string]*rbacv1.ClusterRole {
	const aggregateTo = "rbac.authorization.k8s.io/aggregate-to-"
	everything := []string{rbacv1.VerbAll}
	pull := rbacv1.PolicyRule{Verbs: []string{"get"}, APIGroups: []string{"", imagev1.GroupName}, Resources: []string{"imagestreams/layers"}}
	manage := []string{"get", "list", "watch", "create", "patch", "delete"}
	pods := rbacv1.PolicyRule{Verbs: manage, APIGroups: []string{""}, Resources: []string{"pods", "serviceaccounts"}}
	grant := rbacv1.PolicyRule{Verbs: manage, APIGroups: []string{rbacv1.GroupName}, Resources: []string{"roles", "rolebindings"}}
	roles := map[string]*rbacv1.ClusterRole{
		"cluster-admin": {Rules: []rbacv1.PolicyRule{{Verbs: everything, APIGroups: everything, Resources: everything}}},
		"admin":         {Rules: []rbacv1.PolicyRule{grant}},
		"edit":          {Rules: []rbacv1.PolicyRule{pods, pull}},
		"view":          {},
	}
	for _, name := range []string{"system:image-puller", "system:image-pusher", "system:image-builder", "registry-viewer", "registry-editor", "registry-admin"} {
		roles[name] = &rbacv1.ClusterRole{Rules: []rbacv1.PolicyRule{pull}}
	}
	for name, into := range map[string]string{"view": "edit", "edit": "admin", "admin": ""} {
		roles[name].AggregationRule = &rbacv1.AggregationRule{
			ClusterRoleSelectors: []metav1.LabelSelector{{MatchLabels: map[string]string{aggregateTo + name: "true"}}},
		}
		if into != "" {
			roles[name].Labels = map[string]string{aggregateTo + into: "true"}
		}
	}
	// These are often bound to operators, and grant nothing that raygate asks about.
	for _, name := range []string{"system:auth-delegator", "system:basic-user", "system:discovery"} {
		roles[name] = &rbacv1.ClusterRole{}
	}
	for name, role := range roles {
		role.Name = name
	}
	return roles
}

// MayBeBuiltIn says that a role may exist although complete files lack it.
func MayBeBuiltIn(name string) bool {
	return strings.HasPrefix(name, "system:") && !strings.HasPrefix(name, "system:openshift:scc:")
}

// builtInBindings are the ones that OpenShift makes in the right's namespace.
func builtInBindings(right Right) []binding {
	subjects := []rbacv1.Subject{{Kind: rbacv1.GroupKind, Name: "system:serviceaccounts:" + right.Namespace}}
	if right.Namespace == "openshift" {
		subjects = append(subjects, rbacv1.Subject{Kind: rbacv1.GroupKind, Name: "system:authenticated"})
	}
	return []binding{{subjects, rbacv1.RoleRef{Kind: "ClusterRole", Name: "system:image-puller"}}}
}
