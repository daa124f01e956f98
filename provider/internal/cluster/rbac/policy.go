package rbac

import (
	"cmp"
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

// Policy evaluates RBAC with no API server.
type Policy struct {
	// roles holds ClusterRoles under an empty namespace, with aggregation done.
	roles map[types.NamespacedName]role
	// bindings holds ClusterRoleBindings under an empty namespace.
	bindings map[string][]binding
}

type role struct {
	rules []rbacv1.PolicyRule
	// partial says that the cluster may aggregate more rules into it.
	partial bool
}

type binding struct {
	subjects []rbacv1.Subject
	role     rbacv1.RoleRef
}

// Decision is what a Policy says of one right.
type Decision struct {
	Granted bool
	// BindsUser says that a binding names the user itself, and not only a group. Files that
	// hold such a binding are taken to hold all of the user's.
	BindsUser bool
	// UnknownRole is a role that the user is bound to, and whose rules are not all known.
	UnknownRole string
}

// Objects are the roles and bindings that a Policy is made of.
type Objects struct {
	ClusterRoles        []*rbacv1.ClusterRole
	Roles               []*rbacv1.Role
	ClusterRoleBindings []*rbacv1.ClusterRoleBinding
	RoleBindings        []*rbacv1.RoleBinding
}

// NewPolicy adds the objects to the built-in roles. complete says that the cluster has no others.
func NewPolicy(objects Objects, complete bool) *Policy {
	p := &Policy{roles: map[types.NamespacedName]role{}, bindings: map[string][]binding{}}
	clusterRoles := builtInRoles()
	for _, r := range objects.ClusterRoles {
		clusterRoles[r.Name] = r
	}
	for name, r := range clusterRoles {
		p.roles[types.NamespacedName{Name: name}] = role{
			rules:   aggregate(r, clusterRoles, sets.New[string]()),
			partial: r.AggregationRule != nil && !complete,
		}
	}
	for _, r := range objects.Roles {
		p.roles[types.NamespacedName{Namespace: r.Namespace, Name: r.Name}] = role{rules: r.Rules}
	}
	for _, b := range objects.ClusterRoleBindings {
		p.bindings[""] = append(p.bindings[""], binding{b.Subjects, b.RoleRef})
	}
	for _, b := range objects.RoleBindings {
		p.bindings[b.Namespace] = append(p.bindings[b.Namespace], binding{b.Subjects, b.RoleRef})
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

// Evaluate says whether the user holds the right.
func (p *Policy) Evaluate(right Right) Decision {
	var result Decision
	try := func(namespace string, bindings []binding) {
		for _, b := range bindings {
			applies, named := b.covers(right, namespace)
			// Pulls are granted in the stream's namespace, so bindings of the user elsewhere say nothing about them.
			result.BindsUser = result.BindsUser || named && (right.Group != imagev1.GroupName || namespace == right.Namespace)
			if !applies || namespace != "" && namespace != right.Namespace {
				continue
			}
			bound, known := p.roles[b.roleIn(namespace)]
			result.Granted = result.Granted || bound.grants(right)
			if !known || bound.partial {
				result.UnknownRole = max(result.UnknownRole, b.role.Name)
			}
		}
	}
	try(right.Namespace, builtInBindings(right))
	for namespace, bindings := range p.bindings {
		try(namespace, bindings)
	}
	return result
}

// UnboundRolesGranting names the given roles that grant the right and that no given binding refers to.
func (p *Policy) UnboundRolesGranting(right Right) []string {
	bound := sets.New[types.NamespacedName]()
	for namespace, bindings := range p.bindings {
		for _, b := range bindings {
			bound.Insert(b.roleIn(namespace))
		}
	}
	builtIn := builtInRoles()
	var names []string
	for id, candidate := range p.roles {
		reaches := id.Namespace != "" && id.Namespace == right.Namespace || id.Namespace == "" && builtIn[id.Name] == nil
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
			applies = applies || slices.Contains(right.Groups(), subject.Name)
		}
	}
	return applies || named, named
}
