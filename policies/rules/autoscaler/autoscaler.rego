# METADATA
# description: The rights that the operator needs to set up Ray's autoscaler. Without the right to watch, it hangs and leaves no event.
package lib.autoscaler

import data.lib.answers
import data.lib.finding
import data.lib.keys

findings contains finding.about_workload(workload, {
	"code": "autoscaler-forbidden",
	"severity": "warning",
	"text": sprintf("KubeRay lacks rights that autoscaling needs, so no pod starts. Let %s/%s %s.", [rights.namespace, rights.account, _list(lacks)]),
	"path": array.concat(workload.cluster_path, ["enableInTreeAutoscaling"]),
	"mendable": true,
}) if {
	some workload in keys.autoscaled
	rights := answers.to(keys.autoscaler_rights)
	lacks := [right | some right in rights.lacks; not _does_without(workload, right)]
	count(lacks) > 0
}

_does_without(workload, right) if {
	right.verb == "create"
	right.resource == "serviceaccounts"
	workload.pods[0].creator != "kuberay"
}

# Earlier releases do not hand these rights out.
_does_without(_, right) if {
	since := _handed_out_since[right.resource][right.verb]
	not _is_at_least(since)
}

_handed_out_since := {"pods/resize": {"patch": "1.7.0"}, "rayclusters": {"delete": "1.8.0"}}

_is_at_least(version) if semver.compare(regex.find_n(`^\d+\.\d+\.\d+`, answers.cluster.kuberay, 1)[0], version) >= 0

_list(lacks) := concat("; ", [sprintf("%s %s", [concat(", ", verbs), resource]) |
	some resource in sort({right.resource | some right in lacks})
	verbs := [right.verb | some right in lacks; right.resource == resource]
])
