# METADATA
# description: An author's way out of a wrong denial, the annotation raygate.io/ignore.
package lib.ignores

import data.lib.answers
import data.lib.review
import data.lib.severities
import data.lib.source

covers(found) if {
	_is_allowed
	found.code in _codes(found.owner.annotations["raygate.io/ignore"])
}

# KubeRay copies a job's or service's annotations to its cluster, but not a RayCronJob's to its jobs.
# Only an error asks for them, so a sound job costs no lookup. Nor is a provider that gave no answer
# waited for again, since that would outlast Gatekeeper's time-out and admit the job.
covers(found) if {
	_cron_job_key
	_is_allowed
	count(answers.unanswered) == 0
	severities.of(found) == "error"
	found.code in _codes_of_cron_job
}

# KubeRay puts this label on the job, and copies it to the job's cluster.
_cron_job_key := {
	"lookup": "rayCronJob",
	"namespace": review.namespace,
	"name": review.subject.metadata.labels["ray.io/cronjob-name"],
}

_codes_of_cron_job := _codes(source.ask({_cron_job_key}).answers[_cron_job_key].ignore)

_codes(annotation) := regex.split(`[\s,]+`, lower(annotation))

# The end of a sentence that offers the annotation, where it would work.
offer(found) := sprintf(", or annotate the %s with raygate.io/ignore: %s", [found.owner.kind, found.code]) if {
	_is_allowed
} else := ""

_is_allowed if not input.parameters.allowIgnore == false
