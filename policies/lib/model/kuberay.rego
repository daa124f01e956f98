# METADATA
# description: |
#   The pods that KubeRay creates. To what lib.pods describes, its workloads add cluster and cluster_path
#   (the RayCluster spec, less its groups), or job and job_path (the RayJob spec, less its cluster), or both.
#   Containers that repeat the Ray container's image and policy, such as wait-gcs-ready, are left out.
package lib.kuberay

import data.lib.accounts
import data.lib.fields
import data.lib.limits
import data.lib.pods

# For a kind that keeps a RayCluster spec at `path`. `owners` are the resources above the RayCluster.
cluster_workload(ray, at, path, owners) := object.union(pods.workload(ray, at, array.concat(heads, workers)), {
	"cluster": object.remove(cluster, ["workerGroupSpecs"]),
	"cluster_path": cluster_path,
	"owners": array.concat(owners, ["rayclusters"]),
	"remote": _managed_elsewhere({spec.managedBy | some spec in [ray.spec, cluster]}),
}) if {
	cluster := _spec_at(ray, path)
	cluster_path := array.concat(at, path)
	collectors := [_collector(options, cluster_path) | options := cluster.historyServerOptions.collectorOptions]
	heads := [_head(ray, cluster, cluster_path, collectors) | cluster.headGroupSpec]
	workers := [_worker(group, array.concat(cluster_path, ["workerGroupSpecs", i]), collectors) |
		# One more than the limit shows that it is exceeded.
		some i, group in array.slice(cluster.workerGroupSpecs, 0, limits.pods + 1)
	]
}

# For a kind that keeps a RayJob spec at `path`.
job_workload(ray, at, path, owners) := object.union(base, {
	"job": object.remove(job, ["rayClusterSpec"]),
	"job_path": job_path,
	"pods": array.concat([_with_sidecar_submitter(job, pod) | some pod in base.pods], submitters),
	"remote": true in {base.remote, _managed_elsewhere({fields.text(job, "managedBy")})},
}) if {
	job := _spec_at(ray, path)
	job_path := array.concat(at, path)
	base := _cluster_of_job(ray, at, path, owners)
	submitters := [_submitter(job, job_path) | fields.text(job, "submissionMode") in {"", "K8sJobMode"}]
}

_cluster_of_job(ray, at, path, owners) := object.union(pods.workload(ray, at, []), {"owners": owners}) if {
	_selects_cluster(_spec_at(ray, path))
} else := cluster_workload(ray, at, array.concat(path, ["rayClusterSpec"]), owners)

_spec_at(ray, path) := spec if {
	spec := object.get(ray, path, {})
	is_object(spec)
} else := {}

_selects_cluster(job) if count(job.clusterSelector) > 0

default _managed_elsewhere(_) := false

_managed_elsewhere(managers) if {
	some manager in managers
	is_string(manager)
	not manager in {"", "ray.io/kuberay-operator"}
}

# `swaps` holds the accounts that an installed operator would give the head in place of its own.
_head(ray, cluster, cluster_path, collectors) := object.union_n([pod, account, {
	"images": array.concat(array.concat(pod.images, autoscalers), collectors),
	"swaps": accounts.swaps(ray, account.creator),
}]) if {
	pod := pods.new("head", array.concat(cluster_path, ["headGroupSpec", "template", "spec"]), cluster.headGroupSpec.template.spec)
	account := accounts.of_head(ray, cluster, pod.spec)
	autoscalers := [_autoscaler(pod, object.get(cluster, "autoscalerOptions", {}), cluster_path) |
		cluster.enableInTreeAutoscaling == true
	]
}

_worker(group, path, collectors) := object.union(pod, {
	"group": fields.text(group, "groupName"),
	"scale": object.filter(group, ["suspend", "replicas", "minReplicas", "maxReplicas", "numOfHosts"]),
	"images": array.concat(pod.images, collectors),
}) if {
	pod := pods.new("worker", array.concat(path, ["template", "spec"]), group.template.spec)
}

# Without a template the submitter takes the head's image, and neither its secrets nor its account.
_submitter(job, job_path) := object.union(pod, {"images": [_copy_of_ray_image(head, "ray-job-submitter")]}) if {
	pod := _submitter_as_written(job, job_path)
	is_default_submitter(pod)
	not _selects_cluster(job)
	head := {
		"spec": job.rayClusterSpec.headGroupSpec.template.spec,
		"path": array.concat(job_path, ["rayClusterSpec", "headGroupSpec", "template", "spec"]),
	}
} else := _submitter_as_written(job, job_path)

_submitter_as_written(job, job_path) := pods.new(
	"submitter",
	array.concat(job_path, ["submitterPodTemplate", "spec"]),
	object.get(job, ["submitterPodTemplate", "spec"], {}),
)

_with_sidecar_submitter(job, pod) := object.union(pod, {"images": array.concat(pod.images, [sidecar])}) if {
	pod.role == "head"
	job.submissionMode == "SidecarMode"
	sidecar := _copy_of_ray_image(pod, "ray-job-submitter")
} else := pod

# The Ray container is the first, whatever its name.
_copy_of_ray_image(head, container) := {
	"container": container,
	"image": fields.text(head.spec.containers[0], "image"),
	"policy": "",
	"path": array.concat(head.path, ["containers", 0, "image"]),
	"derived": true,
}

_autoscaler(head, options, cluster_path) := object.union(_autoscaler_image(head, options, cluster_path), {
	"policy": _option_policy(options),
	"mounts": [mount | some mount in options.volumeMounts],
})

# Even an empty autoscalerOptions.image replaces the head's.
_autoscaler_image(head, options, cluster_path) := {
	"container": "autoscaler",
	"image": options.image,
	"path": array.concat(cluster_path, ["autoscalerOptions", "image"]),
} if {
	is_string(options.image)
} else := _copy_of_ray_image(head, "autoscaler")

# With no image of its own the collector takes the operator's default, which the object does not show.
_collector(options, cluster_path) := {
	"container": "ray-history-collector",
	"image": options.image,
	"policy": _option_policy(options),
	"path": array.concat(cluster_path, ["historyServerOptions", "collectorOptions", "image"]),
} if {
	fields.text(options, "image") != ""
}

_option_policy(options) := options.imagePullPolicy if {
	is_string(options.imagePullPolicy)
} else := "IfNotPresent"

# KubeRay builds this submitter itself, since the job has no template for it.
is_default_submitter(pod) if {
	pod.role == "submitter"
	pod.spec == {}
}

# The existing cluster that such a submitter takes its image from. Only a lookup can tell that image.
selected_cluster(workload, pod) := fields.text(workload.job.clusterSelector, "ray.io/cluster") if {
	is_default_submitter(pod)
	_selects_cluster(workload.job)
}

# Why KubeRay creates no pod of this worker group for now. A workload that is suspended
# as a whole does not count: queues admit it that way and release it later.
idle(workload, pod) := "the group is suspended" if {
	pod.scale.suspend == true
} else := "the group has no replicas" if {
	_most_replicas(workload.cluster, pod.scale) * fields.number(pod.scale, "numOfHosts", 1) <= 0
}

_most_replicas(cluster, scale) := max([fields.number(scale, "minReplicas", 0), _max_replicas(scale)]) if {
	cluster.enableInTreeAutoscaling == true
} else := max([fields.number(scale, "minReplicas", 0), min([fields.number(scale, "replicas", 0), _max_replicas(scale)])])

_max_replicas(scale) := fields.number(scale, "maxReplicas", 2147483647)
