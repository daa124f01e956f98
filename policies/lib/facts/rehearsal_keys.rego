# METADATA
# description: The keys of the rehearsal lookup, which carry the Ray object itself.
package lib.rehearsal_keys

import data.lib.fields
import data.lib.kinds
import data.lib.review
import data.lib.source

# By the index of the workload. One that runs has passed the validators, and audit makes no dry runs.
by_index[index] := key if {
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
