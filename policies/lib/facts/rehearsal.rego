# METADATA
# description: What KubeRay's validators say of each workload, and what the API server made of its pods in dry runs.
package lib.rehearsal

import data.lib.answers
import data.lib.fields
import data.lib.groups
import data.lib.kinds
import data.lib.review
import data.lib.source
import data.lib.words

keys := {key | some key in _keys}

# By the index of the workload. One that runs has passed the validators, and audit makes no dry runs.
_keys[index] := key if {
	not _runs
	some index, workload in review.all_workloads
	ray := object.get(_object_of(workload), workload.path, {})
	key := {
		"lookup": "rehearsal",
		"namespace": review.namespace,
		"resource": workload.owners[0],
		"name": fields.text(workload.metadata, "name"),
		"object": json.marshal({"metadata": _metadata(workload.metadata), "spec": object.get(ray, "spec", {})}),
		"dryRun": _is_tried_here(workload.remote),
	}
}

_runs if {
	source.auditing
	kinds.ready(review.subject.kind, review.subject)
}

_object_of(workload) := review.stored if {
	workload.old
} else := review.subject

default _is_tried_here(_) := false

_is_tried_here(false) if not source.auditing

# Only what KubeRay reads, so that the key is the same at every step of admission.
_metadata(metadata) := {
	"generateName": fields.text(metadata, "generateName"),
	"labels": {name: value | some name, value in metadata.labels; startswith(name, "ray.io/")},
	"annotations": {name: value | some name, value in metadata.annotations; startswith(name, "ray.io/")},
}

# The answers, by the index of the workload.
results[index] := answers.to(key) if some index, key in _keys

# Each pod that was tried, with its workload's summary and its `result`.
tried := [{"workload": review.summaries[index], "pod": pod, "result": result, "pending": fields.text(answer, "pending")} |
	some index, answer in results
	some i, result in answer.pods
	pod := review.all_workloads[index].pods[i]
]

pulls contains container.pull if {
	some one in _changed
	some container in one.result.containers
	is_string(container.pull.outcome)
}

_changed[[one.workload.old, one.pod.path]] := one if {
	some one in tried
	one.result.containers[0]
}

# The pod images as admission leaves them. One with `written` is not the author's: that is what it replaces, or "" in an added container.
as_admitted(pod_images) := pod_images if {
	count(_changed) == 0
} else := array.concat([_admitted(pod_image) | some pod_image in pod_images], _added)

_admitted(pod_image) := object.union_n([object.remove(pod_image, ["pull"]), _final(container), _rewritten(pod_image, container)]) if {
	result := _changed[[pod_image.workload.old, pod_image.pod.path]].result
	container := [final | some final in result.containers; final.name == pod_image.container][0]
	not _knows_better(pod_image, container, result)
} else := pod_image

_final(container) := {
	"image": fields.text(container, "image"),
	"policy": fields.text(container, "policy"),
	"pull": container.pull,
	"checks_user": object.get(container, "checksUser", false),
}

_rewritten(pod_image, container) := {"written": pod_image.image} if {
	container.image != pod_image.image
} else := {}

# OpenShift resolves an ImageStream's name in a pod that has no owner, and will not in the real one.
_knows_better(pod_image, _, result) if {
	result.unowned
	pod_image.pull.stream
	not pod_image.pull.stream.internal
}

# The dry run did not have the account that an operator swaps in.
_knows_better(pod_image, container, _) if {
	pod_image.pull.swappedBy
	container.image == pod_image.image
}

# KubeRay's own containers repeat an image of the author's, and are left out as they are everywhere.
_added := [object.union(_final(container), place) |
	some one in _changed
	authors := {image.container | some image in one.pod.images} | {"ray-job-submitter"}
	judged := {final.image | some final in one.result.containers; final.name in authors}
	some container in one.result.containers
	not container.image in judged
	place := {"container": fields.text(container, "name"), "written": "", "path": one.pod.path, "workload": one.workload, "pod": one.pod}
]

# Findings about images, as far as the dry runs bear them out.
applied(findings) := findings if {
	count(_changed) == 0
	not _is_late
} else := {_applied_to(found) | some found in findings}

_is_late if {
	some index, answer in results
	answer.late == true
	not review.all_workloads[index].old
}

# exemptImages goes by the name in the manifest, and no repair is made from another.
_applied_to(found) := object.union(object.remove(found, ["edit"]), {"image": written, "text": concat(" ", [found.text, _origin(written)])}) if {
	written := _written[[found.old, array.slice(found.identity, 1, 5)]][0]
} else := object.union(found, {"excuse": "the pod's dry run did not finish, and a Pod webhook may mend it", "repair_anyway": true}) if {
	_is_late
	found.image
	found.excuse == ""
} else := found

_written := groups.by_key([[place, pod_image.written] |
	some pod_images in answers.pod_images
	some pod_image in pod_images
	place := [pod_image.workload.old, [pod_image.workload.component, pod_image.pod.role, pod_image.pod.group, pod_image.image]]
])

_origin(written) := "A Pod webhook adds that image." if {
	written == ""
} else := sprintf("A Pod webhook makes that name of %s.", [words.image(written)])
