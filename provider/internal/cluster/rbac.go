package cluster

import (
	"cmp"
	"context"
	"slices"
	"strings"

	imagev1 "github.com/openshift/api/image/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/auth/rbac/validation"
)

// policy evaluates RBAC offline.
type policy struct {
	// roles holds ClusterRoles under an empty namespace, with aggregation done.
	roles map[types.NamespacedName]role
	// bindings holds ClusterRoleBindings under an empty namespace.
	bindings map[string][]binding
	// broken is set if some role or binding could not be read; it might have granted anything.
	broken error
}

type role struct {
	rules []rbacv1.PolicyRule
	// open says that the cluster may give it more rules than these.
	open bool
}

type binding struct {
	subjects []rbacv1.Subject
	role     rbacv1.RoleRef
}

type verdict struct {
	granted bool
	// named says that some binding, where one for this right would be, names the user itself.
	named bool
	// unseenRole is a role that applies, and whose rules are not all known.
	unseenRole string
}

func readPolicy(files *Files) *policy {
	ctx := context.Background()
	p := &policy{roles: map[types.NamespacedName]role{}, bindings: map[string][]binding{}}
	clusterRoles := stockRoles()
	p.broken = cmp.Or(
		failure(each(ctx, files, func(r *rbacv1.ClusterRole) { clusterRoles[r.Name] = r })),
		failure(each(ctx, files, func(r *rbacv1.Role) {
			p.roles[types.NamespacedName{Namespace: r.Namespace, Name: r.Name}] = role{rules: r.Rules}
		})),
		failure(each(ctx, files, func(b *rbacv1.ClusterRoleBinding) {
			p.bindings[""] = append(p.bindings[""], binding{b.Subjects, b.RoleRef})
		})),
		failure(each(ctx, files, func(b *rbacv1.RoleBinding) {
			p.bindings[b.Namespace] = append(p.bindings[b.Namespace], binding{b.Subjects, b.RoleRef})
		})),
	)
	for name, clusterRole := range clusterRoles {
		p.roles[types.NamespacedName{Name: name}] = role{
			rules: aggregate(clusterRole, clusterRoles, sets.New[string]()),
			open:  clusterRole.AggregationRule != nil && !files.complete,
		}
	}
	return p
}

// aggregate gives a ClusterRole's rules as the aggregation controller would leave them.
func aggregate(target *rbacv1.ClusterRole, all map[string]*rbacv1.ClusterRole, seen sets.Set[string]) []rbacv1.PolicyRule {
	seen.Insert(target.Name)
	// Its own rules stay: in a dump of a cluster they are the aggregate.
	rules := slices.Clone(target.Rules)
	if target.AggregationRule == nil {
		return rules
	}
	for _, written := range target.AggregationRule.ClusterRoleSelectors {
		selector, err := metav1.LabelSelectorAsSelector(&written)
		if err != nil {
			continue
		}
		for name, other := range all {
			if !seen.Has(name) && selector.Matches(labels.Set(other.Labels)) {
				rules = append(rules, aggregate(other, all, seen)...)
			}
		}
	}
	return rules
}

func (p *policy) judge(right Right) verdict {
	var result verdict
	try := func(namespace string, bindings []binding) {
		for _, b := range bindings {
			applies, named := b.covers(right, namespace)
			// A stream's namespace grants pulls, so the user's own bindings elsewhere tell nothing about them.
			result.named = result.named || named && (right.Group != imagev1.GroupName || namespace == right.Namespace)
			if !applies || namespace != "" && namespace != right.Namespace {
				continue
			}
			bound, known := p.roles[b.roleIn(namespace)]
			result.granted = result.granted || bound.grants(right)
			if !known || bound.open {
				result.unseenRole = max(result.unseenRole, b.role.Name)
			}
		}
	}
	try(right.Namespace, stockBindings(right))
	for namespace, bindings := range p.bindings {
		try(namespace, bindings)
	}
	return result
}

// unboundGrants names the files' roles that grant the right and that no binding in them refers to.
func (p *policy) unboundGrants(right Right) []string {
	bound := sets.New[types.NamespacedName]()
	for namespace, bindings := range p.bindings {
		for _, b := range bindings {
			bound.Insert(b.roleIn(namespace))
		}
	}
	stock := stockRoles()
	var names []string
	for id, candidate := range p.roles {
		reaches := id.Namespace == right.Namespace || id.Namespace == "" && stock[id.Name] == nil
		if reaches && !bound.Has(id) && candidate.grants(right) {
			names = append(names, id.Name)
		}
	}
	return names
}

func (r role) grants(right Right) bool {
	wanted := rbacv1.PolicyRule{
		Verbs:     []string{right.Verb},
		APIGroups: []string{right.Group},
		Resources: []string{strings.TrimSuffix(right.Resource+"/"+right.Subresource, "/")},
	}
	if right.Name != "" {
		wanted.ResourceNames = []string{right.Name}
	}
	granted, _ := validation.Covers(r.rules, []rbacv1.PolicyRule{wanted})
	return granted
}

func (b binding) roleIn(namespace string) types.NamespacedName {
	if b.role.Kind != "Role" {
		namespace = ""
	}
	return types.NamespacedName{Namespace: namespace, Name: b.role.Name}
}

// covers says whether the binding applies to the user, and whether by its own name.
func (b binding) covers(right Right, namespace string) (applies, named bool) {
	for _, subject := range b.subjects {
		switch subject.Kind {
		case rbacv1.ServiceAccountKind:
			named = named || Account{cmp.Or(subject.Namespace, namespace), subject.Name}.User() == right.User
		case rbacv1.UserKind:
			named = named || subject.Name == right.User
		case rbacv1.GroupKind:
			applies = applies || slices.Contains(right.groups(), subject.Name)
		}
	}
	return applies || named, named
}

// stockRoles are the ClusterRoles that clusters come with, cut down to the rights that raygate asks about.
func stockRoles() map[string]*rbacv1.ClusterRole {
	const aggregateTo = "rbac.authorization.k8s.io/aggregate-to-"
	everything := []string{rbacv1.VerbAll}
	pull := rbacv1.PolicyRule{Verbs: []string{"get"}, APIGroups: []string{"", imagev1.GroupName}, Resources: []string{"imagestreams/layers"}}
	pods := rbacv1.PolicyRule{Verbs: []string{"create", "delete"}, APIGroups: []string{""}, Resources: []string{"pods"}}
	roles := map[string]*rbacv1.ClusterRole{
		"cluster-admin": {Rules: []rbacv1.PolicyRule{{Verbs: everything, APIGroups: everything, Resources: everything}}},
		"admin":         {},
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
	for name, stock := range roles {
		stock.Name = name
	}
	return roles
}

// isStockRole says that a role may exist although complete files lack it.
func isStockRole(name string) bool {
	return strings.HasPrefix(name, "system:") && !strings.HasPrefix(name, "system:openshift:scc:")
}

// stockBindings are the ones that OpenShift makes in the right's namespace.
func stockBindings(right Right) []binding {
	subjects := []rbacv1.Subject{{Kind: rbacv1.GroupKind, Name: "system:serviceaccounts:" + right.Namespace}}
	if right.Namespace == "openshift" {
		subjects = append(subjects, rbacv1.Subject{Kind: rbacv1.GroupKind, Name: "system:authenticated"})
	}
	return []binding{{subjects, rbacv1.RoleRef{Kind: "ClusterRole", Name: "system:image-puller"}}}
}
