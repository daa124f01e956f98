# METADATA
# description: |
#   What became of the stored workload under audit. Admission never asks, so nothing that follows from this can deny.
#   The key is asked apart from lib.keys, since no answers file holds it.
package lib.progress

import data.lib.fields
import data.lib.kinds
import data.lib.pods
import data.lib.review
import data.lib.source
import data.lib.workloads

is_wanted if {
	source.auditing
	review.is_ray
	_is_worth_a_look
	not workload.remote
}

_is_worth_a_look if review.given_progress

# What an object with an owner lacks is reported on that owner, whose finding names the field that the user wrote.
_is_worth_a_look if {
	_is_unready
	not _ray_owner
}

# Audit does not look into a job or service that says it runs, so then its cluster reports a stuck worker.
_is_worth_a_look if {
	_is_unready
	_ray_owner
	review.subject.kind == "RayCluster"
	objects[0].stage == "running"
	review.subject.metadata.name in {observed.name | some observed in objects; observed.kind == "RayCluster"}
}

_is_unready if {
	_is_starting
	fields.text(review.subject.metadata, "deletionTimestamp") == ""
}

# A job that KubeRay rejected is stuck, even if it is suspended.
_is_starting if review.subject.status.jobDeploymentStatus == "ValidationFailed"

_is_starting if {
	not kinds.finished(review.subject.kind, review.subject)
	not review.subject.spec.idleSuspend == true
	_awaits_pods
}

# A queue resumes what it has suspended.
_awaits_pods if {
	review.subject.spec.suspend == true
	fields.text(review.subject.metadata.labels, "kueue.x-k8s.io/queue-name") != ""
}

_awaits_pods if {
	not review.subject.spec.suspend == true
	not kinds.ready(review.subject.kind, review.subject)
}

_ray_owner := [owner |
	some owner in review.subject.metadata.ownerReferences
	owner.controller == true
	startswith(owner.apiVersion, "ray.io/")
][0]

workload := object.union(workloads.of(review.subject)[0], {"old": false})

answer := review.given_progress

answer := source.ask({key}).answers[key] if {
	not review.given_progress
	source.auditing
	_is_unready
	not workload.remote
	key := {
		"lookup": "progress",
		"namespace": review.namespace,
		"resource": sprintf("%ss", [lower(_followed.kind)]),
		"name": _followed.name,
	}
}

# A cluster asks its owner's question, so that the two share one answer.
_followed := _ray_owner if {
	_ray_owner
} else := {"kind": review.subject.kind, "name": review.subject.metadata.name}

objects := [observed | some observed in answer.objects]

# The pods that are not ready. Each has its own facts, with name, conditions and events,
# and `written`, the pod of the workload that it was made from.
unready_pods := [pod |
	some observed in objects
	not observed.pod.ready
	pod := object.union_n([observed, observed.pod, {"written": written(observed.pod.role, observed.pod.group)}])
]

has_ready_head if {
	some observed in objects
	observed.pod.role == "head"
	observed.pod.ready
}

# A selected cluster's pods are not in the job, and a group may have been taken out of the spec.
written(role, group) := matching[0] if {
	matching := [pod | some pod in workload.pods; pod.role == role; pod.group == group]
} else := object.union(pods.new(role, _source_of_other_pods, {}), {"group": group, "foreign": true})

_source_of_other_pods := array.concat(workload.job_path, ["clusterSelector"]) if {
	not workload.cluster
} else := workload.cluster_path

# An object's warnings whose reason matches, newest first, less those that came before a Normal event with one of the `successes`.
current_warnings(observed, reasons, successes) := [event |
	some event in observed.events
	event.warning
	regex.match(reasons, event.reason)
	every other in observed.events {
		not _is_later_success(other, event, successes)
	}
]

_is_later_success(other, event, reasons) if {
	not other.warning
	other.age < event.age
	regex.match(reasons, other.reason)
}
