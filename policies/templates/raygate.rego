# METADATA
# title: Ray workloads can start
# description: >-
#   Denies a workload whose pods cannot start: an image that they cannot pull or run, a pull secret or
#   ServiceAccount that stops them, an ImageStream that nothing resolves, an operator without finalizer rights, or a pod
#   that the API server refuses. Warns of absent Secrets, ConfigMaps and claims, and of what KubeRay rejects.
#   Audit also says why a stored workload is stuck.
# custom:
#   version: 1.2.0
package raygate

# Gatekeeper rewrites library paths in imports, but not everywhere in a rule: import each topic by name.
import data.lib.answers
import data.lib.autoscaler
import data.lib.content
import data.lib.finalizers
import data.lib.ignores
import data.lib.names
import data.lib.progress
import data.lib.pull
import data.lib.references
import data.lib.refusals
import data.lib.rehearsal
import data.lib.review
import data.lib.secrets
import data.lib.streams
import data.lib.stuck
import data.lib.submitter
import data.lib.unverified
import data.lib.verdict
import data.lib.versions

violation contains found if {
	_has_work
	some found in _violations
}

_has_work if review.needs_judging

_has_work if progress.is_wanted

_violations := undo if {
	undo := verdict.undone_repairs({"RayImagePull", "RayImageStreams"})
} else := verdict.violations(ignores.applied(stuck.joined_with(rehearsal.applied(_predictions))) | answers.unanswered)

_predictions := union({
	pull.findings,
	names.findings,
	content.findings,
	submitter.findings,
	secrets.findings,
	streams.findings,
	finalizers.findings,
	versions.findings,
	refusals.findings,
	references.findings,
	autoscaler.findings,
	unverified.findings,
})
