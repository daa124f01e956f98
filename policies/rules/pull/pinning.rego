# Opt-in edits to images that work as they are.
package lib.pull

import data.lib.answers
import data.lib.excuses
import data.lib.finding
import data.lib.images
import data.lib.repairs
import data.lib.review

findings contains finding.about_image(pod_image, {
	"code": "image-unpinned",
	"severity": "repair",
	"text": "the image can be named more exactly.",
	"cause": "",
	"edit": repairs.replace_image(pod_image, exact),
}) if {
	review.repairing
	_pins_images
	some pull in images.pulls
	pull.outcome == "works"
	not _is_stream_fault(pull)
	some pod_image in images.by_pull[pull]
	not excuses.added_by_codeflare(pod_image)
	exact := concat("", [_with_host(pod_image), _digest_suffix(pod_image)])
	exact != pod_image.image
}

_pins_images if input.parameters.qualifyShortNames == true

_pins_images if input.parameters.pinDigests == true

_with_host(pod_image) := _qualified(pod_image) if {
	input.parameters.qualifyShortNames == true
	pod_image.pull.short == true
} else := pod_image.image

# The tag stays in front of the digest, for readers and for the default pull policy.
_digest_suffix(pod_image) := concat("", ["@", pod_image.pull.digest]) if {
	input.parameters.pinDigests == true
	not contains(pod_image.image, "@")
	not _served_by_a_tag_mirror(pod_image.pull)
} else := ""

# OpenShift's mirrors for tags do not apply to a digest.
_served_by_a_tag_mirror(pull) if {
	pull.mirrored == true
	answers.cluster.openshift == true
}
