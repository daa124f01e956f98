package lib.kinds

import data.lib.fields
import data.lib.kuberay

# METADATA
# custom:
#   kind: RayCluster
#   group: ray.io
#   versions: [v1, v1alpha1]
#   resource: rayclusters
#   order: 1
#   mutators:
#   - {name: raycluster, cluster: spec}
workload("RayCluster", ray, at) := kuberay.cluster_workload(ray, at, ["spec"], [])

# `state` stays "ready" whatever happens later, so it is not enough.
ready("RayCluster", ray) if {
	head := {condition.status | some condition in ray.status.conditions; condition.type == "HeadPodReady"}
	true in {"True" in head, fields.text(ray.status, "state") == "ready"}
	not "False" in head
	fields.number(ray.status, "readyWorkerReplicas", 0) >= fields.number(ray.status, "desiredWorkerReplicas", 0)
}
