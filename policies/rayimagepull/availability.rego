# Images that do not exist, may not be used, or could not be checked.
package lib.imagepull

import data.lib.finding
import data.lib.layout
import data.lib.lookups
import data.lib.nodes
import data.lib.words

_working := [pull | some pull in lookups.pulls; pull.outcome == "works"]

_failing := [use |
	some pull in lookups.pulls
	not pull.outcome in {"works", "skipped", "invalid"}
	some use in lookups.uses[pull]
	not nodes.needs_no_pull(use)
	not _trusted(use)
]

# People learn to ignore a warning that is always there.
_trusted(use) if {
	use.pull.outcome == "unauthorized"
	use.pull.nodeAccess == "declared"
}

_certain := [use | some use in _failing; not _doubt(use)]

findings contains finding.image(use, {
	"code": "image-invalid",
	"severity": "error",
	"text": sprintf("%s has the image name %q, which is not valid: %s. Write it as host/repository:tag.", [
		words.pod(use.pod),
		words.clip(use.image.image, 70),
		layout.text(use.pull, "detail"),
	]),
}) if {
	some pull in lookups.pulls
	pull.outcome == "invalid"
	some use in lookups.uses[pull]
}

findings contains finding.image(use, {
	"code": "image-not-found",
	"severity": "error",
	"text": sprintf("%s cannot pull %s: %s", [words.pod(use.pod), words.image(use.image.image), _not_found(use)]),
	"absent": lookups.may_be_a_stream(use),
}) if {
	some use in _certain
	use.pull.outcome == "not-found"
}

_not_found(use) := "this cluster has no internal registry. Name the image in the registry that it came from." if {
	use.pull.stream.access == "no-registry"
} else := sprintf("the tag does not exist. %s", [hint]) if {
	hint := words.nearest(use.pull.nearTags)
} else := "the registry has no such image. Correct the name or push the image."

findings contains finding.image(use, {
	"code": "registry-blocked",
	"severity": "error",
	"text": sprintf("%s cannot pull %s: %s. Use another registry, or change registrySources in %s.", [
		words.pod(use.pod),
		words.image(use.image.image),
		layout.text(use.pull, "detail"),
		"image.config.openshift.io/cluster",
	]),
	"cause": layout.text(use.pull, "host"),
}) if {
	some use in _certain
	use.pull.outcome == "blocked"
}

findings contains finding.image(use, {
	"code": "pull-unverified",
	"severity": "warning",
	"text": sprintf("could not check that %s can pull %s: %s.", [words.pod(use.pod), words.image(use.image.image), _doubt(use)]),
}) if {
	some use in _failing
}

findings contains finding.whole(use.workload.old, {
	"code": "pull-unverified",
	"severity": "warning",
	"text": sprintf("could not check the submitter's image, which comes from RayCluster %q: %s.", [
		use.name,
		object.get(use.cluster, "detail", "it does not exist yet"),
	]),
	"path": use.path,
}) if {
	some use in lookups.selections
	not use.cluster.pull
}

# A cause that another template denies is only mentioned here: one cause gives one
# error, and this template is not silent when it is installed alone.
_doubt(use) := "it names an ImageStream, which RayImageStreams judges" if {
	_is_stream_fault(use.pull)
} else := object.get(use.pull, "detail", "the registry gave no clear answer") if {
	use.pull.outcome == "unknown"
} else := "a pull secret cannot be decoded, which RayPullSecrets judges" if {
	use.pull.outcome == "bad-secret"
} else := sprintf("%s, but %s", [_verdicts[use.pull.outcome], way_in]) if {
	way_in := nodes.way_in(use)
} else := sprintf("the registry refuses it for now, but ServiceAccount %q is yet to be created", [use.pod.account]) if {
	use.pull.outcome == "unauthorized"
	_awaits_account(use)
}

_verdicts := {
	"not-found": "the registry has no such image",
	"unauthorized": "the registry refuses the pod's credentials",
	"blocked": "the registry is blocked",
}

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

# Whoever creates the account may give it secrets. Operators are known to give it none.
_awaits_account(use) if {
	use.pull.account.state == "missing"
	count(use.pod.secrets) == 0
	use.pod.account != "default"
	use.pod.creator == ""
}

findings contains finding.image(use, {
	"code": "short-name-ambiguous",
	"severity": "warning",
	"text": sprintf("%s names no registry, which CRI-O 1.34 and later refuse by default. Write %s.", [
		words.image(use.image.image),
		words.image(_qualified(use)),
	]),
}) if {
	some pull in lookups.pulls
	pull.short == true
	_enforces_short_names
	some use in lookups.uses[pull]
	use.image.policy != "Never"
}

# OpenShift turns the enforcement off.
_enforces_short_names if {
	some runtime in lookups.cluster.runtimes
	regex.match(`^cri-o://(1\.(3[4-9]|[4-9]\d|\d{3})|[2-9])\.`, runtime)
	not lookups.cluster.openshift
}

_qualified(use) := concat("", [
	object.get(use.pull, "foundIn", use.pull.repository),
	regex.replace(use.image.image, `^[^:@]*`, ""),
])
