# METADATA
# description: What is under review, and whether there is anything to judge.
package lib.review

import data.lib.changes
import data.lib.layout
import data.lib.pods
import data.lib.records
import data.lib.source

ray := input.review.object

stored := input.review.oldObject if input.review.operation == "UPDATE"

namespace := input.review.namespace if {
	input.review.namespace != ""
} else := ray.metadata.namespace if {
	layout.text(ray.metadata, "namespace") != ""
} else := source.default_namespace

dry_run if input.review.dryRun == true

# "admission" or "files" when raygate itself asks for patches. An API server never sends this option.
repairing := input.review.options.raygateRepair

# Decided before any lookup: scaling, suspending, finalizers and deletion must pass whatever is broken.
open if {
	ray.kind in layout.kinds
	not _harmless
	not input.review.operation == "DELETE"
	not _deleting
	not _finished
}

_harmless if changes.harmless(stored, ray)

_deleting if is_string(ray.metadata.deletionTimestamp)

_finished if {
	ray.status.jobDeploymentStatus in {"Complete", "Failed", "ValidationFailed"}
	source.auditing
}

# An UPDATE is judged twice, so that only the errors it introduces count against it.
default workloads := []

workloads := array.concat(
	[{"old": false, "ray": ray, "pods": pods.of(ray)}],
	[{"old": true, "ray": stored, "pods": pods.of(stored)} | stored],
) if {
	open
	not _replaying
}

# What a rule about one pod knows of its workload, by `old`: the first pod, and the object without its groups.
# regal ignore:prefer-set-or-object-rule
briefs := {workload.old: {"old": workload.old, "ray": layout.without_groups(workload.ray), "pods": array.slice(workload.pods, 0, 1)} |
	some workload in workloads
}

_replaying if {
	repairing
	count(records.undone(stored, ray)) > 0
}
