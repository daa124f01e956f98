# METADATA
# description: What the CodeFlare operator does to a head pod.
package lib.codeflare

import data.lib.accounts
import data.lib.layout
import data.lib.lookups

will_swap_account(ray, head) if {
	lookups.cluster.codeflare.oauth == true
	not accounts.set_by_codeflare(head.spec)
	layout.awaits_webhooks(ray)
}

# Its controller deletes a head pod that lacks one of the account's secrets, as any head with a list of its own does.
deletes_heads(ray, head) := "certainly" if {
	lookups.cluster.openshift == true
	_with_oauth(ray, head)
	[major, minor] := _version(ray)
	major == 1
	minor >= 6
	minor <= 13
} else := "perhaps" if {
	lookups.cluster.openshift == true
	_with_oauth(ray, head)
	not _version(ray)
}

_with_oauth(ray, head) if {
	accounts.set_by_codeflare(head.spec)
} else if {
	will_swap_account(ray, head)
}

# The running operator counts before the annotation, which may be stale. Suffixes such as -dirty are ignored.
version(ray) := found[0] if {
	found := [match |
		some text in [
			object.get(lookups.cluster, ["codeflare", "version"], ""),
			layout.text(object.get(ray.metadata, "annotations", {}), "ray.openshift.ai/version"),
		]
		some match in regex.find_n(`^\d{1,4}\.\d{1,4}\.\d+`, trim_prefix(text, "v"), 1)
	]
}

_version(ray) := [to_number(part) | some part in array.slice(split(text, "."), 0, 2)] if text := version(ray)
