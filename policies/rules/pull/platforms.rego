# Images that were not built for the nodes that their pod can land on.
package lib.pull

import data.lib.finding
import data.lib.images
import data.lib.placement
import data.lib.platforms
import data.lib.pods
import data.lib.review
import data.lib.words

findings contains finding.about_image(pod_image, {
	"code": "platform-mismatch",
	"severity": mismatch.severity,
	"text": sprintf("%s is built for %s, but %s %s. %s", [
		words.image(pod_image.image),
		words.some_of(pull.platforms),
		words.pod(pod_image.pod),
		mismatch.cause,
		_platform_fix(pod_image.pod, pull),
	]),
}) if {
	some pod_image in _maybe_unfit
	pull := pod_image.pull
	mismatch := _mismatch(pod_image)
}

_maybe_unfit := [pod_image |
	some pull in images.pulls
	pull.outcome == "works"
	count(pull.platforms) > 0
	not _fits_every_node(pull)
	some pod_image in images.by_pull[pull]
]

# The usual case, settled without reading each pod's node selection.
_fits_every_node(pull) if {
	not _some_pod_selects_a_platform
	every platform in platforms.of_nodes {
		platform in pull.platforms
	}
}

_some_pod_selects_a_platform if review.all_workloads[_].pods[_].spec.affinity.nodeAffinity

_some_pod_selects_a_platform if {
	selector := review.all_workloads[_].pods[_].spec.nodeSelector
	some label in platforms.label_names
	selector[label]
}

_mismatch(pod_image) := {"severity": _selected_severity(pod_image), "cause": "selects other nodes"} if {
	every platform in _runs_on(pod_image.pull) {
		not platforms.may_land(pod_image.pod, platform)
	}
} else := {"severity": "warning", "cause": _bad_landing(pod_image, _reachable(pod_image))} if {
	_is_suspect(pod_image)
}

# The pod's os and arch labels clear most images without a lookup, and also hold for nodes that are yet to come.
_is_suspect(pod_image) if _bad_landing(pod_image, _allowed_by_labels(pod_image.pod))

_allowed_by_labels(pod) := [platform | some platform in platforms.of_nodes; platforms.may_land(pod, platform)]

_suspect_placements := placement.ask([pod_image | count(platforms.of_nodes) > 1; some pod_image in _maybe_unfit; _is_suspect(pod_image)])

# Taints count too, as on GKE, which taints its arm64 nodes.
_reachable(pod_image) := reachable if {
	reachable := _suspect_placements[placement.id(pod_image)].eligible.platforms
	count(reachable) > 0
} else := _allowed_by_labels(pod_image.pod)

_bad_landing(pod_image, reachable) := _landing(reachable, unfit) if {
	unfit := [platform | some platform in reachable; not platform in _runs_on(pod_image.pull)]
	_worth_a_warning(pod_image.pod, reachable, unfit)
}

_landing(reachable, unfit) := sprintf("will land on %s", [words.some_of(unfit)]) if {
	unfit == reachable
} else := sprintf("may land on %s", [words.some_of(unfit)])

# A volume's content is never executed.
_selected_severity(pod_image) := "warning" if {
	pods.is_volume(pod_image)
} else := "error"

_worth_a_warning(_, reachable, unfit) if {
	platforms.nodes_are_known
	count(unfit) > 0
	unfit == reachable
}

# Other node labels, such as a GPU's, usually settle the architecture, and Windows nodes are usually tainted.
_worth_a_warning(pod, _, unfit) if {
	not _selects_by_other_labels(pod)
	some platform in unfit
	startswith(platform, "linux/")
}

_selects_by_other_labels(pod) if {
	some label, _ in pod.spec.nodeSelector
	not label in platforms.label_names
}

_selects_by_other_labels(pod) if {
	some term in pods.node_terms(pod.spec)
	some expression in term.matchExpressions
	not expression.key in platforms.label_names
}

# A 64-bit node also runs its 32-bit predecessor's programs.
_runs_on(pull) := {runs |
	some platform in pull.platforms
	some runs in {platform, object.get({"linux/386": "linux/amd64", "linux/arm": "linux/arm64"}, platform, platform)}
}

_platform_fix(pod, pull) := sprintf("Use the tag %s.", [tags[0]]) if {
	tags := [tag | some arch, tag in pull.siblings; platforms.may_land(pod, concat("/", ["linux", arch]))]
} else := "Use an image for those nodes, or set nodeSelector kubernetes.io/arch to match it."
