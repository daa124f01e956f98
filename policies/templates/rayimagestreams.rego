# METADATA
# title: Ray images in OpenShift ImageStreams resolve
# description: >-
#   Denies a Ray workload that names an ImageStream tag which nothing resolves,
#   or an image in OpenShift's internal registry that its pod cannot pull.
# custom:
#   kind: RayImageStreams
#   version: 1.1.0
#   parameters: [exemptImages, failClosed, repair]
package rayimagestreams

import data.lib.answers
import data.lib.review
import data.lib.streams
import data.lib.verdict

violation contains found if {
	review.is_ray
	review.needs_judging
	some found in _violations
}

_violations := undo if {
	undo := verdict.undone_repairs({"RayImageStreams"})
} else := verdict.violations(streams.findings | answers.unanswered)
