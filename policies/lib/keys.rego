# METADATA
# description: The questions about a workload. They depend on no parameter, so all templates ask the same.
package lib.keys

import data.lib.accounts
import data.lib.layout
import data.lib.review

cluster := {"lookup": "cluster", "namespace": review.namespace}

pull(pod, image, at_hand) := {
	"lookup": "pull",
	"namespace": review.namespace,
	"image": image.image,
	"pullPolicy": object.get({"Never": "Never"}, image.policy, ""),
	"account": pod.account,
	"newAccount": pod.creator != "",
	"secrets": pod.secrets,
	"otherAccounts": sort(at_hand.accounts - {pod.account, ""}),
	"otherSecrets": sort(at_hand.secrets - {secret | some secret in pod.secrets}),
}

# What the workload names anywhere, and the account that a head would have had.
at_hand(pods) := {
	"accounts": {pod.account | some pod in pods} | {_displaced(pod) | some pod in pods; pod.creator != ""},
	"secrets": {secret | some pod in pods; some secret in pod.secrets; secret != ""},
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
