# Workloads that make no progress, while no condition or event says why.
package lib.stuck

import data.lib.finding
import data.lib.progress
import data.lib.review

# The operator acts within seconds, so this is long. Until then only a prediction can say that something will never come.
_operator_timeout_seconds := 300

# Ray itself may take minutes to install packages or load a model.
_ray_timeout_seconds := 900

_stalls contains _observation({
	"code": "workload-stalled",
	"text": sprintf("%s has been missing for %d minutes, and no condition or event of %s says why. %s", [
		_child_name(_missing_children[0]), floor(progress.answer.quiet / 60), _looked_at,
		"Only the KubeRay operator's log can tell: ask the platform team whether it runs and watches this namespace.",
	]),
	"explained_by": {"finalizer-forbidden", "autoscaler-forbidden"} | _causes_of_a_long_stall,
	"evidence": sprintf("%s is missing", [_child_name(_missing_children[0])]),
	"too_early": progress.answer.quiet < _operator_timeout_seconds,
}) if {
	_is_unexplained
}

_stalls contains _observation({
	"code": "workload-stalled",
	"severity": "warning",
	"text": sprintf("it has not been ready for %d minutes, and no condition or event of %s says why. %s", [
		floor(progress.answer.quiet / 60), _looked_at,
		"Ray's dashboard, the head's log or the KubeRay operator's log may.",
	]),
}) if {
	_is_unexplained
	count(_missing_children) == 0
	progress.objects[0].stage == "starting"
	progress.answer.quiet >= _ray_timeout_seconds
	not _is_pulling
}

# KubeRay's event about a rejected spec expires. The validators say the same, but an older operator may take the spec.
_causes_of_a_long_stall contains "spec-rejected" if progress.answer.quiet >= _operator_timeout_seconds

_is_unexplained if {
	count(_observations) == 0
	not progress.answer.unread
}

_is_pulling if {
	some pod in progress.unready_pods
	pod.events[0].reason == "Pulling"
}

_looked_at := concat(", ", sort({sprintf("its %s", [observed.kind]) | some observed in progress.objects; observed.depth > 0} | {"the object"}))

_unverified contains finding.about_workload(progress.workload, {
	"code": "progress-unverified",
	"severity": "warning",
	"text": sprintf("it is not ready, and raygate could not see why: %s.", [reasons]),
	"path": ["status"],
}) if {
	count(_observations) == 0
	time.now_ns() - time.parse_rfc3339_ns(review.subject.metadata.creationTimestamp) > _operator_timeout_seconds * 1000000000
	reasons := concat("; ", _unread)
}

_unread := progress.answer.unread if {
	progress.answer.state
} else := ["the provider gave no answer"] if {
	not progress.answer.state
}
