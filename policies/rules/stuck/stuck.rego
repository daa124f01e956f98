# METADATA
# description: |
#   Why a stored workload does not run, from its pods and events. The other files add to _observations, whose members have,
#   besides a finding's fields:
#     explained_by  the codes of the predictions that would be its cause
#     about         the role, group and image of the pod that such a prediction must be about
#     evidence      what was seen, as a clause to add to that prediction
#     too_early     a sound workload looks the same for now, so it is reported only as evidence for a prediction
package lib.stuck

import data.lib.answers
import data.lib.finding
import data.lib.ignores
import data.lib.places
import data.lib.progress
import data.lib.review
import data.lib.verdict
import data.lib.words

# Adds what was seen to what was predicted. Where a prediction explains an observation, they are one finding.
joined_with(predictions) := union({kept, unexplained, _unverified}) if {
	progress.is_wanted
	_can_observe
	seen := _observations | _stalls
	links := [{"cause": _cause_of(found), "observation": observation} |
		some observation in seen
		some found in predictions
		_explains(found, observation)
	]
	kept := {_confirmed(found, links) | some found in predictions; not _is_settled_by_observation(found)}
	unexplained := {observation | some observation in (seen - {link.observation | some link in links}); not observation.too_early}
} else := predictions

# `why` and Events bring what they saw, and have no other way to say that nothing was judged.
_can_observe if review.given_progress

_can_observe if {
	count(answers.unanswered) == 0
	not review.limit_exceeded
}

_explains(found, observation) if {
	found.code in observation.explained_by
	_is_about(found.identity, observation.about)
	verdict.is_given(found)
	not _is_still_disputed(found, observation)
}

# The author holds the prediction to be wrong, and nothing has failed yet.
_is_still_disputed(found, observation) if {
	observation.too_early
	ignores.covers(found)
}

_cause_of(found) := object.filter(found, ["code", "cause"])

# A finding about the whole workload has no role.
_is_about(identity, _) if not identity.role

_is_about(identity, about) if {
	identity.role == about.role
	identity.group == about.group
	identity.image in {"", about.image}
}

# The predicted failure was observed, so report it as an error.
_confirmed(found, links) := object.union(found, {"severity": "error", "excuse": "", "observed": true, "symptom": symptom}) if {
	evidence := min({link.observation.evidence | some link in links; link.cause == _cause_of(found)})
	symptom := sprintf(" Seen: %s.", [evidence])
} else := found

_is_settled_by_observation(found) if {
	found.code == "pull-unverified"
	some observation in _observations
	observation.code == "pull-failed"
	observation.about.image == found.image
}

# The cluster's own words replace a prediction of them.
_is_settled_by_observation(found) if found.code in {observation.code | some observation in _observations}

_predicted_by(hint) := object.get(hint, "predictions", set())

_observation(found) := finding.about_workload(progress.workload, object.union(
	{"severity": "error", "observed": true, "path": ["spec"], "explained_by": set(), "about": {}},
	found,
))

# `pod` is one of progress.unready_pods.
_about_pod(pod, image, found) := _observation(object.union(
	{
		"path": places.in_pod(pod.written, []),
		"about": {"role": pod.role, "group": pod.group, "image": image},
		"evidence": sprintf("pod %s shows %s", [pod.name, pod.status]),
	},
	found,
))

_name(pod) := sprintf("pod %s (%s, and %d more)", [pod.name, words.pod(pod), pod.count - 1]) if {
	pod.count > 1
} else := sprintf("pod %s (%s)", [pod.name, words.pod(pod)])
