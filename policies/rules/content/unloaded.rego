# Images that are never pulled, and that no node holds.
package lib.content

import data.lib.answers
import data.lib.finding
import data.lib.words

findings contains finding.about_image(pod_image, {
	"code": "image-not-loaded",
	"severity": "warning",
	"text": sprintf("%s has %s with pull policy Never, and no node lists it. Load it onto the nodes, or change imagePullPolicy.", [
		words.pod(pod_image.pod),
		words.image(pod_image.image),
	]),
}) if {
	some pull in answers.pulls
	pull.onNoNode == true
	some pod_image in answers.pod_images[pull]
	not [pod_image.workload.old, pod_image.pod.path, pod_image.image] in _pulled
}

# Another container of the pod brings the image to the node.
_pulled contains [pod_image.workload.old, pod_image.pod.path, pod_image.image] if {
	some pull in answers.pulls
	pull.outcome in {"works", "unknown"}
	some pod_image in answers.pod_images[pull]
}
