# METADATA
# description: |
#   The record of repairs that an object carries in an annotation, and their replay.
#   A replay only ever puts back what the stored object holds, so a forged record gains nothing.
package lib.records

import data.lib.groups
import data.lib.layout
import data.lib.pods
import data.lib.words

annotation := "raygate.io/repairs"

declined(ray) if ray.metadata.annotations["raygate.io/repair"] == "never"

# KubeRay rewrites a child from its parent, so only the parent is repaired.
child(ray) if {
	some owner in ray.metadata.ownerReferences
	owner.controller == true
	startswith(owner.apiVersion, "ray.io/")
}

# The records on holder that still count for ray.
of(holder, ray) := [record | some record in document.repairs; _counts(record, document, ray)] if {
	document := json.unmarshal(holder.metadata.annotations[annotation])
	document.version == 1
	not declined(ray)
	not child(ray)
} else := []

# An apply leaves a generated submitter in place, so its record outlives a new revision.
_counts(record, document, ray) if {
	record.kind == "submitter"
} else if {
	record.kind
	layout.text(document, "revision") == _revision(ray)
}

_revision(ray) := object.get(ray, ["metadata", "annotations", "raygate.io/repair-revision"], "")

# The recorded repairs that an UPDATE takes back, each with the operation that restores it.
undone(stored, ray) := [{"record": record, "path": replay.path, "op": _set(replay.path, object.get(stored, replay.source, null))} |
	some record in recorded
	some pair in pairs[[record.role, record.group]]
	some replay in _replays(record, pair[0], pair[1])
] if {
	recorded := of(stored, ray)
	count(recorded) > 0
	before := _by_name(pods.of(stored))
	pairs := {name: [[old, new] | some i, new in list; old := before[name][i]] | some name, list in _by_name(pods.of(ray))}
} else := []

# Groups are found by name, as a new manifest may order them differently. Scaling must not reorder those that share a name.
_by_name(list) := groups.by_key([[[pod.role, pod.group], object.remove(pod, ["group_spec"])] | some pod in list])

_replays(record, old, new) := [{"path": words.secrets_path(new), "source": words.secrets_path(old)}] if {
	record.kind == "secrets"
	old.secrets == record.to
	new.secrets == record.from
	count(old.secrets) > count(new.secrets)
	new.account == old.account
	not pods.implicit(new)
} else := [{"path": words.secrets_path(new), "source": array.slice(old.path, 0, count(old.path) - 1)}] if {
	record.kind == "submitter"
	pods.implicit(new)
	count(new.images) == 1
	generated(record, old)
} else := [{"path": after.path, "source": before.path} |
	record.kind == "image"
	record.from != record.to
	some before in old.images
	[before.container, before.image] == [record.container, record.to]
	not before.derived
	some after in new.images
	[after.container, after.image] == [record.container, record.from]
	not after.derived
]

# The submitter is still the one that raygate wrote, and not the user's own.
generated(record, submitter) if {
	count(submitter.images) == 1
	submitter.images[0].container == "ray-job-submitter"
	submitter.secrets[0] == record.secret
}

_set(path, value) := {"op": "add", "path": layout.pointer(path), "value": value}

# The operation that writes the annotation with these records added.
save(ray, known, added) := {"op": "add", "path": "/metadata/annotations/raygate.io~1repairs", "value": _text(ray, known, added)} if {
	is_object(ray.metadata.annotations)
} else := {"op": "add", "path": "/metadata/annotations", "value": {annotation: _text(ray, known, added)}}

_text(ray, known, added) := json.marshal({"version": 1, "revision": _revision(ray), "repairs": sort(kept | merged)}) if {
	targets := {_target(record) | some record in added}
	kept := {record | some record in known; not _target(record) in targets}
	merged := {_chained(record, known) | some record in added}
}

_target(record) := object.filter(record, ["kind", "role", "group", "container"])

# A second repair of one field must still replay from what the user wrote.
_chained(record, known) := object.union(record, {"from": earlier[0].from}) if {
	earlier := [other | some other in known; _target(other) == _target(record); other.to == record.from]
} else := record
