# METADATA
# description: References to ImageStreams, by bare name or through the internal registry.
package lib.streams

import data.lib.cached
import data.lib.fields
import data.lib.images
import data.lib.nodes
import data.lib.repairs
import data.lib.review
import data.lib.words

_references := [pod_image |
	some pull in images.pulls
	pull.stream
	pull.outcome != "skipped"
	some pod_image in images.by_pull[pull]
	not nodes.needs_no_pull(pod_image)
]

# The references to the internal registry that it would not serve.
_failed := [pod_image |
	some pod_image in _references
	pod_image.pull.stream.internal
	pod_image.pull.outcome in {"not-found", "unauthorized"}
]

# OpenShift's image policy plugin skips every pod that has a controller, so lookupPolicy makes no difference.
findings contains cached.about_failed_pull(pod_image, object.union_n([
	{
		"code": "imagestream-unresolved",
		"severity": effect.severity,
		"text": sprintf("nothing resolves ImageStream tag %s for %s. %s The node %s.", [
			words.clip(pod_image.image, 40),
			_whose_pods(pod_image.pod),
			_resolution(stream),
			effect.text,
		]),
	},
	_pin(pod_image, stream),
	_public_name_excuse(pod_image),
])) if {
	some pod_image in _references
	stream := pod_image.pull.stream
	not stream.internal
	stream.state == "present"
	effect := _effect(pod_image.pull)
}

# The name may be a public image's too, unless the registries said no. The stream's image is still what the author meant.
_public_name_excuse(pod_image) := {"excuse": "it could not be checked that no registry has an image of that name", "repair_anyway": true} if {
	pod_image.pull.outcome == "unknown"
} else := {"excuse": reason, "repair_anyway": true} if {
	reason := nodes.may_succeed(pod_image)
} else := {}

_whose_pods(pod) := "Ray pods" if {
	pod.role in {"head", "worker", "submitter"}
} else := sprintf("%s pods", [pod.role])

_effect(pull) := {"severity": "warning", "text": "pulls a public image of that name"} if {
	pull.outcome == "works"
} else := {"severity": "error", "text": "would ask Docker Hub for that name"}

_resolution(stream) := sprintf("Use %s instead.", [stream.pullSpec]) if {
	stream.pullSpec
} else := "Its import is pending: use its full name in the internal registry." if {
	stream.tagState == "pending"
} else := sprintf("The stream has no image for that tag either. %s", [hint]) if {
	hint := words.nearest(stream.nearTags)
} else := "The stream has no image for that tag either: import one, then use its full name."

_pin(pod_image, stream) := {"edit": repairs.replace_image(pod_image, stream.pullSpec)} if {
	contains(stream.pullSpec, "@")
	_can_be_pulled(stream)
} else := {}

_can_be_pulled(stream) if stream.resolved == "works"

# The pod needs a secret too, which the repair of secret-not-inherited adds in the next round.
_can_be_pulled(stream) if stream.resolvedWith[0]

findings contains cached.about_failed_pull(pod_image, {
	"code": "imagestream-tag-missing",
	"severity": "error",
	"text": sprintf("%s cannot pull %s: %s", [words.pod(pod_image.pod), _name(stream), _what_is_missing(stream)]),
	"mendable": true,
}) if {
	some pod_image in _failed
	pod_image.pull.outcome == "not-found"
	stream := pod_image.pull.stream
	not stream.access == "no-registry"
	not stream.tagState == "import-failed"
}

_what_is_missing(stream) := "the ImageStream does not exist. Create it with `oc import-image`, or correct the name." if {
	stream.state == "missing"
} else := "the internal registry does not serve a tag with `reference: true`. Name the source image instead." if {
	stream.tagState == "not-served"
} else := sprintf("the ImageStream has no such tag. %s", [hint]) if {
	hint := words.nearest(stream.nearTags)
} else := "the ImageStream has no such tag. Push it, or add it with `oc tag`."

findings contains cached.about_failed_pull(pod_image, {
	"code": "imagestream-import-failed",
	"severity": "error",
	"text": sprintf("%s cannot pull %s: its import failed. Mend the source, then run `%s`. OpenShift says %q.", [
		words.pod(pod_image.pod),
		_name(stream),
		words.command("oc import-image", [sprintf("%s:%s", [stream.name, stream.tag]), "-n", stream.namespace]),
		words.clip(fields.text(stream, "importError"), 300),
	]),
	"mendable": true,
}) if {
	some pod_image in _failed
	pod_image.pull.outcome == "not-found"
	stream := pod_image.pull.stream
	stream.tagState == "import-failed"
}

# If the workload names a secret that works, this is secret-not-inherited instead.
findings contains cached.about_failed_pull(pod_image, {
	"code": "imagestream-pull-forbidden",
	"severity": "error",
	"text": sprintf("%s may not pull %s. %s", [words.pod(pod_image.pod), _name(pod_image.pull.stream), fix]),
	"cause": fix,
	"rests_on": {pod_image.pod.account, review.namespace},
	"mendable": true,
}) if {
	some pod_image in _failed
	pod_image.pull.outcome == "unauthorized"
	not pod_image.pull.wouldWork[0]
	fix := _how_to_grant(pod_image.pod, pod_image.pull.stream)
}

_how_to_grant(pod, stream) := sprintf("Its own list hides the account's dockercfg secret: add that to %s.", [words.secrets_field(pod)]) if {
	stream.access == "no-credential"
	count(pod.secrets) > 0
} else := sprintf("Run `%s`.", [words.command("oc policy add-role-to-user system:image-puller", [stream.identity, "-n", stream.namespace])]) if {
	pod.account != ""
	startswith(stream.identity, "system:serviceaccount:")
} else := sprintf("Run `%s`.", [words.command("oc policy add-role-to-group system:image-puller", [
	sprintf("system:serviceaccounts:%s", [review.namespace]),
	"-n",
	stream.namespace,
])])

# The field `tag` may hold a digest.
_name(stream) := words.image(sprintf("%s/%s@%s", [stream.namespace, stream.name, stream.tag])) if {
	contains(stream.tag, ":")
} else := words.image(sprintf("%s/%s:%s", [stream.namespace, stream.name, stream.tag]))
