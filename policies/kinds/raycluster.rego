package lib.kinds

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
