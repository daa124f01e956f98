# METADATA
# title: Ray images can be pulled
# description: >-
#   Denies a Ray workload with a pod that cannot pull or run one of its images,
#   judged with the credentials that the kubelet would use for that pod.
# custom:
#   kind: RayImagePull
#   version: 1.0.0
#   parameters: [exemptImages, failClosed, repair, pinDigests, qualifyShortNames]
#   codes:
#   - image-invalid
#   - image-not-found
#   - registry-blocked
#   - pull-unauthorized
#   - secret-not-inherited
#   - platform-mismatch
#   - pull-unverified
#   - short-name-ambiguous
package rayimagepull

import data.lib.imagepull.findings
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
	undo := repairs.undo("RayImagePull")
} else := verdict.violations(findings | lookups.unanswered)
