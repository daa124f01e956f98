# METADATA
# description: |
#   The record of repairs that an object carries in an annotation, and their replay when its manifest is applied again.
#   A replay only ever puts back what the stored object holds, so a forged record gains nothing.
package lib.records

import data.lib.fields
import data.lib.groups
import data.lib.kuberay
import data.lib.words
import data.lib.workloads

annotation := "raygate.io/repairs"

# The object, or one that it wraps, asks for no repairs.
declines(resource) if resource.metadata.annotations["raygate.io/repair"] == "never"

declines(resource) if {
	some workload in workloads.of(resource)
	workload.metadata.annotations["raygate.io/repair"] == "never"
}

# KubeRay rewrites a child from its parent, so only the parent is repaired.
is_child(resource) if {
	some owner in resource.metadata.ownerReferences
	owner.controller == true
	startswith(owner.apiVersion, "ray.io/")
}

# The fields of a record that say which pod was repaired.
pod_name(workload, pod) := {"role": pod.role, "group": pod.group} if {
	workload.component == ""
} else := {"role": pod.role, "group": pod.group, "component": workload.component}

pod_name_in(record) := object.filter(record, ["role", "group", "component"])

# The records in holder's annotation that still count for the object.
of(holder, resource) := [record | some record in document.repairs; _still_counts(record, document, resource.metadata)] if {
	document := json.unmarshal(holder.metadata.annotations[annotation])
	document.version == 1
	not declines(resource)
	not is_child(resource)
} else := []

# An apply leaves a generated submitter in place, so its record outlives a new revision.
_still_counts(record, _, _) if record.kind == "submitter"

_still_counts(record, document, metadata) if {
	record.kind
	fields.text(document, "revision") == _revision(metadata)
}

_revision(metadata) := object.get(metadata, ["annotations", "raygate.io/repair-revision"], "")

# The recorded repairs that an UPDATE takes back, each with the operation that restores it.
undone(stored, resource) := [{"record": record, "path": replay.path, "op": op} |
	some record in recorded
	name := pod_name_in(record)
	some i, new in after[name]
	some replay in _replays(record, before[name][i], new)
	op := {"op": "add", "path": fields.pointer(replay.path), "value": object.get(stored, replay.source, null)}
] if {
	recorded := of(stored, resource)
	count(recorded) > 0
	before := _pods_by_name(stored)
	after := _pods_by_name(resource)
} else := []

# Groups are found by name, as a new manifest may order them differently. Those that
# share a name are sorted by their content, less their scale, so that scaling cannot swap them.
_pods_by_name(resource) := groups.by_key([{"key": pod_name(owner, pod), "value": object.remove(pod, ["scale"])} |
	some workload in workloads.of(resource)
	owner := {"component": workload.component}
	some pod in workload.pods
])

# Where the new pod lacks the repair (path), and where the stored object has it (source).
_replays(record, old, new) := [{"path": words.secrets_path(new), "source": words.secrets_path(old)}] if {
	record.kind == "secrets"
	old.secrets == record.to
	new.secrets == record.from
	count(old.secrets) > count(new.secrets)
	new.account == old.account
	not kuberay.is_default_submitter(new)
} else := [{"path": words.secrets_path(new), "source": fields.parent(old.path)}] if {
	record.kind == "submitter"
	kuberay.is_default_submitter(new)
	count(new.images) == 1
	generated(record, old)
} else := [{"path": after.path, "source": before.path} |
	record.kind == "image"
	record.from != record.to
	some before in _written_as(old, record.container, record.to)
	some after in _written_as(new, record.container, record.from)
]

_written_as(pod, container, name) := [image |
	some image in pod.images
	image.container == container
	image.image == name
	not image.derived
	not image.placeholder
]

# The submitter is still the one that raygate wrote, and not the user's own.
generated(record, submitter) if {
	count(submitter.images) == 1
	submitter.images[0].container == "ray-job-submitter"
	submitter.secrets[0] == record.secret
}

# The operation that writes the annotation, with `added` laid over the `known` records.
save(metadata, known, added) := {"op": "add", "path": "/metadata/annotations/raygate.io~1repairs", "value": text} if {
	is_object(metadata.annotations)
	text := _document(metadata, known, added)
} else := {"op": "add", "path": "/metadata/annotations", "value": {annotation: _document(metadata, known, added)}}

_document(metadata, known, added) := json.marshal({"version": 1, "revision": _revision(metadata), "repairs": sort(kept | merged)}) if {
	targets := {_target(record) | some record in added}
	kept := {record | some record in known; not _target(record) in targets}
	merged := {object.union(_for_rollback, _from_original(record, known)) | some record in added}
}

# Nothing here reads `by`. Earlier releases replay only a record whose `by` they know, and a user may roll back to one.
_for_rollback := {"by": "RayImagePull"}

_target(record) := object.filter(record, ["kind", "component", "role", "group", "container"])

# A second repair of one field must still replay from what the user wrote.
_from_original(record, known) := object.union(record, {"from": earlier[0].from}) if {
	earlier := [other | some other in known; _target(other) == _target(record); other.to == record.from]
} else := record
