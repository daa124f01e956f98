# METADATA
# description: The operator's right to set blocking owner references, along the chain of owners.
package lib.finalizers

import data.lib.finding
import data.lib.layout
import data.lib.lookups
import data.lib.review

# Each workload's owners for which no operator is known to have the right.
_gaps := [{"old": workload.old, "owners": owners} |
	some workload in review.workloads
	owners := [owner | some owner in lookups.owners(workload); not "yes" in _answers(owner)]
	count(owners) > 0
	not layout.remote(workload.ray)
]

_answers(owner) := {operator.allowed | some operator in owner.rights.operators}

findings contains finding.whole(gap.old, {
	"code": "finalizer-forbidden",
	"severity": weight.severity,
	"text": sprintf("KubeRay lacks a right, so %s. Add {apiGroups: [ray.io], resources: [%s], verbs: [update]} to %s. %s", [
		weight.effect,
		concat(", ", resources),
		_role(operator),
		weight.detail,
	]),
}) if {
	some gap in _gaps
	refused := [owner | some owner in gap.owners; _answers(owner) == {"no"}]
	weight := _weight(refused[0].rights)
	operator := refused[0].rights.operators[0]
	resources := [sprintf("%s/finalizers", [owner.resource]) | some owner in refused]
}

_weight(rights) := {
	"severity": "error",
	"effect": "no pod starts",
	"detail": "The API server refuses all that it creates: \"cannot set blockOwnerDeletion\".",
} if {
	rights.enforced == "yes"
} else := {
	"severity": "warning",
	"effect": "pods may not start",
	"detail": "Whether this API server enforces that right is not known.",
} if {
	not rights.enforced == "no"
}

_role(operator) := sprintf("the Role of %s/%s in namespace %q", [operator.namespace, operator.account, review.namespace]) if {
	operator.namespaced == true
} else := sprintf("the ClusterRole of %s/%s", [operator.namespace, operator.account])

findings contains finding.whole(gap.old, {"code": "operator-not-found", "severity": "warning", "text": texts[0]}) if {
	some gap in _gaps
	texts := [_doubt(owner) | some owner in gap.owners]
}

# Files that hold no operator say nothing about it, and a warning on every run would only be ignored.
_doubt(owner) := sprintf("no KubeRay operator watches namespace %q, so nothing may start. %s", [
	review.namespace,
	"Install one, or name its ServiceAccount under operator.accounts in raygate's config.",
]) if {
	owner.rights.discovery == "none"
} else := sprintf("could not check the KubeRay operator's right to %s/finalizers: %s.", [
	owner.resource,
	object.get(owner.rights, "detail", "the API server gave no answer"),
]) if {
	"unknown" in (_answers(owner) | {owner.rights.discovery})
	not owner.rights.enforced == "no"
}
