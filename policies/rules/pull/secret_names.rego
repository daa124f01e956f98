# What the names alone show when a Secret is out of sight, as it nearly always is in a repository:
# a pod uses the same registry as another, and does not get the secret that the other lists.
package lib.pull

import data.lib.answers
import data.lib.fields
import data.lib.finding
import data.lib.groups
import data.lib.images
import data.lib.kuberay
import data.lib.redact
import data.lib.words

findings contains finding.about_image(gap.pod_image, {
	"code": "secret-not-inherited",
	"severity": "warning",
	"text": sprintf("%s does not get %s, which %s lists for %s. Unless the image is public or its account has such a secret, add that to %s.%s", [
		words.pod(gap.pod_image.pod), words.quoted(gap.secrets), gap.donor, _registry(gap.pod_image),
		words.secrets_field(gap.pod_image.pod), _by_name_advice(gap),
	]),
	"path": words.secrets_path(gap.pod_image.pod),
	"cause": [gap.secrets, gap.pod_image.pod.role],
}) if {
	some gap in _gaps
}

findings contains finding.about_image(gap.pod_image, {
	"code": "secret-by-name",
	"severity": "repair",
	"text": "the pod does not get a secret that another lists.",
	"path": words.secrets_path(gap.pod_image.pod),
	"edit": _by_name_edit(gap),
}) if {
	input.review.options.raygateByName == true
	some gap in _gaps
}

_by_name_advice(gap) := " `raygate fix --by-name` makes this edit." if {
	_by_name_edit(gap)
} else := ""

# The pods that list a secret which could not be tried, by workload and registry.
_donors := groups.by_key([{"key": _workload_and_registry(pod_image), "value": pod_image} |
	some answer in images.pulls
	some secret in answer.secrets
	_is_untried(secret, answer)
	some pod_image in images.by_pull[answer]
	secret.name in pod_image.pod.secrets
	_may_cover(secret, _registry(pod_image))
])

_is_untried(secret, _) if secret.state == "unknown"

_is_untried(_, answer) if answer.notAsked

_workload_and_registry(pod_image) := {"old": pod_image.workload.old, "component": pod_image.workload.component, "registry": _registry(pod_image)}

_gaps := [{"pod_image": pod_image, "donor": words.pod(donor.pod), "secrets": donor.pod.secrets, "covered": covered} |
	some answer in images.pulls
	answer.outcome in {"unknown", "unauthorized", "invalid"}
	not answer.wouldWork
	not answer.nodeAccess == "declared"
	some pod_image in images.by_pull[answer]

	# Neither the message nor a generated submitter may repeat a login in the name.
	redact.name(pod_image.image) == pod_image.image
	not _has_a_secret_for(answer, _registry(pod_image))
	donor := _donor_for(pod_image)
	covered := {_repository(image.image) | some image in donor.pod.images}
]

# The head, if it is among them.
_donor_for(pod_image) := array.concat(heads, others)[0] if {
	others := [donor | some donor in _donors[_workload_and_registry(pod_image)]; donor.pod.path != pod_image.pod.path]
	heads := [donor | some donor in others; donor.pod.role == "head"]
}

# OpenShift gives every account a secret for its internal registry.
_has_a_secret_for(answer, registry) if {
	some secret in answer.secrets
	not contains(secret.name, "-dockercfg-")
	_may_cover(secret, registry)
}

_may_cover(secret, _) if secret.state == "unknown"

_may_cover(secret, registry) if {
	some entry in secret.hosts
	glob.match(regex.replace(split(entry, "/")[0], `^.*\.docker\.io$`, "docker.io"), ["."], registry)
}

# A name that does not parse, as one with a variable in its tag, has no host in its answer.
_registry(pod_image) := pod_image.pull.host if {
	is_string(pod_image.pull.host)
} else := split(pod_image.image, "/")[0]

_repository(image) := regex.replace(image, `(:[^/]*)?(@.*)?$`, "")

_by_name_edit(gap) := {
	"ops": [_set_secrets_op(gap.pod_image, secrets)],
	"record": {},
	"note": sprintf("added Secret %s to %s, by name", [words.quoted(gap.secrets), fields.dotted(words.secrets_path(gap.pod_image.pod))]),
} if {
	not _would_start_restart_loop(gap.pod_image.workload, gap.pod_image.pod)
	kept := _secrets_to_keep(gap)
	secrets := array.concat(kept, [name | some name in gap.secrets; not name in kept])
}

# A pod's own list hides its account's secrets. So it must take those along, or need none: the other pod pulls all its repositories.
_secrets_to_keep(gap) := gap.pod_image.pod.secrets if {
	count(gap.pod_image.pod.secrets) > 0
} else := [] if {
	every image in gap.pod_image.pod.images {
		_repository(image.image) in gap.covered
	}
} else := [secret.name | some secret in gap.pod_image.pull.account.secrets] if {
	gap.pod_image.pull.account.state == "present"
	answers.cluster.openshift != true
}

_set_secrets_op(pod_image, secrets) := _submitter_op(pod_image, secrets) if {
	kuberay.is_default_submitter(pod_image.pod)
} else := {"op": "add", "path": fields.pointer(words.secrets_path(pod_image.pod)), "value": [{"name": name} | some name in secrets]}
