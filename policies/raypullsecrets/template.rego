# METADATA
# title: Ray pull secrets and accounts are sound
# description: >-
#   Denies a Ray workload whose pull secrets stop its pods whatever the image,
#   and warns of secrets and ServiceAccounts that are missing or have no effect.
# custom:
#   kind: RayPullSecrets
#   version: 1.0.0
#   parameters: [failClosed]
#   codes:
#   - secret-undecodable
#   - secret-not-mountable
#   - codeflare-restart-loop
#   - account-missing
#   - secret-missing
#   - secret-ignored
package raypullsecrets

import data.lib.lookups
import data.lib.pullsecrets.findings
import data.lib.review
import data.lib.verdict

violation contains found if {
	review.open
	some found in verdict.violations(findings | lookups.unanswered)
}
