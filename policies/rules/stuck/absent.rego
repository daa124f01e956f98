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
	some event in progress.standing(observed, `^InvalidRay\w+(Spec|Metadata)$`, `^Created`)
	not contains(event.message, "spec warning")
	event.age <= object.get(observed, "specAge", event.age)
]

_observations contains _observation({
	"code": "pod-refused",
	"text": quotes.sentences([sprintf("%s cannot be created: %s", [_missing(refused.lack), said]), refusal.fix(written, said)]),
	"path": _refused_field(written, refused.lack, said),
	"cause": said,
	"about": {"role": written.role, "group": written.group, "image": object.get(written, ["images", 0, "image"], "")},
	"explained_by": _predicted_by(refusal.hint(said)),
	"evidence": sprintf("%s cannot be created", [_missing(refused.lack)]),
}) if {
	some observed in progress.objects
	refused := _refusals(observed)[0]
	said := refusal.pod_words(refused.message)
	written := _written_for(refused.lack)
}

# KubeRay refreshes a repeated event only twice an hour, so its age says nothing: it counts while what it is about is missing.
# KubeRay stops at the first refusal, and makes things in the order of `lacks`.
_refusals(observed) := [{"lack": lacks[0], "message": remark.message} |
	events := progress.standing(observed, `^(FailedToCreate|FailedCreate$|AutoscalerServiceAccountNotFound$)`, `^(Created|SuccessfulCreate)`)
	some remark in array.concat([condition | some condition in observed.conditions; startswith(condition.reason, "FailedCreate")], events)
	lacks := [lack | some lack in observed.lacks; lack.role in _roles_held_up(remark.reason); not _has_no_hosts(lack)]
]

_roles_held_up(reason) := {"worker"} if {
	contains(reason, "Worker")
} else := {"submitter"} if {
	reason in {"FailedCreate", "FailedToCreateRayJobSubmitter"}
} else := {"head", "cluster"}

_missing(lack) := "its RayCluster" if {
	lack.role == "cluster"
} else := "the RayJob that is due" if {
	lack.role == "job"
} else := sprintf("a pod of worker group %q", [words.clip(lack.name, 40)]) if {
	lack.role == "worker"
} else := sprintf("the %s pod", [lack.role])

_written_for(lack) := progress.written("worker", lack.name) if {
	lack.role == "worker"
} else := progress.written(lack.role, "")

_refused_field(written, lack, said) := ["spec"] if {
	lack.role == "cluster"
} else := refusal.field(written, said)

_observations contains _observation({
	"code": "group-without-hosts",
	"text": sprintf(
		"worker group %q has replicas but gets no pod, since its numOfHosts is 0. Set it to 1, or leave it out.",
		[words.clip(lack.name, 40)],
	),
	"path": array.concat(array.slice(path, 0, count(path) - 2), ["numOfHosts"]),
}) if {
	some lack in _lacks
	_has_no_hosts(lack)
	path := _written_for(lack).path
}

_has_no_hosts(lack) if fields.number(_written_for(lack).scale, "numOfHosts", 1) == 0

_observations contains _observation({
	"code": "cluster-missing",
	"text": sprintf(
		"the job selects RayCluster %q, which does not exist in namespace %q. Create it, or correct the name.",
		[lack.name, review.namespace],
	),
	"path": array.concat(progress.workload.job_path, ["clusterSelector"]),
}) if {
	some lack in _lacks
	lack.role == "selected-cluster"
}

_lacks := [lack | some observed in progress.objects; some lack in observed.lacks]
