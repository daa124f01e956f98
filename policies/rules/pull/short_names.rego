# Image names with no registry, on nodes that refuse to guess one.
package lib.pull

import data.lib.answers
import data.lib.finding
import data.lib.images
import data.lib.words

findings contains finding.about_image(pod_image, {
	"code": "short-name-ambiguous",
	"severity": "warning",
	"text": sprintf("%s names no registry, which CRI-O 1.34 and later refuse by default. Write %s.", [
		words.image(pod_image.image),
		words.image(_qualified(pod_image)),
	]),
}) if {
	some pull in images.pulls
	pull.short == true
	_nodes_refuse_short_names
	some pod_image in images.by_pull[pull]
	pod_image.policy != "Never"
}

# OpenShift turns that off.
_nodes_refuse_short_names if {
	some runtime in answers.cluster.runtimes
	regex.match(`^cri-o://(1\.(3[4-9]|[4-9]\d|\d{3})|[2-9])\.`, runtime)
	not answers.cluster.openshift
}

_qualified(pod_image) := concat("", [repository, tag_and_digest]) if {
	repository := object.get(pod_image.pull, "foundIn", pod_image.pull.repository)
	tag_and_digest := regex.replace(pod_image.image, `^[^:@]*`, "")
}
