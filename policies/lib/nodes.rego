# METADATA
# description: When a pull that failed for raygate may still work, or never happen, on a node.
package lib.nodes

import data.lib.pods
import data.lib.review

# The pod already depends on its node holding the image.
needs_no_pull(use) if {
	pods.policy(use.image) != "Always"
	_preloaded(use.pod, use.image.image)
}

holds(use) := "a node already holds the image" if {
	pods.policy(use.image) != "Always"
	use.pull.onNode == true
} else := "another pod expects nodes to hold the image" if {
	pods.policy(use.image) != "Always"
	[use.workload.old, use.image.image] in _expected
}

_expected contains [workload.old, image.image] if {
	some workload in review.workloads
	some image in workload.pods[_].images
	image.policy == "Never"
}

_preloaded(pod, name) if {
	some image in pod.images
	image.policy == "Never"
	image.image == name
}

way_in(use) := reason if {
	reason := holds(use)
} else := reason if {
	reason := _elsewhere[use.pull.nodeAccess]
} else := reason if {
	use.pull.outcome == "unauthorized"
	reason := _logins[use.pull.nodeAccess]
}

_elsewhere := {
	"mirror": "nodes may get it from a mirror that raygate cannot check",
	"short-name": "CRI-O may resolve a short name to another registry",
}

_logins := {
	"cloud": "nodes often log in to this cloud registry themselves; if yours do, set nodeAuthenticated for it in raygate's config",
	"global-secret": "nodes also have OpenShift's global pull secret, which raygate could not read",
}
