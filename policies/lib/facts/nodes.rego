# METADATA
# description: When a pull that failed for raygate may still work, or never happen, on a node.
package lib.nodes

import data.lib.images
import data.lib.placement
import data.lib.pods
import data.lib.review

# A container of the same pod has this image with policy Never, so the pod already depends on its node holding it.
needs_no_pull(pod_image) if {
	some other in pod_image.pod.images
	other.policy == "Never"
	other.image == pod_image.image
	pods.pull_policy(pod_image) != "Always"
}

# About the pod images whose pull failed while some node lists the image.
_placements := placement.ask([pod_image |
	some pull in images.pulls
	pull.onNode == true
	some pod_image in images.by_pull[pull]
	pods.pull_policy(pod_image) != "Always"
	not needs_no_pull(pod_image)
])

# Some node lists the image, the pod would use a copy, and it is known which nodes the pod can land on.
are_counted(pod_image) if {
	pods.pull_policy(pod_image) != "Always"
	_placements[placement.id(pod_image)]
}

# The count of those nodes. Undefined unless one of them holds the image.
copies(pod_image) := nodes if {
	are_counted(pod_image)
	nodes := placement.open_to(pod_image, _placements[placement.id(pod_image)])
	nodes.holding > 0
}

share_holding(pod_image) := sprintf("%v of %v eligible nodes", [nodes.holding, nodes.nodes]) if nodes := copies(pod_image)

# Every node that could give the pod a copy checks the pod's secrets first.
all_verify(pod_image) if copies(pod_image).verifying == copies(pod_image).holding

verification := "from Kubernetes 1.35 a copy serves a pod without the secret only if it was preloaded"

# Why the pod's node may have the image without a pull.
may_hold(pod_image) := sprintf("the image is cached on %s, though %s", [share_holding(pod_image), verification]) if {
	pod_image.pull.outcome == "unauthorized"
	all_verify(pod_image)
} else := sprintf("the image is cached on %s", [share]) if {
	share := share_holding(pod_image)
} else := reason if {
	reason := uncounted_copy(pod_image)
}

# The same, where no count of the pod's nodes can tell.
uncounted_copy(pod_image) := "a node holds the image, and the pod may be able to land there" if {
	pod_image.pull.onNode == true
	_is_open_question(pod_image)
} else := "another pod expects nodes to hold the image" if {
	{"old": pod_image.workload.old, "image": pod_image.image} in _never_pulled
	_is_open_question(pod_image)
}

_is_open_question(pod_image) if {
	pods.pull_policy(pod_image) != "Always"
	not are_counted(pod_image)
}

_never_pulled contains {"old": workload.old, "image": image.image} if {
	some workload in review.all_workloads
	some pod in workload.pods
	some image in pod.images
	image.policy == "Never"
}

# Why a node may pull the image although raygate could not.
may_succeed(pod_image) := reason if {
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
