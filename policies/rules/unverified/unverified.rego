# METADATA
# description: One warning for all that could not be checked besides the pulls, so that no workload passes in silence.
package lib.unverified

import data.lib.answers
import data.lib.autoscaler
import data.lib.fields
import data.lib.finding
import data.lib.groups
import data.lib.limits
import data.lib.needs
import data.lib.references
import data.lib.rehearsal
import data.lib.review
import data.lib.words

findings contains finding.about_review({
	"code": "start-unverified",
	"severity": "warning",
	"text": sprintf("could not check %s.", [concat("; nor ", clauses)]),
}) if {
	count(_gaps) > 0
	clauses := [sprintf("%s: %s", [words.some_of(whats), why]) | some why, whats in groups.by_key([gap | some gap in _gaps])]
}

# Each is [why, what].
_gaps contains [fields.text(result, "detail"), "the spec"] if {
	some index, result in rehearsal.results
	result.state == "unknown"
	not review.all_workloads[index].old
}

_gaps contains [fields.text(one.result, "detail"), "that the API server takes the pods"] if {
	some one in rehearsal.tried
	not one.workload.old
	one.result.outcome == "unknown"
}

_gaps contains [why, references.name_of(need)] if {
	some need in needs.of_pods
	not need.workload.old
	why := _why_unread([need.resource, need.name])
}

_why_unread(id) := fields.text(answer, "detail") if {
	answer := answers.to(needs.key_for[id])
	answer.state == "unknown"
} else := sprintf("raygate reads at most %d such objects", [limits.references]) if {
	not needs.key_for[id]
}

# Where no right of the operator's can be checked, operator-not-found says so.
_gaps contains [fields.text(answer, "detail"), "the operator's rights for autoscaling"] if {
	answer := answers.to(autoscaler.key)
	answer.discovery == "unknown"
	answers.owners(review.summaries[0])[0].rights.discovery == "found"
}
