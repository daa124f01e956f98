# METADATA
# title: Ray images in OpenShift ImageStreams resolve
# description: >-
#   Denies a Ray workload that names an ImageStream tag which nothing resolves,
#   or an image in OpenShift's internal registry that its pod cannot pull.
# custom:
#   kind: RayImageStreams
#   version: 1.0.0
#   parameters: [exemptImages, failClosed, repair]
#   codes:
#   - imagestream-unresolved
#   - imagestream-tag-missing
#   - imagestream-import-failed
#   - imagestream-pull-forbidden
package rayimagestreams

import data.lib.imagestreams.findings
import data.lib.lookups
import data.lib.repairs
import data.lib.review
import data.lib.verdict

violation contains found if {
	review.open
	some found in _violations
}

_violations := {undo | verdict.reports("error")} if {
	review.stored
	undo := repairs.undo("RayImageStreams")
} else := verdict.violations(findings | lookups.unanswered)
