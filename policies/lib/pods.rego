# METADATA
# description: |
#   The pods that KubeRay creates for a Ray object. Each has:
#     role     head, worker or submitter; group is a worker's group name
#     path     where its pod spec is, or would be, in the object; spec is that spec
#     account  the ServiceAccount it runs as; creator says which operator creates that
#     secrets  its own pull secrets
#     images   {container, image, policy, path}, with derived where the path is another container's
#   Containers that repeat the Ray container's image and policy, such as wait-gcs-ready, are left out.
package lib.pods

import data.lib.accounts
import data.lib.layout

of(ray) := array.concat(_cluster_pods(ray), _submitters(ray))

_cluster_pods(ray) := array.concat(heads, workers) if {
	path := layout.cluster_path(ray)
	cluster := object.get(ray, path, {})
	collector := _collector(cluster, path)
	heads := [_head(ray, cluster, path, collector) | cluster.headGroupSpec.template.spec]
	workers := [_worker(group, array.concat(path, ["workerGroupSpecs", i, "template", "spec"]), collector) |
		some i, group in cluster.workerGroupSpecs
	]
} else := []

_head(ray, cluster, cluster_path, collector) := {
	"role": "head",
	"group": "",
	"path": path,
	"spec": spec,
	"account": account.name,
	"creator": account.creator,
	"secrets": _secrets(spec),
	"images": array.concat(_images(spec, path), array.concat(sidecars, collector)),
} if {
	spec := cluster.headGroupSpec.template.spec
	path := array.concat(cluster_path, ["headGroupSpec", "template", "spec"])
	account := accounts.of_head(ray, cluster, spec)
	sidecars := array.concat(
		[_autoscaler(cluster, cluster_path) | cluster.enableInTreeAutoscaling == true],
		[_head_image(cluster, cluster_path, "ray-job-submitter", "") | layout.job(ray).submissionMode == "SidecarMode"],
	)
}

_worker(group, path, collector) := _pod("worker", layout.text(group, "groupName"), group.template.spec, path, collector)

_pod(role, group, spec, path, sidecars) := {
	"role": role,
	"group": group,
	"path": path,
	"spec": spec,
	"account": accounts.declared(spec),
	"creator": "",
	"secrets": _secrets(spec),
	"images": array.concat(_images(spec, path), sidecars),
}

_submitters(ray) := [_submitter(ray, job, array.concat(path, ["submitterPodTemplate", "spec"]))] if {
	path := layout.job_path(ray)
	job := object.get(ray, path, {})
	layout.text(job, "submissionMode") in {"", "K8sJobMode"}
} else := []

# Without a template the submitter takes the head's image, and nothing else of the head's.
# On an existing cluster only a lookup can tell that image.
_submitter(_, job, path) := _pod("submitter", "", object.get(job.submitterPodTemplate, "spec", {}), path, []) if {
	is_object(job.submitterPodTemplate)
}

_submitter(ray, job, path) := object.union(_pod("submitter", "", {}, path, []), _implicit(ray, job)) if {
	not _has_template(job)
}

_has_template(job) if is_object(job.submitterPodTemplate)

_implicit(_, job) := {"implicit": true, "selects": layout.text(job.clusterSelector, "ray.io/cluster")} if {
	layout.selects_cluster(job)
}

_implicit(ray, job) := {
	"implicit": true,
	"images": [image | image := _head_image(job.rayClusterSpec, layout.cluster_path(ray), "ray-job-submitter", "")],
} if {
	not layout.selects_cluster(job)
}

_secrets(spec) := [layout.text(secret, "name") | some secret in spec.imagePullSecrets]

_images(spec, path) := array.concat(containers, volumes) if {
	containers := [{
		"container": layout.text(container, "name"),
		"image": layout.text(container, "image"),
		"policy": layout.text(container, "imagePullPolicy"),
		"path": array.concat(path, [list, i, "image"]),
	} |
		some list in ["containers", "initContainers"]
		some i, container in spec[list]
	]
	volumes := [{
		"container": sprintf("volume/%s", [layout.text(volume, "name")]),
		"image": layout.text(volume.image, "reference"),
		"policy": layout.text(volume.image, "pullPolicy"),
		"path": array.concat(path, ["volumes", i, "image", "reference"]),
	} |
		some i, volume in spec.volumes
		is_object(volume.image)
	]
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
_collector(cluster, path) := [_option_image("ray-history-collector", options, at)] if {
	options := cluster.historyServerOptions.collectorOptions
	layout.text(options, "image") != ""
	at := array.concat(path, ["historyServerOptions", "collectorOptions"])
} else := []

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
idle(ray, pod) := _idle(layout.cluster(ray), object.get(ray, array.slice(pod.path, 0, count(pod.path) - 2), {})) if {
	pod.role == "worker"
}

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
