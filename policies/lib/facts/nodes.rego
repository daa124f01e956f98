# METADATA
# description: When a pull that failed for raygate may still work, or never happen, on a node.
package lib.nodes

import data.lib.pods
import data.lib.review

# A container of the same pod has this image with policy Never, so the pod already depends on its node holding it.
needs_no_pull(pod_image) if {
	some other in pod_image.pod.images
	other.policy == "Never"
	other.image == pod_image.image
	pods.pull_policy(pod_image) != "Always"
}

# Why a node may have the image without a pull.
may_hold(pod_image) := "a node already holds the image" if {
	pods.pull_policy(pod_image) != "Always"
	pod_image.pull.onNode == true
} else := "another pod expects nodes to hold the image" if {
	pods.pull_policy(pod_image) != "Always"
	{"old": pod_image.workload.old, "image": pod_image.image} in _never_pulled
}

_never_pulled contains {"old": workload.old, "image": image.image} if {
	some workload in review.all_workloads
	some pod in workload.pods
	some image in pod.images
	image.policy == "Never"
}

# Why a node may get the image although raygate could not.
may_succeed(pod_image) := reason if {
	reason := may_hold(pod_image)
} else := reason if {
	reason := _other_sources[pod_image.pull.nodeAccess]
} else := reason if {
	depends_on_login(pod_image.pull)
	reason := _other_logins[pod_image.pull.nodeAccess]
}

# Some registries answer 404 to whoever may not read a repository. So a 404 holds for every login only if the caller could list it.
depends_on_login(pull) if pull.outcome == "unauthorized"

depends_on_login(pull) if pull.unlisted

remedy := "If nodes have a login or a copy that raygate cannot see, declare it in raygate's config"

_other_sources := {
	"mirror": "nodes may get it from a mirror that raygate cannot check",
	"short-name": "CRI-O may resolve a short name to another registry",
	"pull-through": "it is a pull-through cache, which may fetch it when a node asks",
}

_other_logins := {
	"cloud": "nodes often log in to this cloud registry themselves; if yours do, set nodeAuthenticated for it in raygate's config",
	"global-secret": "nodes also have OpenShift's own pull secrets, which raygate could not read",
}
