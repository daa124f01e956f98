# METADATA
# description: |
#   Joins the answers about images to the pods. Most rules are about a pod image: an entry of a pod's images,
#   with its `workload` (a summary), its `pod`, and `pull`, the answer about it.
package lib.images

import data.lib.answers
import data.lib.fields
import data.lib.keys
import data.lib.rehearsal
import data.lib.review

# The distinct answers about images. Most pods share one and most need no finding, so a rule picks
# from these first and only then reads by_pull, which a sound workload therefore never builds.
pulls contains pull if {
	some answer in answers.by_key
	pull := object.get(answer, "pull", answer)
	is_string(pull.outcome)
}

pulls contains pull if some pull in rehearsal.pulls

# For each of those answers, the pod images that got it.
# OPA keeps the value of a complete rule, and would evaluate the partial one again for each answer.
# regal ignore:pointless-reassignment
by_pull := _by_pull

_by_pull[pod_image.pull] contains pod_image if some pod_image in rehearsal.as_admitted(array.concat(_own_images, _selected_images))

_own_images := [object.union(asked.image, {"workload": review.summaries[asked.index], "pod": pod, "pull": pull}) |
	some asked in keys.pulls
	pull := answers.to(asked.key)
	pod := _after_swap(asked.pod, pull)
]

# Rules see the head as it will be, if an operator is about to replace its account.
_after_swap(pod, pull) := object.union(pod, {"creator": pull.swappedBy, "account": fields.text(pull.account, "name")}) if {
	pull.swappedBy
} else := pod

_selected_images := [pod_image |
	some selection in answers.selections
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
