# METADATA
# description: Asks every question in one call, and joins the answers to the pods.
package lib.lookups

import data.lib.finding
import data.lib.groups
import data.lib.keys
import data.lib.layout
import data.lib.review
import data.lib.source

# The distinct answers about images. Most pods share one and most are good news, so a
# rule looks at these first, and at the pods only for an answer that it has to report.
# regal ignore:prefer-set-or-object-rule
pulls := {pull |
	answer := _answers[_]
	pull := object.get(answer, "pull", answer)
	is_string(pull.outcome)
}

# For each of those answers, the images that got it: {workload, pod, image, pull}. The workload is one of review.briefs.
uses := groups.by_key([[use.pull, use] | some use in array.concat(_own_uses, _selected_uses)])

_own_uses := [{"workload": review.briefs[asked.workload.old], "pod": pod, "image": asked.image, "pull": pull} |
	some asked in keys.pulls
	pull := _answers[asked.key]

	# Rules see the head as it will be, if an operator is about to replace its account.
	pod := object.union(asked.pod, {field: value |
		pull.swappedBy
		some field, value in {"creator": pull.swappedBy, "account": layout.text(pull.account, "name")}
	})
]

_selected_uses := [{"workload": use.workload, "pod": use.pod, "image": image, "pull": use.cluster.pull} |
	some use in selections
	is_string(use.cluster.pull.outcome)
	image := {
		"container": "ray-job-submitter",
		"image": layout.text(use.cluster, "image"),
		"policy": "",
		"path": use.path,
		"derived": true,
	}
]

# What would mend a refusal may be stored later in the same apply: a Secret that the workload names, or an ImageStream.
may_be_on_its_way(use) if {
	_lacks_a_secret
} else := may_be_a_stream(use)

_lacks_a_secret if pulls[_].secrets[_].state == "missing"

default may_be_a_stream(_) := false

may_be_a_stream(use) if {
	cluster.openshift == true
	not contains(use.image.image, "/")
}

# Each of keys.selections, with the answer about its cluster.
selections := [{"workload": workload, "pod": asked.pod, "name": asked.name, "cluster": _answers[asked.key], "path": path} |
	some asked in keys.selections
	workload := review.briefs[asked.workload.old]
	path := array.concat(layout.job_path(workload.ray), ["clusterSelector"])
]

default cluster := {}

cluster := _answers[keys.cluster]

namesake(workload) := _answers[keys.namesake(workload)]

# The operator's rights over a workload's owners.
owners(workload) := [{"resource": key.resource, "rights": _answers[key]} | some key in keys.finalizers(workload.ray)]

# Demands an answer for every key, since a failed builtin or a key left out is merely undefined.
unanswered contains finding.whole(false, source.unanswered(_result, min(missing))) if {
	count(_answers) < count(keys.asked)
	missing := keys.asked - object.keys(_answers)
}

_result := source.ask(keys.asked)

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
