# METADATA
# title: Ray and Python versions agree
# description: >-
#   Warns when a worker group's image has another Ray or Python version than the
#   head's, or rayVersion is not the head's. Only official tags are read.
# custom:
#   kind: RayVersions
#   version: 1.1.0
#   parameters: [exemptImages]
package rayversions

import data.lib.review
import data.lib.verdict
import data.lib.versions

violation contains found if {
	review.is_ray
	review.needs_judging
	some found in verdict.violations(versions.findings)
}
