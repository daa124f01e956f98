# Gives a pod a secret that its workload already names.
package lib.imagepull

import data.lib.codeflare
import data.lib.finding
import data.lib.layout
import data.lib.pods
import data.lib.records
import data.lib.repairs
import data.lib.review
import data.lib.words

# A selected cluster's secrets are another workload's, so they are not handed out.
_add_secret(use, spare, _) := _write_submitter(use, spare.secret) if {
	pods.implicit(use.pod)
	not pods.selected_cluster(use.workload.ray, use.pod)
}

_add_secret(use, spare, loss) := _append_secret(use.pod, spare.secret) if {
	not pods.implicit(use.pod)
	_has_one_answer(use.pod, loss)
	not _would_start_loop(use)
}

# That one group has a secret is no proof that another is meant to.
_has_one_answer(pod, loss) if {
	loss != "other-pod"
} else if {
	_is_generated(pod)
}

_would_start_loop(use) if {
	use.pod.role == "head"
	count(use.pod.secrets) == 0
	_codeflare_may_mind(use.workload.ray, use.pod)
}

_codeflare_may_mind(ray, head) if codeflare.deletes_heads(ray, head)

_codeflare_may_mind(ray, head) if codeflare.unchecked(ray, head)

_append_secret(pod, secret) := {
	"ops": [_append(words.secrets_path(pod), pod.secrets, {"name": secret})],
	"record": {
		"kind": "secrets",
		"by": "RayImagePull",
		"role": pod.role,
		"group": pod.group,
		"from": pod.secrets,
		"to": array.concat(pod.secrets, [secret]),
	},
	"note": sprintf("added Secret %q to %s", [secret, layout.field(words.secrets_path(pod))]),
}

_append(path, present, item) := {"op": "add", "path": layout.pointer(array.concat(path, ["-"])), "value": item} if {
	count(present) > 0
} else := {"op": "add", "path": layout.pointer(path), "value": [item]}

# KubeRay's default submitter, plus the secret.
_write_submitter(use, secret) := {
	"ops": [_set_spec(use.workload.ray, path, {
		"containers": [{
			"name": "ray-job-submitter",
			"image": use.image.image,
			"resources": {"limits": {"cpu": "1", "memory": "1Gi"}, "requests": {"cpu": "500m", "memory": "200Mi"}},
		}],
		"imagePullSecrets": [{"name": secret}],
		"restartPolicy": "Never",
	})],
	"record": _submitter_record(secret, use.image.image),
	"note": sprintf("added %s, as KubeRay would build it but with Secret %q", [layout.field(path), secret]),
} if {
	path := words.secrets_path(use.pod)
}

# A template that has only metadata keeps it.
_set_spec(ray, path, spec) := {"op": "add", "path": layout.pointer(array.concat(path, ["spec"])), "value": spec} if {
	is_object(object.get(ray, path, null))
} else := {"op": "add", "path": layout.pointer(path), "value": {"spec": spec}}

_submitter_record(secret, image) := {
	"kind": "submitter",
	"by": "RayImagePull",
	"role": "submitter",
	"group": "",
	"secret": secret,
	"image": image,
}

_is_generated(pod) if {
	pod.role == "submitter"
	some record in repairs.known
	record.kind == "submitter"
	records.generated(record, pod)
}

# An apply leaves a generated submitter in place, so it has to follow the head's image as KubeRay's own would.
findings contains finding.whole(false, {
	"code": "submitter-outdated",
	"severity": "repair",
	"text": "the generated submitter has the head's earlier image.",
	"path": submitter.images[0].path,
	"edit": {
		"ops": [{"op": "replace", "path": layout.pointer(submitter.images[0].path), "value": image}],
		"record": _submitter_record(record.secret, image),
		"note": sprintf("set the generated submitter's image to the head's, %s", [image]),
	},
}) if {
	review.repairing
	[now, before] := review.workloads
	image := _head_image(now)
	some record in records.of(before.ray, now.ray)
	record.kind == "submitter"
	some submitter in now.pods
	_is_generated(submitter)
	submitter.images[0].image in {object.get(record, "image", ""), _head_image(before)}
	image != submitter.images[0].image
}

_head_image(workload) := workload.pods[0].images[0].image if workload.pods[0].role == "head"
