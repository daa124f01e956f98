# METADATA
# description: The operator's right to set blocking owner references, along the chain of owners.
package lib.finalizers

import data.lib.answers
import data.lib.finding
import data.lib.review

# Each workload, with those of its owners for which no operator is known to have the right.
gaps := [{"workload": workload, "owners": owners} |
	some workload in review.all_workloads
	not workload.remote
	owners := [owner | some owner in answers.owners(workload); not "yes" in _allowed(owner)]
	count(owners) > 0
]

_allowed(owner) := {operator.allowed | some operator in owner.rights.operators}

findings contains finding.about_workload(gap.workload, {
	"code": "finalizer-forbidden",
	"severity": impact.severity,
	"text": sprintf("KubeRay lacks a right, so %s. Add {apiGroups: [ray.io], resources: [%s], verbs: [update]} to %s. %s", [
		impact.effect,
		concat(", ", [sprintf("%s/finalizers", [owner.resource]) | some owner in refused]),
		_role(refused[0].rights.operators[0]),
		impact.detail,
	]),
	"rests_on": {review.namespace | refused[0].rights.operators[0].namespaced},
	"mendable": true,
}) if {
	some gap in gaps
	refused := [owner | some owner in gap.owners; _allowed(owner) == {"no"}]
	impact := _impact(refused[0].rights)
}

# Undefined where the API server does not enforce the right.
_impact(rights) := {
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
