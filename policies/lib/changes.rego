# METADATA
# description: Whether an UPDATE touches anything that decides if a pod can start.
package lib.changes

import data.lib.layout
import data.lib.pods

# The autoscaler and the operator update all the time, so first try without building pods.
harmless(before, after) if {
	_outline(before.spec) == _outline(after.spec)
} else if {
	resumes := [object.get(ray.spec, "suspend", false) | some ray in [before, after]] == [true, false]
	count(_traits(after, resumes) - _traits(before, resumes)) == 0
}

_outline(spec) := [
	object.remove(spec, ["workerGroupSpecs", "suspend"]),
	[[group.groupName, group.template] | some group in spec.workerGroupSpecs],
]

# Compares what was extracted, since the operator's own updates respell the spec.
# A queue adds a node selector as it resumes a workload, and resuming must pass.
_traits(ray, resumes) := traits | {version | version := layout.cluster(ray).rayVersion} if {
	bare := layout.without_groups(ray)
	traits := {[_sources(bare, pod), _conditions(bare, pod, resumes)] | some pod in _pods(ray)}
}

_conditions(ray, pod, resumes) := [
	{[image.image, image.policy] | some image in pod.images},
	{image.container | some image in pod.images; pods.unmounted(ray, pod, image)},
	{[label, value] | not resumes; some label, value in pod.spec.nodeSelector},
	pods.node_terms(pod),
]

# Only an update with a new image, secret or account may be patched.
has_new_sources(before, after) if count(_all_sources(after) - _all_sources(before)) > 0

_all_sources(ray) := {_sources(bare, pod) | some pod in _pods(ray)} if bare := layout.without_groups(ray)

_sources(ray, pod) := [
	object.filter(pod, ["role", "group", "account", "secrets"]),
	{image.image | some image in pod.images},
	{name | name := pods.selected_cluster(ray, pod)},
]

# Annotations are left out, since webhooks add them to any update.
_pods(ray) := pods.of({"kind": ray.kind, "metadata": {"name": object.get(ray, ["metadata", "name"], "")}, "spec": ray.spec})
