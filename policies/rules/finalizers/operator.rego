# An operator that cannot be found. That holds for every workload alike, and their authors cannot mend it. So it is said
# only where a constraint gives the code a severity, as the command line does, and of a workload that is seen to wait for it.
package lib.finalizers

import data.lib.finding
import data.lib.progress
import data.lib.review

reports_operator if input.parameters.severities["operator-not-found"]

findings contains finding.about_workload(gap.workload, {
	"code": "operator-not-found",
	"severity": "warning",
	"text": reasons[0],
	"rests_on": {review.namespace},
}) if {
	reports_operator
	some gap in gaps
	reasons := [_warning_reason(owner) | some owner in gap.owners]
}

# Only a warning, since an operator may run where raygate cannot look. If none acts, workload-stalled follows.
findings contains finding.about_workload(gap.workload, {
	"code": "operator-not-found",
	"severity": "warning",
	"text": _no_operator,
	"observed": true,
}) if {
	review.given_progress
	_is_untouched
	some gap in gaps
	gap.owners[0].rights.discovery == "none"
}

# Something is due, but nothing was made or refused.
_is_untouched if {
	[workload] := progress.objects
	count(workload.lacks) > 0
	not workload.events
	not workload.conditions
}

_no_operator := sprintf("no KubeRay operator watches namespace %q, so nothing may start. %s", [
	review.namespace,
	"The platform team can install one, or name its ServiceAccount under operator.accounts in raygate's config.",
])

# Undefined for files that hold no operator: they say nothing about it, and a warning on every run would only be ignored.
_warning_reason(owner) := _no_operator if {
	owner.rights.discovery == "none"
} else := sprintf("could not check the KubeRay operator's right to %s/finalizers: %s.", [owner.resource, why_unread(owner)])

# Undefined if the right was read, or the API server does not enforce it.
why_unread(owner) := object.get(owner.rights, "detail", "the API server gave no answer") if {
	"unknown" in (_allowed(owner) | {owner.rights.discovery})
	not owner.rights.enforced == "no"
}
