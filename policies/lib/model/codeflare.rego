# METADATA
# description: When the CodeFlare operator deletes a head pod that lacks one of its account's secrets.
package lib.codeflare

import data.lib.accounts
import data.lib.answers
import data.lib.fields

# A head with a list of its own always lacks them. Undefined where CodeFlare leaves the head alone.
deletes_heads(workload, head) := "certainly" if {
	_watches(head)
	minor := to_number(split(version(workload), ".")[1])
	minor in numbers.range(6, 13)
} else := "perhaps" if {
	_watches(head)
	not version(workload)
	not _is_mended_release
}

# OpenShift AI's CodeFlare shows no upstream version. Its 2.16 loops, and from 2.19 on it does not.
_is_mended_release if {
	some field in ["platformVersion", "version"]
	regex.match(`^v?(2\.(19|[2-9]\d)|[3-9]\.\d+)(\D|$)`, answers.cluster.codeflare[field])
}

_watches(head) if {
	head.creator == "codeflare"
	answers.cluster.openshift == true
	not answers.cluster.codeflare.oauth == false
}

# The search for CodeFlare failed, and the object cannot tell either: only an admitted RayCluster shows CodeFlare's marks.
is_unchecked(workload, head) if {
	answers.cluster.detail
	answers.cluster.openshift == true
	not answers.cluster.codeflare
	head.creator != "codeflare"
	accounts.awaits_webhooks(workload)
}

# The running operator counts before the annotation, which may be stale.
version(workload) := running if {
	running := _upstream_version(answers.cluster.codeflare.version)
} else := _upstream_version(fields.text(workload.metadata.annotations, "ray.openshift.ai/version"))

# Suffixes such as -dirty are cut off. OpenShift AI's product numbers do not start with 1, and are ignored.
_upstream_version(text) := regex.find_n(`^1\.(0|[1-9]\d{0,3})\.\d+`, trim_prefix(text, "v"), 1)[0]
