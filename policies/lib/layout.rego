# METADATA
# description: Where each Ray kind keeps its parts. A path is an array of keys and indexes.
package lib.layout

kinds := {"RayCluster", "RayJob", "RayService", "RayCronJob"}

# KubeRay 1.8 moved a RayCronJob's job one level down.
job_path(ray) := ["spec"] if {
	ray.kind == "RayJob"
} else := ["spec", "jobTemplate", "spec"] if {
	is_object(ray.spec.jobTemplate.spec)
} else := ["spec", "jobTemplate"] if {
	ray.kind == "RayCronJob"
}

job(ray) := object.get(ray, job_path(ray), {})

# Undefined for a job that runs on an existing cluster.
cluster_path(ray) := ["spec"] if {
	ray.kind == "RayCluster"
} else := ["spec", "rayClusterConfig"] if {
	ray.kind == "RayService"
} else := array.concat(job_path(ray), ["rayClusterSpec"]) if {
	not selects_cluster(job(ray))
}

cluster(ray) := object.get(ray, cluster_path(ray), {})

# OPA compares a function's arguments with those of its earlier calls. To pass
# the whole object once for each pod would take time quadratic in its groups.
without_groups(ray) := json.remove(ray, [array.concat(path, ["workerGroupSpecs"]) | path := cluster_path(ray)])

selects_cluster(spec) if spec.clusterSelector[_]

# Files hold nulls and empty strings where a stored object holds nothing.
text(parent, key) := parent[key] if {
	is_string(parent[key])
} else := ""

# Webhooks for RayClusters have yet to see the cluster: it is a parent's child, or has no uid so far.
awaits_webhooks(ray) if {
	ray.kind != "RayCluster"
} else if {
	not ray.metadata.uid
}

# Another cluster's operator creates the pods.
remote(ray) if {
	some spec in [ray.spec, object.get(ray.spec, ["jobTemplate", "spec"], {}), object.get(ray.spec, "jobTemplate", {})]
	some holder in [spec, object.get(spec, "rayClusterSpec", {}), object.get(spec, "rayClusterConfig", {})]
	not text(holder, "managedBy") in {"", "ray.io/kuberay-operator"}
}

field(path) := trim_prefix(concat("", [_step(step) | some step in path]), ".")

_step(step) := sprintf("[%d]", [step]) if {
	is_number(step)
} else := sprintf(".%s", [step])

pointer(path) := concat("", [sprintf("/%v", [step]) | some step in path])
