# Builds what the progress lookup finds, and the findings that lib.stuck is expected to make of it.
package stuck_scene

import data.fixture as f
import data.lib.finding
import data.lib.stuck
import data.lib.workloads

cluster := f.cluster({}, {"workerGroupSpecs": [f.group("gpu", {})]})

image := "reg.test/ray:2.52.0"

head_path := ["spec", "headGroupSpec", "template", "spec"]

worker_path := ["spec", "workerGroupSpecs", 0, "template", "spec"]

in_head(steps) := array.concat(head_path, steps)

in_worker(steps) := array.concat(worker_path, steps)

# The Ray object itself, or with a `depth` one below it.
observed(kind, more) := object.union({"kind": kind, "name": "train", "depth": 0, "age": 1200, "stage": "starting", "status": "not ready"}, more)

# `facts` go into the entry's `pod`, and `more` beside it.
pod(role, facts, more) := object.union(
	{
		"kind": "Pod", "name": role, "depth": 1, "age": 1200, "status": "Pending",
		"pod": object.union({"role": role, "group": _group(role), "count": 1, "phase": "Pending"}, facts),
	},
	more,
)

_group(role) := object.get({"worker": "gpu"}, role, "")

ready_head := pod("head", {"phase": "Running", "ready": true}, {"status": "Running"})

container(state) := {"containers": [object.union({"name": "ray", "image": image, "restarts": 0, "message": ""}, state)]}

warning(reason, message, age) := {"reason": reason, "warning": true, "message": message, "age": age}

normal(reason, age) := {"reason": reason, "message": "", "age": age}

answer(objects, quiet) := {"state": "present", "objects": objects, "quiet": quiet}

joined(subject, progress, predictions) := found if {
	review := {"namespace": "ml", "object": subject, "options": {"raygateProgress": progress}}
	found := stuck.joined_with(predictions) with input as f.scene(review, {}, {}) with data.lib.answers.unanswered as set()
}

# What is found with nothing predicted, a minute after the last step.
found(subject, objects) := joined(subject, answer(objects, 60), set())

found_in_pods(subject, pods) := found(subject, array.concat([observed(subject.kind, {})], pods))

about(subject, fields) := finding.about_workload(object.union(workloads.of(subject)[0], {"old": false}), fields)

# The whole result, where it is one observation.
only(subject, fields) := {about(subject, object.union(_observation_defaults, fields))}

_observation_defaults := {"severity": "error", "observed": true, "path": ["spec"], "explained_by": set(), "about": {}}

# The same, for an observation about a pod that `pod` made.
only_about_pod(subject, role, pod_image, fields) := only(subject, object.union(
	{"about": {"role": role, "group": _group(role), "image": pod_image}, "evidence": sprintf("pod %s shows Pending", [role])},
	fields,
))
