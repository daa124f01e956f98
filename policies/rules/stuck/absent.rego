# Pods and objects that were never made.
package lib.stuck

import data.lib.fields
import data.lib.progress
import data.lib.quotes
import data.lib.refusal
import data.lib.review
import data.lib.words

_observations contains _observation({
	"code": "spec-rejected",
	"text": sprintf("KubeRay rejects %s %s: %s. Correct that, and create it again.", [observed.kind, observed.name, said]),
	"path": refusal.spec_field(said),
	"cause": "spec",
	"explained_by": {"submitter-empty"},
	"evidence": "KubeRay rejects it",
}) if {
	some observed in progress.objects
	said := refusal.spec_words(_rejections(observed)[0].message)
}

# A RayCluster and a RayCronJob have only an event, which must be about the spec as it is now.
_rejections(observed) := [condition | some condition in observed.conditions; condition.reason == "ValidationFailed"] if {
	observed.kind in {"RayJob", "RayService"}
} else := [event |
	some event in progress.current_warnings(observed, `^InvalidRay\w+(Spec|Metadata)$`, `^Created`)
	not contains(event.message, "spec warning")
	event.age <= object.get(observed, "specAge", event.age)
]

_observations contains _observation({
	"code": "pod-refused",
	"text": quotes.sentences([sprintf("%s cannot be created: %s", [_child_name(refused.child), said]), refusal.fix(written, said)]),
	"path": _refused_field(written, refused.child, said),
	"cause": said,
	"about": {"role": written.role, "group": written.group, "image": object.get(written, ["images", 0, "image"], "")},
	"explained_by": _predicted_by(refusal.hint(said)),
	"evidence": sprintf("%s cannot be created", [_child_name(refused.child)]),
}) if {
	some observed in progress.objects
	refused := _refusals(observed)[0]
	said := refusal.pod_words(refused.message)
	written := _written_for(refused.child)
}

# KubeRay refreshes a repeated event only twice an hour, so its age says nothing: it counts while what it is about is missing.
# KubeRay makes things in the order of `lacks`, so its first refusal is about the first of them.
_refusals(observed) := [{"child": children[0], "message": failure.message} |
	events := progress.current_warnings(observed, `^(FailedToCreate|FailedCreate$|AutoscalerServiceAccountNotFound$)`, `^(Created|SuccessfulCreate)`)
	some failure in array.concat([condition | some condition in observed.conditions; startswith(condition.reason, "FailedCreate")], events)
	children := [child | some child in observed.lacks; child.role in _roles_held_up(failure.reason); not _has_no_hosts(child)]
]

_roles_held_up(reason) := {"worker"} if {
	contains(reason, "Worker")
} else := {"submitter"} if {
	reason in {"FailedCreate", "FailedToCreateRayJobSubmitter"}
} else := {"head", "cluster", "job"}

_child_name(child) := "its RayCluster" if {
	child.role == "cluster"
} else := "the RayJob that is due" if {
	child.role == "job"
} else := sprintf("a pod of worker group %q", [words.clip(child.name, 40)]) if {
	child.role == "worker"
} else := sprintf("the %s pod", [child.role])

_written_for(child) := progress.written("worker", child.name) if {
	child.role == "worker"
} else := progress.written(child.role, "")

_refused_field(written, child, said) := ["spec"] if {
	child.role in {"cluster", "job"}
} else := refusal.field(written, said)

_observations contains _observation({
	"code": "group-without-hosts",
	"text": sprintf(
		"worker group %q has replicas but gets no pod, since its numOfHosts is 0. Set it to 1, or leave it out.",
		[words.clip(child.name, 40)],
	),
	"path": array.concat(array.slice(path, 0, count(path) - 2), ["numOfHosts"]),
}) if {
	some child in _missing_children
	_has_no_hosts(child)
	path := _written_for(child).path
}

_has_no_hosts(child) if fields.number(_written_for(child).scale, "numOfHosts", 1) == 0

_observations contains _observation({
	"code": "cluster-missing",
	"text": sprintf(
		"the job selects RayCluster %q, which does not exist in namespace %q. Create it, or correct the name.",
		[child.name, review.namespace],
	),
	"path": array.concat(progress.workload.job_path, ["clusterSelector"]),
}) if {
	some child in _missing_children
	child.role == "selected-cluster"
}

# It does not resume for the job. Only a warning, since someone may mean to resume it.
_observations contains _observation({
	"code": "workload-stalled",
	"severity": "warning",
	"text": sprintf("the job selects RayCluster %q, which is %s. Set its spec.suspend and spec.idleSuspend to false.", [cluster.name, cluster.status]),
	"path": array.concat(progress.workload.job_path, ["clusterSelector"]),
}) if {
	progress.objects[0].stage == "starting"
	some cluster in progress.objects
	cluster.kind == "RayCluster"
	cluster.stage == "suspended"
	cluster.name == progress.workload.job.clusterSelector["ray.io/cluster"]
}

_missing_children := [child | some observed in progress.objects; some child in observed.lacks]
