# METADATA
# description: Whether an UPDATE touches anything that decides if a pod can start.
package lib.changes

import data.lib.layout
import data.lib.pods

# The autoscaler and the operator update all the time, so first try without building pods.
harmless(before, after) if {
	_outline(before.spec) == _outline(after.spec)
} else if {
	count(_traits(after) - _traits(before)) == 0
}

_outline(spec) := [
	object.remove(spec, ["workerGroupSpecs", "suspend"]),
	[[group.groupName, group.template] | some group in spec.workerGroupSpecs],
]

# Compares what was extracted, since the operator's own updates respell the spec.
# Annotations are left out, since webhooks add them to any update.
_traits(ray) := {_pod_traits(bare, pod) | some pod in pods.of(bare)} | {version | version := layout.cluster(bare).rayVersion} if {
	bare := {"kind": ray.kind, "metadata": {"name": object.get(ray, ["metadata", "name"], "")}, "spec": ray.spec}
}

_pod_traits(ray, pod) := [
	object.filter(pod, ["role", "group", "account", "secrets"]),
	{name | name := pods.selected_cluster(ray, pod)},
	{[image.image, image.policy] | some image in pod.images},
	{[label, value] | some label, value in pod.spec.nodeSelector},
	pods.node_terms(pod),
]
