# Images that are never pulled, and that no node of their pod's holds.
package lib.pull

import data.lib.finding
import data.lib.images
import data.lib.placement
import data.lib.words

findings contains finding.about_image(pod_image, {
	"code": "image-not-loaded",
	"severity": "warning",
	"text": sprintf("%s has %s with pull policy Never, and %s lists it. Load it onto the nodes, or change imagePullPolicy.", [
		words.pod(pod_image.pod),
		words.image(pod_image.image),
		_none_that_lists(pod_image),
	]),
}) if {
	some pod_image in _maybe_unloaded
}

_maybe_unloaded := [pod_image |
	some pull in images.pulls
	_is_absent_somewhere(pull)
	some pod_image in images.by_pull[pull]
	not placement.id(pod_image) in _pulled
]

_is_absent_somewhere(pull) if pull.onNoNode == true

_is_absent_somewhere(pull) if pull.onSomeNodes == true

_unloaded_placements := placement.ask([pod_image | some pod_image in _maybe_unloaded; pod_image.pull.onSomeNodes])

_none_that_lists(pod_image) := "no node" if {
	pod_image.pull.onNoNode
} else := "no node that it can land on" if {
	nodes := placement.open_to(pod_image, _unloaded_placements[placement.id(pod_image)])
	nodes.nodes > 0
	nodes.lacking == nodes.nodes
}

# Another container of the pod brings the image to the node.
_pulled contains placement.id(pod_image) if {
	some pull in images.pulls
	pull.outcome in {"works", "unknown"}
	some pod_image in images.by_pull[pull]
}
