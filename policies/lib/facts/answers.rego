# METADATA
# description: |
#   Asks every question in one call, and joins the answers to the pods. Most rules are about a pod image:
#   an entry of a pod's images, with its `workload` (a summary), its `pod`, and `pull`, the answer about it.
package lib.answers

import data.lib.fields
import data.lib.finding
import data.lib.keys
import data.lib.layout
import data.lib.review
import data.lib.source

# The distinct answers about images. Most pods share one and most need no finding, so a rule picks
# from these first and only then reads pod_images, which a sound workload therefore never builds.
pulls contains pull if {
	some answer in _answers
	pull := object.get(answer, "pull", answer)
	is_string(pull.outcome)
}

pulls contains pull if some pull in layout.more_pulls

# For each of those answers, the pod images that got it.
# OPA keeps the value of a complete rule, and would evaluate the partial one again for each answer.
# regal ignore:pointless-reassignment
pod_images := _pod_images

_pod_images[pod_image.pull] contains pod_image if some pod_image in layout.as_admitted(array.concat(_own_images, _selected_images))

_own_images := [object.union(asked.image, {"workload": review.summaries[asked.index], "pod": pod, "pull": pull}) |
	some asked in keys.pulls
	pull := _answers[asked.key]
	pod := _after_swap(asked.pod, pull)
]

# Rules see the head as it will be, if an operator is about to replace its account.
_after_swap(pod, pull) := object.union(pod, {"creator": pull.swappedBy, "account": fields.text(pull.account, "name")}) if {
	pull.swappedBy
} else := pod

_selected_images := [pod_image |
	some selection in selections
	is_string(selection.cluster.pull.outcome)
	pod_image := {
		"container": "ray-job-submitter",
		"image": fields.text(selection.cluster, "image"),
		"policy": "",
		"path": selection.path,
		"derived": true,
		"workload": selection.workload,
		"pod": selection.pod,
		"pull": selection.cluster.pull,
	}
]

# Each job that runs on an existing cluster with the default submitter, and the answer about that cluster.
selections := [selection |
	some asked in keys.selections
	workload := review.summaries[asked.index]
	selection := {
		"workload": workload,
		"pod": asked.pod,
		"name": asked.key.name,
		"cluster": _answers[asked.key],
		"path": array.concat(workload.job_path, ["clusterSelector"]),
	}
]

to(key) := _answers[key]

default cluster := {}

cluster := _answers[keys.cluster]

full_name_account(workload) := _answers[keys.full_name_account(workload)]

# The operator's rights over each of a workload's owners.
owners(workload) := [{"resource": key.resource, "rights": _answers[key]} | some key in keys.finalizers(workload)]

default may_name_a_stream(_) := false

may_name_a_stream(pod_image) if {
	cluster.openshift == true
	not contains(pod_image.image, "/")
}

# Demands an answer for every key, since a failed builtin or a key left out is merely undefined in Rego.
unanswered contains finding.about_review(source.unanswered(_result, min(missing))) if {
	missing := keys.asked - object.keys(_answers)
	count(missing) > 0
}

unanswered contains finding.about_review({
	"code": "workload-too-large",
	"severity": review.severity_if_unchecked,
	"text": sprintf("raygate did not check this %s, which has %s. Split it into smaller workloads.", [review.subject.kind, review.limit_exceeded]),
})

_result := source.ask(keys.asked)

# The answers that make sense. As a partial rule, this would be evaluated again for each key that is read from it.
# regal ignore:prefer-set-or-object-rule
_answers := {key: answer |
	some key, answer in _result.answers
	expected := _expected[key.lookup]
	answer[expected.field] in expected.values
}

# For each lookup, a field that every answer has, and its values.
_expected := {
	"cluster": {"field": "openshift", "values": {true, false}},
	"finalizerRBAC": {"field": "discovery", "values": {"found", "none", "not-given", "unknown"}},
	"serviceAccount": {"field": "state", "values": {"present", "missing", "unknown"}},
	"autoscalerRBAC": {"field": "discovery", "values": {"found", "none", "not-given", "unknown"}},
	"reference": {"field": "state", "values": {"present", "missing", "deleting", "not-given", "unknown"}},
	"rehearsal": {"field": "state", "values": {"present", "unknown"}},
	"rayCluster": {"field": "state", "values": {"present", "missing", "unknown"}},
	"pull": {
		"field": "outcome",
		"values": {"works", "not-found", "unauthorized", "invalid", "blocked", "bad-secret", "skipped", "unknown"},
	},
}
