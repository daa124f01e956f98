# METADATA
# description: Turns the edits of findings into a JSON patch, and says when raygate may apply it.
package lib.repairs

import data.lib.changes
import data.lib.layout
import data.lib.records
import data.lib.review
import data.lib.words

replace_image(use, resolved, template) := {
	"ops": [{"op": "replace", "path": layout.pointer(use.image.path), "value": to}],
	"record": {
		"kind": "image",
		"by": template,
		"role": use.pod.role,
		"group": use.pod.group,
		"container": use.image.container,
		"from": use.image.image,
		"to": to,
	},
	"note": sprintf("replaced %s with %s in %s", [use.image.image, to, layout.field(use.image.path)]),
} if {
	not use.image.derived

	# One tag stays one image across a workload, even if it has moved since an earlier repair.
	earlier := [record.to | some record in _stored; record.from == use.image.image]
	to := array.concat(earlier, [resolved])[0]
}

# The details that a violation carries for its edits. Only `repair` tells raygate to apply the patch.
details(edits) := {} if {
	count(edits) == 0
} else := {"patch": _ops(edits)} if {
	not _allowed
} else := {"patch": array.concat(_ops(edits), _record(edits)), "repair": _notes(edits)}

advice(edits) := "" if {
	count(edits) == 0
} else := " It is not repaired here, since Argo CD or Flux would see drift forever: run `raygate fix` on the manifest." if {
	_tracked
	_mode == "auto"
} else := " `raygate fix` makes this edit."

_ops(edits) := [op | some ops in {edit.ops | some edit in edits}; some op in ops]

_notes(edits) := sort({edit.note | some edit in edits})

# A file is its own record.
_record(edits) := [records.save(review.briefs[false].ray, known, {edit.record | some edit in edits}) | not review.repairing == "files"]

# `kubectl replace` drops the annotation, so the stored object's counts too.
default known := []

known := own if {
	own := records.of(review.ray, review.ray)
	count(own) > 0
} else := _stored

_stored := records.of(review.stored, review.ray)

_mode := object.get(input.parameters, "repair", "auto")

# Running `raygate fix` is consent enough, whatever admission is told to do.
_allowed if {
	review.repairing == "files"
	not records.declined(review.ray)
} else if {
	_mode != "never"
	not records.declined(review.ray)
	not records.child(review.ray)
	not _left_to_git
	not _same_sources
}

_same_sources if {
	review.stored
	not changes.has_new_sources(review.stored, review.ray)
}

_left_to_git if {
	_mode == "auto"
	_tracked
}

_tracked if {
	some where in ["labels", "annotations"]
	some marker in [
		"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance",
		"kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name",
	]
	review.ray.metadata[where][marker]
}

_tracked if input.review.options.fieldManager in {"argocd-controller", "kustomize-controller", "helm-controller"}

_undone := records.undone(review.stored, review.ray) if {
	review.open
	_mode != "never"
}

# The violation that puts back a template's repairs. Gatekeeper sees it only if the webhook
# did not run, and then only for an UPDATE that would restart pods for nothing.
undo(template) := {
	"msg": sprintf("repair-undone: this update takes back a repair, which could restart the cluster. %s [%s]", [
		"Apply again once raygate's webhook is up, or set the annotation raygate.io/repair: never to drop the repair.",
		field,
	]),
	"details": {
		"code": "repair-undone",
		"severity": "error",
		"field": field,
		"patch": array.concat([undo.op | some undo in own], [records.save(review.ray, known, {undo.record | some undo in own})]),
		"repair": [sprintf("kept the earlier repair of %s", [words.some_of(fields)])],
	},
} if {
	own := [undo | some undo in _undone; undo.record.by == template]
	fields := sort({layout.field(undo.path) | some undo in own})
	field := fields[0]
	_restores
}

_restores if {
	review.repairing
} else if {
	not review.ray.spec.suspend == true
	changes.harmless(review.stored, json.patch(review.ray, [undo.op | some undo in _undone]))
}
