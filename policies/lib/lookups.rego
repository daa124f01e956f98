# METADATA
# description: Asks every question in one call, and joins the answers to the pods.
package lib.lookups

import data.lib.accounts
import data.lib.finding
import data.lib.keys
import data.lib.layout
import data.lib.pods
import data.lib.review
import data.lib.source

# Each image of each pod, with its answer: {workload, pod, image, pull}.
pulls := array.concat(
	[{"workload": asked.workload, "pod": pod, "image": use.image, "pull": pull} |
		some asked in _pulls
		some use in asked.uses
		pull := _answers[asked.keys[use.need]]

		# Rules see the head as it will be, if an operator is about to replace its account.
		pod := object.union(use.pod, {field: value |
			pull.swappedBy
			some field, value in {"creator": pull.swappedBy, "account": layout.text(pull.account, "name")}
		})
	],
	[{"workload": use.workload, "pod": use.pod, "image": image, "pull": use.cluster.pull} |
		some use in selections
		is_string(use.cluster.pull.outcome)
		image := {
			"container": "ray-job-submitter",
			"image": layout.text(use.cluster, "image"),
			"policy": "",
			"path": use.path,
			"derived": true,
		}
	],
)

# What would mend a refusal may be stored later in the same apply: a Secret that the workload names, or an ImageStream.
may_be_on_its_way(use) if {
	_lacks_a_secret
} else := may_be_a_stream(use)

_lacks_a_secret if pulls[_].pull.secrets[_].state == "missing"

default may_be_a_stream(_) := false

may_be_a_stream(use) if {
	cluster.openshift == true
	not contains(use.image.image, "/")
}

# Each default submitter that takes its image from an existing cluster.
selections := [object.union(use, {"cluster": _answers[use.key], "path": path}) |
	some use in _selections
	path := array.concat(layout.job_path(use.workload.ray), ["clusterSelector"])
]

default cluster := {}

cluster := _answers[keys.cluster]

namesake(workload) := _answers[keys.namesake(workload)]

# Each workload's owners, with the operator's rights over them.
finalizers := [{"workload": chain.workload, "owners": owners} |
	some chain in _chains
	owners := [{"resource": key.resource, "rights": _answers[key]} | some key in chain.keys]
]

# Demands an answer for every key, since a failed builtin or a key left out is merely undefined.
unanswered contains finding.whole(false, source.unanswered(_result, min(missing))) if {
	count(_answers) < count(_keys)
	missing := _keys - object.keys(_answers)
}

_pulls := [{"workload": workload, "uses": uses, "keys": by_need} |
	some workload in review.workloads
	uses := [{"pod": pod, "image": image, "need": need} |
		pod := workload.pods[_]
		swaps := array.concat([accounts.swaps(workload.ray, pod) | pod.role == "head"], [{}])[0]
		nodes := object.filter(pod.spec, ["nodeSelector", "affinity"])
		image := pod.images[_]
		need := {
			"image": image.image, "policy": image.policy, "nodes": nodes,
			"account": pod.account, "creator": pod.creator, "secrets": pod.secrets, "swaps": swaps,
		}
	]
	at_hand := keys.at_hand(workload.pods)
	by_need := {need: keys.pull(need, at_hand) | some need in {use.need | some use in uses}}
]

_selections := [{"workload": workload, "pod": pod, "name": name, "key": keys.ray_cluster(name)} |
	some workload in review.workloads
	pod := workload.pods[0]
	pod.role == "submitter"
	name := pods.selected_cluster(workload.ray, pod)
]

_chains := [{"workload": workload, "keys": keys.finalizers(workload.ray)} | some workload in review.workloads]

_keys := union({
	{keys.cluster | review.workloads[0]},
	{key | key := _pulls[_].keys[_]},
	{key | key := _chains[_].keys[_]},
	{key | key := _selections[_].key},
	{keys.namesake(workload) | some workload in review.workloads; workload.pods[0].creator == "kuberay"},
})

_result := source.ask(_keys) if count(_keys) > 0

# Built whole: a partial rule would be evaluated again for each key.
# regal ignore:prefer-set-or-object-rule
_answers := {key: answer |
	some key, answer in _result.answers
	shape := _shapes[key.lookup]
	answer[shape.field] in shape.values
}

_shapes := {
	"cluster": {"field": "openshift", "values": {true, false}},
	"finalizerRBAC": {"field": "discovery", "values": {"found", "none", "not-given", "unknown"}},
	"serviceAccount": {"field": "state", "values": {"present", "missing", "unknown"}},
	"rayCluster": {"field": "state", "values": {"present", "missing", "unknown"}},
	"pull": {
		"field": "outcome",
		"values": {"works", "not-found", "unauthorized", "invalid", "blocked", "bad-secret", "skipped", "unknown"},
	},
}
