# METADATA
# description: The questions about a workload. They depend on no parameter, so all templates ask the same.
package lib.keys

import data.lib.accounts
import data.lib.layout
import data.lib.pods
import data.lib.review

# Undefined where there is nothing to judge.
asked := union({
	{cluster},
	{key | key := pulls[_].key},
	{key | key := finalizers(review.workloads[_].ray)[_]},
	{key | key := selections[_].key},
	{namesake(workload) | workload := review.workloads[_]; workload.pods[0].creator == "kuberay"},
}) if {
	review.workloads[0]
}

cluster := {"lookup": "cluster", "namespace": review.namespace}

# Each image of each pod, with its key.
pulls := [{"workload": workload, "pod": pod, "image": image, "key": _pull(need, at_hand)} |
	workload := review.workloads[_]
	at_hand := _at_hand(workload.pods)
	swaps := {0: accounts.swaps(workload.ray, head) | head := workload.pods[0]; head.role == "head"}
	pod := workload.pods[i]
	nodes := object.filter(pod.spec, {"nodeSelector", "affinity"})
	image := pod.images[_]
	need := {
		"image": image.image, "policy": image.policy, "nodes": nodes,
		"account": pod.account, "creator": pod.creator, "secrets": pod.secrets, "swaps": object.get(swaps, i, {}),
	}
]

# A need is what sets one pull apart from another. Most pods have the same, and OPA then reuses the result.
_pull(need, at_hand) := {
	"lookup": "pull",
	"namespace": review.namespace,
	"image": need.image,
	"pullPolicy": concat("", ["Never" | need.policy == "Never"]),
	"architecture": concat("", ["arm64" | need.nodes != {}; _wants_arm(need.nodes)]),
	"account": need.account,
	"newAccount": need.creator != "",
	"headAccounts": need.swaps,
	"secrets": need.secrets,
	"otherAccounts": sort(at_hand.accounts - {need.account, ""}),
	"otherSecrets": sort(at_hand.secrets - {secret | secret := need.secrets[_]}),
}

# What the workload names anywhere, and the account that its head would have had.
_at_hand(list) := {
	"accounts": {account | account := list[_].account} | {_displaced(list[0]) | list[0].creator != ""},
	"secrets": {secret | secret := list[_].secrets[_]; secret != ""},
}

# Only a hint, so that the provider looks for a sibling tag.
_wants_arm(nodes) if {
	nodes.nodeSelector["kubernetes.io/arch"] == "arm64"
} else if {
	nodes.affinity
	pods.node_terms({"spec": nodes})[_].matchExpressions[_] == {"key": "kubernetes.io/arch", "operator": "In", "values": ["arm64"]}
}

_displaced(pod) := "default" if {
	pod.creator == "codeflare"
} else := accounts.declared(pod.spec)

# Each default submitter that takes its image from an existing cluster, with its key.
selections := [{"workload": workload, "pod": pod, "name": name, "key": key} |
	workload := review.workloads[_]
	pod := workload.pods[0]
	pod.role == "submitter"
	name := pods.selected_cluster(workload.ray, pod)
	name != ""
	key := {"lookup": "rayCluster", "namespace": review.namespace, "name": name}
]

# One key for each owner on the way down to the pods. Only the first one's name is known.
finalizers(ray) := [{
	"lookup": "finalizerRBAC",
	"namespace": review.namespace,
	"resource": resource,
	"name": concat("", [ray.metadata.name | i == 0; is_string(ray.metadata.name)]),
} |
	some i, resource in _owners(ray)
]

_owners(ray) := ["rayclusters"] if {
	ray.kind == "RayCluster"
} else := array.concat(_parents[ray.kind], ["rayclusters" | layout.cluster_path(ray)])

_parents := {"RayJob": ["rayjobs"], "RayService": ["rayservices"], "RayCronJob": ["raycronjobs", "rayjobs"]}

# KubeRay looks for an account under the cluster's full name, but runs the head under a shortened one.
namesake(workload) := {"lookup": "serviceAccount", "namespace": review.namespace, "name": name} if {
	workload.pods[0].creator == "kuberay"
	name := workload.ray.metadata.name
	not workload.pods[0].account in {name, ""}
}
