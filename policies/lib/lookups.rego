# METADATA
# description: Asks every question in one call, and joins the answers to the pods.
package lib.lookups

import data.lib.finding
import data.lib.keys
import data.lib.layout
import data.lib.review
import data.lib.source

# Each image of each pod, with its answer: {workload, pod, image, pull}.
pulls := array.concat(
	[{"workload": use.workload, "pod": use.pod, "image": use.image, "pull": _answers[use.key]} | some use in _uses],
	[{"workload": use.workload, "pod": use.pod, "image": image, "pull": use.cluster.pull} |
		some use in selections
		is_string(use.cluster.pull.outcome)
		image := {"container": "ray-job-submitter", "image": use.image, "policy": "", "path": use.path, "derived": true}
	],
)

# Each default submitter that takes its image from an existing cluster.
selections := [{
	"workload": workload,
	"pod": pod,
	"cluster": answer,
	"image": layout.text(answer, "image"),
	"path": array.concat(layout.job_path(workload.ray), ["clusterSelector"]),
} |
	some workload in review.workloads
	some pod in workload.pods
	answer := _answers[keys.ray_cluster(pod)]
]

default cluster := {}

cluster := _answers[keys.cluster]

finalizers(ray) := [{"resource": key.resource, "rights": _answers[key]} | some key in keys.finalizers(ray)]

# Demands an answer for every key, since a failed builtin or a key left out is merely undefined.
unanswered := {finding.whole(false, source.unanswered(_result, min(missing))) |
	count(_answers) < count(_keys)
	missing := _keys - object.keys(_answers)
}

_uses := [{"workload": workload, "pod": pod, "image": image, "key": keys.pull(pod, image, at_hand)} |
	some workload in review.workloads
	at_hand := keys.at_hand(workload.pods)
	some pod in workload.pods
	some image in pod.images
]

_keys := union({
	{keys.cluster | review.workloads[0]},
	{use.key | some use in _uses},
	{key | some workload in review.workloads; some key in keys.finalizers(workload.ray)},
	{keys.ray_cluster(pod) | some workload in review.workloads; some pod in workload.pods; pod.selects},
})

_result := source.ask(_keys) if count(_keys) > 0

_answers := {key: answer |
	some key, answer in _result.answers
	shape := _shapes[key.lookup]
	answer[shape.field] in shape.values
}

_shapes := {
	"cluster": {"field": "openshift", "values": {true, false}},
	"finalizerRBAC": {"field": "discovery", "values": {"found", "none", "not-given", "unknown"}},
	"rayCluster": {"field": "state", "values": {"present", "missing", "unknown"}},
	"pull": {
		"field": "outcome",
		"values": {"works", "not-found", "unauthorized", "invalid", "blocked", "bad-secret", "skipped", "unknown"},
	},
}
