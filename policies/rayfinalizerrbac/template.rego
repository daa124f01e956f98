# METADATA
# title: The KubeRay operator may own what it creates
# description: >-
#   Denies a Ray workload whose operator lacks update on its finalizers, where the
#   API server would then refuse every object that the operator creates for it.
# custom:
#   kind: RayFinalizerRBAC
#   version: 1.0.0
#   parameters: [failClosed]
#   codes:
#   - finalizer-forbidden
#   - operator-not-found
package rayfinalizerrbac

import data.lib.finalizers.findings
import data.lib.lookups
import data.lib.review
import data.lib.verdict

violation contains found if {
	review.open
	some found in verdict.violations(findings | lookups.unanswered)
}
