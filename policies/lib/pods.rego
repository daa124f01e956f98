# METADATA
# description: |
#   The pods that KubeRay creates for a Ray object. Each has:
#     role     head, worker or submitter; group is a worker's group name, and group_spec that group
#     path     where its pod spec is, or would be, in the object; spec is that spec
#     account  the ServiceAccount it runs as; creator says which operator creates that
#     secrets  its own pull secrets
#     images   {container, image, policy, path}, with derived where the path is another container's
#   Containers that repeat the Ray container's image and policy, such as wait-gcs-ready, are left out.
package lib.pods

import data.lib.accounts
import data.lib.layout

# Every constraint builds this list on every admission, and a function call costs as much as several
# expressions, so the usual path makes few. max(["", x]) turns a file's null into "", as null sorts first.
of(ray) := [object.union(slot, {"secrets": secrets, "images": array.concat(array.concat(containers, volumes), slot.images)}) |
	some slot in array.concat(_cluster_slots(ray), [_submitter_slot(ray) | ray.kind != "RayCluster"])
	spec := slot.spec
	path := slot.path
	containers := [{
		"container": max(["", object.get(container, "name", "")]),
		"image": max(["", object.get(container, "image", "")]),
		"policy": max(["", object.get(container, "imagePullPolicy", "")]),
		"path": array.concat(path, [list, i, "image"]),
	} |
		some list in ["containers", "initContainers"]
		container := spec[list][i]
	]
	volumes := [_volume(path, i, volume) | volume := spec.volumes[i]; is_object(volume.image)]
	secrets := [max(["", object.get(secret, "name", "")]) | secret := spec.imagePullSecrets[_]]
]

# A slot is a pod with only the images that KubeRay adds to its spec.
_cluster_slots(ray) := array.concat(heads, workers) if {
	path := layout.cluster_path(ray)
	cluster := object.get(ray, path, {})
	collector := [_collector(options, path) | options := cluster.historyServerOptions.collectorOptions]
	heads := [{
		"role": "head",
		"group": "",
		"path": array.concat(path, ["headGroupSpec", "template", "spec"]),
		"spec": spec,
		"account": account.name,
		"creator": account.creator,
		"images": array.concat(array.concat(autoscaler, submitter), collector),
	} |
		spec := cluster.headGroupSpec.template.spec
		account := accounts.of_head(ray, cluster, spec)
		autoscaler := [_autoscaler(cluster, path) | cluster.enableInTreeAutoscaling == true]
		submitter := [_head_image(cluster, path, "ray-job-submitter", "") |
			ray.kind != "RayCluster"
			layout.job(ray).submissionMode == "SidecarMode"
		]
	]
	workers := [{
		"role": "worker",
		"group": max(["", object.get(group, "groupName", "")]),
		"group_spec": group,
		"path": array.concat(path, ["workerGroupSpecs", i, "template", "spec"]),
		"spec": spec,
		"account": accounts.declared(spec),
		"creator": "",
		"images": collector,
	} |
		group := cluster.workerGroupSpecs[i]
		spec := group.template.spec
	]
} else := []

_submitter_slot(ray) := {
	"role": "submitter",
	"group": "",
	"path": array.concat(path, ["submitterPodTemplate", "spec"]),
	"spec": spec,
	"account": accounts.declared(spec),
	"creator": "",
	"images": added,
} if {
	path := layout.job_path(ray)
	job := object.get(ray, path, {})
	layout.text(job, "submissionMode") in {"", "K8sJobMode"}
	spec := object.get(job, ["submitterPodTemplate", "spec"], {})

	# Without a template the submitter takes the head's image, and nothing else of the head's.
	added := [_head_image(job.rayClusterSpec, layout.cluster_path(ray), "ray-job-submitter", "") | spec == {}]
}

# A submitter that KubeRay builds, for want of a template.
implicit(pod) if {
	pod.role == "submitter"
	pod.spec == {}
}

# The existing cluster that such a submitter takes its image from, which only a lookup can tell.
selected_cluster(ray, pod) := layout.text(job.clusterSelector, "ray.io/cluster") if {
	implicit(pod)
	job := layout.job(ray)
	layout.selects_cluster(job)
}

_volume(path, i, volume) := {
	"container": sprintf("volume/%s", [layout.text(volume, "name")]),
	"image": layout.text(volume.image, "reference"),
	"policy": layout.text(volume.image, "pullPolicy"),
	"path": array.concat(path, ["volumes", i, "image", "reference"]),
}

_head_image(cluster, cluster_path, container, policy) := {
	"container": container,
	"image": layout.text(cluster.headGroupSpec.template.spec.containers[0], "image"),
	"policy": policy,
	"path": array.concat(cluster_path, ["headGroupSpec", "template", "spec", "containers", 0, "image"]),
	"derived": true,
}

# Even an empty autoscalerOptions.image replaces the head's.
_autoscaler(cluster, path) := _option_image("autoscaler", cluster.autoscalerOptions, array.concat(path, ["autoscalerOptions"])) if {
	is_string(cluster.autoscalerOptions.image)
} else := _head_image(cluster, path, "autoscaler", _option_policy(object.get(cluster, "autoscalerOptions", {})))

# With no image of its own the collector takes the operator's default, which the object does not show.
_collector(options, path) := _option_image("ray-history-collector", options, at) if {
	layout.text(options, "image") != ""
	at := array.concat(path, ["historyServerOptions", "collectorOptions"])
}

_option_image(container, options, path) := {
	"container": container,
	"image": options.image,
	"policy": _option_policy(options),
	"path": array.concat(path, ["image"]),
}

_option_policy(options) := options.imagePullPolicy if {
	is_string(options.imagePullPolicy)
} else := "IfNotPresent"

# Why KubeRay creates no such pod for now. A workload suspended as a whole does not
# count: queues admit it that way and release it later.
idle(ray, pod) := _idle(layout.cluster(ray), pod.group_spec)

_idle(_, group) := "the group is suspended" if group.suspend == true

_idle(cluster, group) := "the group has no replicas" if {
	not group.suspend == true
	_most_pods(cluster, group) <= 0
}

_most_pods(cluster, group) := most * _number(group, "numOfHosts", 1) if {
	least := _number(group, "minReplicas", 0)
	limit := _number(group, "maxReplicas", 2147483647)
	wanted := [limit | cluster.enableInTreeAutoscaling == true]
	most := max(array.concat(wanted, [least, min([_number(group, "replicas", 0), limit])]))
}

_number(parent, key, _) := parent[key] if is_number(parent[key])

_number(parent, key, fallback) := fallback if not is_number(object.get(parent, key, null))

# The kubelet pulls every time for "latest", which is also what no tag and no digest means.
policy(image) := image.policy if {
	image.policy != ""
} else := "Always" if {
	regex.match(`:latest(@|$)|^(.*/)?[^/:@]*$`, image.image)
} else := "IfNotPresent"

# The terms of which a node must meet one.
node_terms(pod) := [term |
	some term in pod.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
]

# The kubelet holds back only the containers that mount an image volume which it cannot pull.
unmounted(ray, pod, image) if {
	startswith(image.container, "volume/")
	holders := array.concat(
		[container | some list in ["containers", "initContainers"]; some container in pod.spec[list]],
		[layout.cluster(ray).autoscalerOptions | some added in pod.images; added.container == "autoscaler"],
	)
	not trim_prefix(image.container, "volume/") in {mount.name | some mount in holders[_].volumeMounts}
}
