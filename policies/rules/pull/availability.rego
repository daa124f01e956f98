# Images that do not exist, may not be used, or could not be checked.
package lib.pull

import data.lib.answers
import data.lib.cached
import data.lib.fields
import data.lib.finding
import data.lib.images
import data.lib.nodes
import data.lib.redact
import data.lib.words

# The pod images whose pull did not succeed, for certain or not.
_failed := [pod_image |
	some pull in images.pulls
	not pull.outcome in {"works", "skipped", "invalid"}
	not _left_to_nodes(pull)
	some pod_image in images.by_pull[pull]
	not nodes.needs_no_pull(pod_image)
]

# The config says that nodes log in to this host. A warning on every workload would only be ignored.
_left_to_nodes(pull) if {
	nodes.depends_on_login(pull)
	pull.nodeAccess == "declared"
}

_reported_here := [pod_image | some pod_image in _failed; not _has_its_own_finding(pod_image.pull)]

_certain := [pod_image | some pod_image in _reported_here; not _warning_reason(pod_image)]

findings contains finding.about_image(pod_image, {
	"code": "image-invalid",
	"severity": "error",
	"text": sprintf("%s has the image name %q, which is not valid: %s. Write it as host/repository:tag.", [
		words.pod(pod_image.pod),
		words.clip(redact.name(pod_image.image), 70),
		fields.text(pull, "detail"),
	]),
}) if {
	some pull in images.pulls
	pull.outcome == "invalid"
	some pod_image in images.by_pull[pull]
}

findings contains cached.about_failed_pull(pod_image, {
	"code": "image-not-found",
	"severity": "error",
	"text": sprintf("%s: %s", [words.cannot_pull(pod_image), concat("", [_untagged(pod_image.image), _not_found(pod_image.pull)])]),
	"mendable": true in {answers.may_name_a_stream(pod_image), object.get(pod_image.pull, "unlisted", false)},
	"remedy": nodes.remedy,
}) if {
	some pod_image in _certain
	pod_image.pull.outcome == "not-found"
}

_untagged(image) := "a name with no tag means :latest, and " if {
	not regex.match(`:[^/]*$`, image)
} else := ""

_not_found(pull) := "this cluster has no internal registry. Name the image in the registry that it came from." if {
	pull.stream.access == "no-registry"
} else := sprintf("the tag does not exist. %s", [hint]) if {
	hint := words.nearest(pull.nearTags)
} else := "the registry has no such image. Correct the name or push the image."

findings contains cached.about_failed_pull(pod_image, {
	"code": "registry-blocked",
	"severity": "error",
	"text": sprintf("%s: %s. %s.", [
		words.cannot_pull(pod_image),
		fields.text(pod_image.pull, "detail"),
		_how_to_unblock(pod_image.pull),
	]),
	"cause": fields.text(pod_image.pull, "host"),
}) if {
	some pod_image in _certain
	pod_image.pull.outcome == "blocked"
}

_how_to_unblock(pull) := "Name the image as its mirror set does, by digest or by tag, or change that set" if {
	pull.mirrorsOnly
} else := "Use another registry, or change registrySources in image.config.openshift.io/cluster"

findings contains finding.about_image(pod_image, {
	"code": "pull-unverified",
	"severity": "warning",
	"text": sprintf("could not check that %s can pull %s: %s.", [words.pod(pod_image.pod), words.image(pod_image.image), _warning_reason(pod_image)]),
	"rests_on": _logins_not_found(pod_image),
	"details": {"notAsked": true | pod_image.pull.notAsked == true},
}) if {
	some pod_image in _reported_here
}

# The rules on secrets report the secret itself. A kubelet that verifies decodes it even for an image that it holds.
findings contains cached.only_cached(pod_image, {"text": text}) if {
	some pod_image in _failed
	pod_image.pull.outcome == "bad-secret"
	not nodes.all_verify(pod_image)
	text := sprintf("%s: %s. Recreate it.", [words.cannot_pull(pod_image), fields.text(pod_image.pull, "detail")])
}

_logins_not_found(pod_image) := set() if {
	pod_image.pull.notAsked
} else := _secrets_not_found(pod_image.pull) | {pod_image.pod.account | pod_image.pull.account.state != "present"}

findings contains finding.about_workload(selection.workload, {
	"code": "pull-unverified",
	"severity": "warning",
	"text": sprintf("could not check the submitter's image, which comes from RayCluster %q: %s.", [
		selection.name,
		object.get(selection.cluster, "detail", "it does not exist yet"),
	]),
	"path": selection.path,
	"rests_on": {selection.name},
}) if {
	some selection in answers.selections
	not selection.cluster.pull
}

# The rules on streams, on secrets and on an image's content report these.
_has_its_own_finding(pull) if _is_stream_fault(pull)

_has_its_own_finding(pull) if pull.outcome == "bad-secret"

_has_its_own_finding(pull) if pull.defect == "policy"

_is_stream_fault(pull) if {
	pull.stream.state == "present"
	not pull.stream.internal
}

_is_stream_fault(pull) if {
	pull.stream.internal
	pull.outcome in {"not-found", "unauthorized"}
	not pull.stream.access == "no-registry"
	not pull.wouldWork[0]
}

# Why a failure is no proof that the node's pull would fail.
_warning_reason(pod_image) := object.get(pod_image.pull, "detail", "the registry gave no clear answer") if {
	pod_image.pull.outcome == "unknown"
} else := sprintf("%s, but %s", [_failures[pod_image.pull.outcome], reason]) if {
	reason := nodes.may_succeed(pod_image)
} else := sprintf("%s, but %s", [_failures[pod_image.pull.outcome], reason]) if {
	# A secret that would work is reported and added all the same.
	not pod_image.pull.wouldWork[0]
	reason := nodes.uncounted_copy(pod_image)
} else := sprintf("the registry refuses it for now, but ServiceAccount %q is yet to be created", [pod_image.pod.account]) if {
	nodes.depends_on_login(pod_image.pull)
	_awaits_account(pod_image)
} else := sprintf("the registry shows no such repository, but may hide it from all but %s", [login]) if {
	pod_image.pull.unlisted
	login := _untried_login(pod_image.pod, pod_image.pull)
}

_untried_login(pod, pull) := sprintf("Secret %q, which could not be read", [unread[0]]) if {
	unread := [secret.name | some secret in pull.secrets; secret.state == "unknown"]
} else := sprintf("the secrets of ServiceAccount %q, which could not be read", [pull.account.name]) if {
	count(pod.secrets) == 0
	pull.account.state == "unknown"
} else := "a login to which it gave no clear answer" if {
	pull.unanswered
}

_failures := {
	"not-found": "the registry has no such image",
	"unauthorized": "the registry refuses the pod's credentials",
	"blocked": "the registry is blocked",
}

# Whoever creates the account may give it secrets. Operators are known to give it none.
_awaits_account(pod_image) if {
	pod_image.pull.account.state == "missing"
	count(pod_image.pod.secrets) == 0
	pod_image.pod.account != "default"
	pod_image.pod.creator == ""
}
