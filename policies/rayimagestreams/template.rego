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

violation contains _undo if verdict.reports("error")

violation contains found if {
	review.open
	not _undo
	some found in verdict.violations(findings | lookups.unanswered)
}

_undo := repairs.undo("RayImageStreams")
