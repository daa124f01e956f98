# METADATA
# title: Ray pull secrets and accounts are sound
# description: >-
#   Denies a Ray workload whose pull secrets stop its pods whatever the image,
#   and warns of secrets and ServiceAccounts that are missing or have no effect.
# custom:
#   kind: RayPullSecrets
#   version: 1.1.0
#   parameters: [failClosed]
package raypullsecrets

import data.lib.answers
import data.lib.review
import data.lib.secrets
import data.lib.verdict

violation contains found if {
	review.is_ray
	review.needs_judging
	some found in verdict.violations(secrets.findings | answers.unanswered)
}
