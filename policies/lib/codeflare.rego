# METADATA
# description: When the CodeFlare operator deletes a head pod that lacks one of its account's secrets.
package lib.codeflare

import data.lib.layout
import data.lib.lookups

# A head with a list of its own always lacks them. Undefined where CodeFlare leaves the head alone.
deletes_heads(ray, head) := "certainly" if {
	_watches(head)
	to_number(split(version(ray), ".")[1]) in numbers.range(6, 13)
} else := "perhaps" if {
	_watches(head)
	not version(ray)
}

_watches(head) if {
	head.creator == "codeflare"
	lookups.cluster.openshift == true
	not lookups.cluster.codeflare.oauth == false
}

# An admitted RayCluster shows CodeFlare's marks itself. Before that, only the cluster's facts can tell.
unchecked(ray, head) if {
	lookups.cluster.detail
	lookups.cluster.openshift == true
	not lookups.cluster.codeflare
	head.creator != "codeflare"
	layout.awaits_webhooks(ray)
}

# The running operator counts before the annotation, which may be stale. Suffixes such as
# -dirty are ignored, and so are product numbers, which do not start with 1.
version(ray) := found[0] if {
	found := [match |
		some text in [
			object.get(lookups.cluster, ["codeflare", "version"], ""),
			layout.text(object.get(ray.metadata, "annotations", {}), "ray.openshift.ai/version"),
		]
		some match in regex.find_n(`^1\.(0|[1-9]\d{0,3})\.\d+`, trim_prefix(text, "v"), 1)
	]
}
