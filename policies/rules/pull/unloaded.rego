# Images that are never pulled, and that no node holds.
package lib.pull

import data.lib.finding
import data.lib.images
import data.lib.pods
import data.lib.words

findings contains finding.about_image(pod_image, {
	"code": "image-not-loaded",
	"severity": "warning",
	"text": sprintf("%s has %s with pull policy Never, and no node lists it. Load it onto the nodes, or change imagePullPolicy.", [
		words.pod(pod_image.pod),
		words.image(pod_image.image),
	]),
}) if {
	some pull in images.pulls
	pull.onNoNode == true
	some pod_image in images.by_pull[pull]
	not _in_its_pod(pod_image) in _pulled
}

# Another container of the pod brings the image to the node.
_pulled contains _in_its_pod(pod_image) if {
	some pull in images.pulls
	pull.outcome in {"works", "unknown"}
	some pod_image in images.by_pull[pull]
}

_in_its_pod(pod_image) := {"pod": pods.id(pod_image.workload, pod_image.pod), "image": pod_image.image}
