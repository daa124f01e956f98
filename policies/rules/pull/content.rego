# Tags that exist, and behind which a node finds nothing to run.
package lib.pull

import data.lib.answers
import data.lib.cached
import data.lib.finding
import data.lib.images
import data.lib.nodes
import data.lib.platforms
import data.lib.pods
import data.lib.words

_defective := [pod_image |
	some pull in images.pulls
	pull.defect
	some pod_image in images.by_pull[pull]
	not nodes.needs_no_pull(pod_image)
]

_defect_finding(pod_image, found) := finding.about_image(pod_image, object.union(found, {"excuse": reason})) if {
	reason := _fallback_reason(pod_image)
} else := cached.about_failed_pull(pod_image, found)

_fallback_reason(pod_image) := reason if {
	reason := nodes.may_succeed(pod_image)
} else := "that is the mirror's copy, and nodes may go on to another" if {
	pod_image.pull.mirrored
}

# CRI-O can mount an artifact as a volume.
findings contains _defect_finding(pod_image, {
	"code": "image-unusable",
	"severity": "error",
	"text": sprintf("%s: it is no container image, but an artifact such as a Helm chart. Name the image.", [words.cannot_pull(pod_image)]),
}) if {
	some pod_image in _defective
	pod_image.pull.defect == "artifact"
	not pods.is_volume(pod_image)
}

findings contains _defect_finding(pod_image, {
	"code": "image-unusable",
	"severity": _schema1_severity,
	"text": sprintf("%s on containerd 2: it has Docker's schema 1 format. Push it again with a current tool.", [words.cannot_pull(pod_image)]),
}) if {
	some pod_image in _defective
	pod_image.pull.defect == "schema1"
	not _no_node_runs_containerd_2
}

# containerd 2.0 can still be told to pull it.
_schema1_severity := "error" if {
	count(answers.cluster.runtimes) > 0
	every runtime in answers.cluster.runtimes {
		regex.match(`^containerd://(2\.[1-9]|[3-9]\.)`, runtime)
	}
} else := "warning"

_no_node_runs_containerd_2 if {
	every runtime in answers.cluster.runtimes {
		not regex.match(`^containerd://[2-9]\.`, runtime)
	}
}

findings contains _defect_finding(pod_image, {
	"code": "image-incomplete",
	"severity": loss.severity,
	"text": sprintf("%s: the tag exists, but the registry has lost %s. Push it again.", [words.cannot_pull(pod_image), loss.what]),
}) if {
	some pod_image in _defective
	pod_image.pull.defect == "incomplete"
	loss := _loss(pod_image.pod, pod_image.pull)
}

# Undefined if only platforms that the pod avoids are lost.
_loss(pod, pull) := {"severity": "error", "what": "its config"} if {
	not pull.missingPlatforms
} else := {"severity": _loss_severity(pod, pull), "what": sprintf("its image for %s", [words.some_of(lost)])} if {
	lost := [platform | some platform in pull.missingPlatforms; platforms.may_land(pod, platform)]
	count(lost) > 0
}

_loss_severity(pod, pull) := "warning" if {
	some platform in pull.platforms
	not platform in pull.missingPlatforms
	platforms.may_land(pod, platform)
	_may_be_a_nodes(platform)
} else := "error"

_may_be_a_nodes(platform) if platform in platforms.of_nodes

_may_be_a_nodes(_) if not platforms.nodes_are_known

# Downloads often go to another host, which may refuse raygate's address and not the nodes'.
findings contains _defect_finding(pod_image, {
	"code": "download-refused",
	"severity": "warning",
	"text": sprintf("%s may not get %s: the registry confirms the tag, then refuses the download. Check the login's rights and any firewall.", [
		words.pod(pod_image.pod),
		words.image(pod_image.image),
	]),
}) if {
	some pod_image in _defective
	pod_image.pull.defect == "refused"
}

findings contains _defect_finding(pod_image, {
	"code": "download-refused",
	"severity": "error",
	"text": sprintf(
		"%s: the registry's signature or vulnerability policy forbids it (HTTP 412). Sign or mend the image.",
		[words.cannot_pull(pod_image)],
	),
}) if {
	some pod_image in _defective
	pod_image.pull.defect == "policy"
}
