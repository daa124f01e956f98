# METADATA
# description: The questions about a workload. They depend on no parameter, so all templates ask the same.
package lib.keys

import data.lib.accounts
import data.lib.layout
import data.lib.pods
import data.lib.review

cluster := {"lookup": "cluster", "namespace": review.namespace}

pull(pod, image, at_hand) := {
	"lookup": "pull",
	"namespace": review.namespace,
	"image": image.image,
	"pullPolicy": object.get({"Never": "Never"}, image.policy, ""),
	"architecture": _architecture(pod),
	"account": pod.account,
	"newAccount": pod.creator != "",
	"secrets": pod.secrets,
	"otherAccounts": sort(at_hand.accounts - {pod.account, ""}),
	"otherSecrets": sort(at_hand.secrets - {secret | some secret in pod.secrets}),
}

# Only a hint, so that the provider looks for a sibling tag.
_architecture(pod) := "arm64" if {
	pod.spec.nodeSelector["kubernetes.io/arch"] == "arm64"
} else := "arm64" if {
	pod.spec.affinity
	pods.node_terms(pod)[_].matchExpressions[_] == {"key": "kubernetes.io/arch", "operator": "In", "values": ["arm64"]}
} else := ""

# What the workload names anywhere, and the account that a head would have had.
at_hand(all) := {
	"accounts": {pod.account | some pod in all} | {_displaced(pod) | some pod in all; pod.creator != ""},
	"secrets": {secret | some pod in all; some secret in pod.secrets; secret != ""},
}

_displaced(pod) := "default" if {
	pod.creator == "codeflare"
} else := accounts.declared(pod.spec)

ray_cluster(pod) := {"lookup": "rayCluster", "namespace": review.namespace, "name": pod.selects} if pod.selects != ""

# One key for each owner on the way down to the pods. Only the first one's name is known.
finalizers(ray) := [{
	"lookup": "finalizerRBAC",
	"namespace": review.namespace,
	"resource": resource,
	"name": concat("", [layout.text(ray.metadata, "name") | i == 0]),
} |
	some i, resource in _owners(ray)
]

_owners(ray) := ["rayclusters"] if {
	ray.kind == "RayCluster"
} else := array.concat(_parents[ray.kind], ["rayclusters" | layout.cluster_path(ray)])

_parents := {"RayJob": ["rayjobs"], "RayService": ["rayservices"], "RayCronJob": ["raycronjobs", "rayjobs"]}
