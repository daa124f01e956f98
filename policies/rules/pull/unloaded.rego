# Images that are never pulled, and that a node of their pod's lacks.
package lib.pull

import data.lib.finding
import data.lib.images
import data.lib.placement
import data.lib.words

findings contains finding.about_image(pod_image, {
	"code": "image-not-loaded",
	"severity": "warning",
	"text": sprintf("%s has %s with pull policy Never, and %s. Load it onto the nodes, or change imagePullPolicy.", [
		words.pod(pod_image.pod),
		words.image(pod_image.image),
		_absence(pod_image),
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

_absence(pod_image) := "no node lists it" if {
	pod_image.pull.onNoNode
} else := _share_lacking(nodes) if {
	nodes := placement.open_to(pod_image, _unloaded_placements[placement.id(pod_image)])
	nodes.lacking > 0
}

_share_lacking(nodes) := "no node that it can land on lists it" if {
	nodes.lacking == nodes.nodes
} else := sprintf("it is absent from %v of %v eligible nodes", [nodes.lacking, nodes.nodes])

# Another container of the pod brings the image to the node.
_pulled contains placement.id(pod_image) if {
	some pull in images.pulls
	pull.outcome in {"works", "unknown"}
	some pod_image in images.by_pull[pull]
}
