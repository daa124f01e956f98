# Opt-in edits to images that work as they are.
package lib.imagepull

import data.lib.finding
import data.lib.lookups
import data.lib.repairs
import data.lib.review

findings contains finding.image(use, {
	"code": "image-unpinned",
	"severity": "repair",
	"text": "the image can be named more exactly.",
	"cause": "",
	"edit": repairs.replace_image(use, exact, "RayImagePull"),
}) if {
	review.repairing
	some pull in _working
	some use in lookups.uses[pull]
	not finding.added_by_codeflare(use)
	not _is_stream_fault(use.pull)
	exact := concat("", [_with_host(use), _digest_suffix(use)])
	exact != use.image.image
}

_with_host(use) := _qualified(use) if {
	input.parameters.qualifyShortNames == true
	use.pull.short == true
} else := use.image.image

# The tag stays in front of the digest, for readers and for the default pull policy.
_digest_suffix(use) := concat("", ["@", use.pull.digest]) if {
	input.parameters.pinDigests == true
	not contains(use.image.image, "@")
	not _served_by_a_tag_mirror(use)
} else := ""

# OpenShift's mirrors for tags do not apply to a digest.
_served_by_a_tag_mirror(use) if {
	use.pull.mirrored == true
	lookups.cluster.openshift == true
}
