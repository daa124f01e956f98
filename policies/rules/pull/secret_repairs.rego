# Gives a pod a secret that its workload already names.
package lib.pull

import data.lib.codeflare
import data.lib.fields
import data.lib.finding
import data.lib.kuberay
import data.lib.records
import data.lib.redact
import data.lib.repairs
import data.lib.review
import data.lib.words
import data.lib.workloads

# A selected cluster's secrets are another workload's, so they are not handed out.
_secret_repair(pod_image, secret, reason) := {"edit": _mark_by_name(_write_submitter(pod_image, secret), pod_image, secret)} if {
	kuberay.is_default_submitter(pod_image.pod)
	not kuberay.selected_cluster(pod_image.workload, pod_image.pod)
} else := {"edit": _append_secret(pod_image.workload, pod_image.pod, secret)} if {
	not kuberay.is_default_submitter(pod_image.pod)
	_is_meant_to_have_it(pod_image.workload, pod_image.pod, reason)
	not _would_start_restart_loop(pod_image.workload, pod_image.pod)
} else := {}

# The head's own list shows the same to someone who may read no Secret.
_mark_by_name(edit, pod_image, secret) := object.union(edit, {"by_name": true}) if {
	secret in workloads.head(pod_image.workload).secrets
} else := edit

# That one group has a secret is no proof that another is meant to.
_is_meant_to_have_it(_, _, reason) if reason != "other-pod"

_is_meant_to_have_it(workload, pod, _) if _is_generated_submitter(workload, pod)

_would_start_restart_loop(workload, pod) if {
	pod.role == "head"
	count(pod.secrets) == 0
	_codeflare_may_delete(workload, pod)
}

_codeflare_may_delete(workload, head) if codeflare.deletes_heads(workload, head)

_codeflare_may_delete(workload, head) if codeflare.is_unchecked(workload, head)

_append_secret(workload, pod, secret) := {
	"ops": [_append(words.secrets_path(pod), pod.secrets, {"name": secret})],
	"record": object.union(records.pod_name(workload, pod), {
		"kind": "secrets",
		"from": pod.secrets,
		"to": array.concat(pod.secrets, [secret]),
	}),
	"note": sprintf("added Secret %q to %s", [secret, fields.dotted(words.secrets_path(pod))]),
}

_append(path, present, item) := {"op": "add", "path": fields.pointer(array.concat(path, ["-"])), "value": item} if {
	count(present) > 0
} else := {"op": "add", "path": fields.pointer(path), "value": [item]}

_write_submitter(pod_image, secret) := {
	"ops": [_submitter_op(pod_image, [secret])],
	"record": _submitter_record(pod_image.workload, pod_image.pod, secret, pod_image.image),
	"note": sprintf("added %s, as KubeRay would build it but with Secret %q", [fields.dotted(words.secrets_path(pod_image.pod)), secret]),
}

# KubeRay's default submitter, plus the secrets.
_submitter_op(pod_image, secrets) := _set_submitter_spec(pod_image.workload.job, words.secrets_path(pod_image.pod), {
	"containers": [{
		"name": "ray-job-submitter",
		"image": pod_image.image,
		"resources": {"limits": {"cpu": "1", "memory": "1Gi"}, "requests": {"cpu": "500m", "memory": "200Mi"}},
	}],
	"imagePullSecrets": [{"name": secret} | some secret in secrets],
	"restartPolicy": "Never",
})

# A template that has only metadata keeps it.
_set_submitter_spec(job, path, spec) := {"op": "add", "path": fields.pointer(array.concat(path, ["spec"])), "value": spec} if {
	is_object(job.submitterPodTemplate)
} else := {"op": "add", "path": fields.pointer(path), "value": {"spec": spec}}

_submitter_record(workload, pod, secret, image) := object.union(records.pod_name(workload, pod), {
	"kind": "submitter",
	"secret": secret,
	"image": image,
})

_is_generated_submitter(workload, pod) if {
	pod.role == "submitter"
	some record in repairs.known
	_is_record_of_submitter(record, workload)
	records.generated(record, pod)
}

_is_record_of_submitter(record, workload) if {
	record.kind == "submitter"
	fields.text(record, "component") == workload.component
}

# An apply leaves a generated submitter in place, so it has to follow the head's image as KubeRay's own would.
findings contains finding.about_workload(now, {
	"code": "submitter-outdated",
	"severity": "repair",
	"text": "the generated submitter has the head's earlier image.",
	"path": outdated.path,
	"edit": {
		"ops": [{"op": "replace", "path": fields.pointer(outdated.path), "value": image}],
		"record": _submitter_record(now, submitter, record.secret, image),
		"note": sprintf("set the generated submitter's image to the head's, %s", [redact.name(image)]),
	},
}) if {
	review.repairing
	some record in records.of(review.stored, review.subject)
	some index, now in review.summaries
	not now.old
	_is_record_of_submitter(record, now)
	some before in review.summaries
	before.old
	before.component == now.component
	some submitter in review.all_workloads[index].pods
	_is_generated_submitter(now, submitter)
	outdated := submitter.images[0]
	outdated.image in {object.get(record, "image", ""), _head_image(before)}
	image := _head_image(now)
	image != outdated.image
}

_head_image(workload) := workloads.head(workload).images[0].image
