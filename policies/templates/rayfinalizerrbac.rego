# METADATA
# title: The KubeRay operator may own what it creates
# description: >-
#   Denies a Ray workload whose operator lacks update on its finalizers, where the
#   API server would then refuse every object that the operator creates for it.
# custom:
#   kind: RayFinalizerRBAC
#   version: 1.1.0
#   parameters: [failClosed]
package rayfinalizerrbac

import data.lib.answers
import data.lib.finalizers
import data.lib.review
import data.lib.verdict

violation contains found if {
	review.is_ray
	review.needs_judging
	some found in verdict.violations(finalizers.findings | answers.unanswered)
}
