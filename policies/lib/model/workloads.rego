# METADATA
# description: The workloads in an object of any kind under policies/kinds.
package lib.workloads

import data.lib.kinds
import data.lib.kuberay

# The object itself, or the objects that it wraps. Empty for a kind that raygate does not know.
of(resource) := [workload] if {
	workload := kinds.workload(resource.kind, resource, [])
} else := inside if {
	inside := kinds.wrapped(resource.kind, resource)
} else := []

# A workload with only its first pod, which is the head if there is one. OPA compares a function's arguments with those
# of its earlier calls, so to pass the whole workload once for each pod would take time quadratic in the number of pods.
summary(workload) := object.union(workload, {"pods": array.slice(workload.pods, 0, 1)})

head(workload) := workload.pods[0] if workload.pods[0].role == "head"

# Why the pod is not created for now.
idle(workload, pod) := reason if {
	reason := pod.idle
} else := kuberay.idle(workload, pod)

# An object of that kind and name is created with the workload, by its wrapper or its controller.
brings(workload, kind, name) if [kind, name] in workload.siblings
