# METADATA
# description: Versions as official Ray tags spell them, such as 2.52.0-py311-cu128.
package lib.versions

import data.lib.finding
import data.lib.layout
import data.lib.review
import data.lib.words

findings contains finding.image({"workload": review.briefs[workload.old], "pod": worker, "image": worker.images[0]}, {
	"code": "version-skew",
	"severity": "warning",
	"text": sprintf("%s has %s %s and the head has %s, so its pods will not join the cluster. Use the head's versions.", [
		words.pod(worker),
		skew[0].of,
		skew[0].worker,
		skew[0].head,
	]),
}) if {
	some workload in review.workloads
	head := _head(workload)
	some worker in workload.pods
	worker.role == "worker"
	worker.images[0].image != head.images[0].image
	own := _versions(worker)
	skew := [{"of": of, "worker": own[of], "head": version} |
		some of in ["Ray", "Python"]
		version := _versions(head)[of]
		own[of] != version
	]
}

findings contains finding.image({"workload": workload, "pod": head, "image": head.images[0]}, {
	"code": "version-skew",
	"severity": "warning",
	"text": sprintf("rayVersion is %s but the head's image has Ray %s, and KubeRay picks features by rayVersion. Set it to %q.", [
		stated,
		actual,
		actual,
	]),
	"path": array.concat(layout.cluster_path(workload.ray), ["rayVersion"]),
	"cause": "rayVersion",
}) if {
	some workload in review.workloads
	stated := layout.cluster(workload.ray).rayVersion
	regex.match(`^\d+\.\d+(\.\d+)?$`, stated)
	head := _head(workload)
	actual := _versions(head).Ray
	not startswith(concat("", [actual, "."]), concat("", [stated, "."]))
}

_head(workload) := workload.pods[0] if workload.pods[0].role == "head"

# A copy in another registry keeps the repository's last segment. Outside rayproject, 1.x is more likely a team's own numbering.
_official := concat("", [
	`^(?:(?:.*/)?rayproject/(?:ray|ray-ml|ray-llm):(1\.\d+\.\d+)|(?:.*/)?(?:ray|ray-ml|ray-llm):([23]\.\d+\.\d+))`,
	`(?:\.[0-9a-f]{6})?(?:-extra|-slim)?(?:-py3(\d+))?(?:-(?:cpu|gpu|tpu|cu\d+|rocm\d+))?(?:-aarch64)?(?:@.*)?$`,
])

# A tag without -py has that release's default Python, which the tag does not tell.
_versions(pod) := object.union(
	{"Ray": concat("", [match[1], match[2]])},
	{"Python": sprintf("3.%s", [match[3]]) | match[3] != ""},
) if {
	match := regex.find_all_string_submatch_n(_official, pod.images[0].image, 1)[0]
}
