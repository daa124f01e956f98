# METADATA
# title: Ray images can be pulled
# description: >-
#   Denies a Ray workload with a pod that cannot pull or run one of its images,
#   judged with the credentials that the kubelet would use for that pod.
# custom:
#   kind: RayImagePull
#   version: 1.1.0
#   parameters: [exemptImages, failClosed, repair, pinDigests, qualifyShortNames]
package rayimagepull

import data.lib.answers
import data.lib.pull
import data.lib.review
import data.lib.verdict

violation contains found if {
	review.is_ray
	review.needs_judging
	some found in _violations
}

_violations := undo if {
	undo := verdict.undone_repairs({"RayImagePull"})
} else := verdict.violations(union({pull.findings, pull.referrals, answers.unanswered}))
