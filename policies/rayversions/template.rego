# METADATA
# title: Ray and Python versions agree
# description: >-
#   Warns when a worker group's image has another Ray or Python version than the
#   head's, or rayVersion is not the head's. Only official tags are read.
# custom:
#   kind: RayVersions
#   version: 1.0.0
#   parameters: [exemptImages]
#   codes:
#   - version-skew
package rayversions

import data.lib.review
import data.lib.verdict
import data.lib.versions.findings

violation contains found if {
	verdict.may_report("version-skew", "warning")
	review.open
	some found in verdict.violations(findings)
}
