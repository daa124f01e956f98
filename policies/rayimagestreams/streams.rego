# METADATA
# description: References to ImageStreams, by bare name or through the internal registry.
package lib.imagestreams

import data.lib.finding
import data.lib.layout
import data.lib.lookups
import data.lib.nodes
import data.lib.repairs
import data.lib.review
import data.lib.words

_streams := [use |
	some pull in lookups.pulls
	pull.stream
	pull.outcome != "skipped"
	some use in lookups.uses[pull]
	not nodes.needs_no_pull(use)
]

_failing := [use | some use in _streams; use.pull.stream.internal; use.pull.outcome in {"not-found", "unauthorized"}]

_found(use, found) := finding.image(use, object.union(found, {"excuse": reason | reason := nodes.holds(use)}))

# OpenShift's image policy plugin skips every pod that has a controller, so lookupPolicy makes no difference.
findings contains _found(use, object.union(
	{
		"code": "imagestream-unresolved",
		"severity": fate.severity,
		"text": sprintf("nothing resolves ImageStream tag %s for Ray pods. %s The node %s.", [
			words.clip(use.image.image, 40),
			_resolution(use.pull.stream),
			fate.text,
		]),
	},
	{"edit": edit | edit := _pin(use)},
)) if {
	some use in _streams
	not use.pull.stream.internal
	use.pull.stream.state == "present"
	fate := _fate(use.pull)
}

_fate(pull) := {"severity": "warning", "text": "pulls a public image of that name"} if {
	pull.outcome == "works"
} else := {"severity": "error", "text": "would ask Docker Hub for that name"}

_resolution(stream) := sprintf("Use %s instead.", [stream.pullSpec]) if {
	stream.pullSpec
} else := "Its import is pending: use its full name in the internal registry." if {
	stream.tagState == "pending"
} else := sprintf("The stream has no image for that tag either. %s", [hint]) if {
	hint := words.nearest(stream.nearTags)
} else := "The stream has no image for that tag either: import one, then use its full name."

# Where a spare secret is needed too, RayImagePull adds it in the next round.
_pin(use) := repairs.replace_image(use, stream.pullSpec, "RayImageStreams") if {
	stream := use.pull.stream
	contains(stream.pullSpec, "@")
	_within_reach(stream)
}

_within_reach(stream) if stream.resolved == "works"

_within_reach(stream) if stream.resolvedWith[0]

findings contains _found(use, {
	"code": "imagestream-tag-missing",
	"severity": "error",
	"text": sprintf("%s cannot pull %s: %s", [words.pod(use.pod), _name(use.pull.stream), _absence(use.pull.stream)]),
	"absent": use.pull.stream.state == "missing",
}) if {
	some use in _failing
	use.pull.outcome == "not-found"
	not use.pull.stream.access == "no-registry"
	not use.pull.stream.tagState == "import-failed"
}

_absence(stream) := "the ImageStream does not exist. Create it with `oc import-image`, or correct the name." if {
	stream.state == "missing"
} else := "the internal registry does not serve a tag with `reference: true`. Name the source image instead." if {
	stream.tagState == "not-served"
} else := sprintf("the ImageStream has no such tag. %s", [hint]) if {
	hint := words.nearest(stream.nearTags)
} else := "the ImageStream has no such tag. Push it, or add it with `oc tag`."

findings contains _found(use, {
	"code": "imagestream-import-failed",
	"severity": "error",
	"text": sprintf("%s cannot pull %s: its import failed. Mend the source, then run `oc import-image %s:%s -n %s`. OpenShift says %q.", [
		words.pod(use.pod),
		_name(stream),
		stream.name,
		stream.tag,
		stream.namespace,
		words.clip(layout.text(stream, "importError"), 300),
	]),
}) if {
	some use in _failing
	use.pull.outcome == "not-found"
	stream := use.pull.stream
	stream.tagState == "import-failed"
}

# With a secret at hand that works, RayImagePull reports it as secret-not-inherited.
findings contains _found(use, {
	"code": "imagestream-pull-forbidden",
	"severity": "error",
	"text": sprintf("%s may not pull %s. %s", [words.pod(use.pod), _name(use.pull.stream), fix]),
	"cause": fix,
	"absent": lookups.may_be_on_its_way(use),
}) if {
	some use in _failing
	use.pull.outcome == "unauthorized"
	not use.pull.wouldWork[0]
	fix := _grant(use.pod, use.pull.stream)
}

_grant(pod, stream) := sprintf("Its own list hides the account's dockercfg secret: add that to %s.", [words.secrets_field(pod)]) if {
	stream.access == "no-credential"
	count(pod.secrets) > 0
} else := sprintf("Run `oc policy add-role-to-user system:image-puller %s -n %s`.", [stream.identity, stream.namespace]) if {
	pod.account != ""
	startswith(stream.identity, "system:serviceaccount:")
} else := sprintf("Run `oc policy add-role-to-group system:image-puller system:serviceaccounts:%s -n %s`.", [
	review.namespace,
	stream.namespace,
])

_name(stream) := words.image(sprintf("%s/%s%s%s", [stream.namespace, stream.name, separator, stream.tag])) if {
	separator := {true: "@", false: ":"}[contains(stream.tag, ":")]
}
