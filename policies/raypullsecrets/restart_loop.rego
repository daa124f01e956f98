# A head that CodeFlare deletes and KubeRay recreates, forever.
package lib.pullsecrets

import data.lib.codeflare
import data.lib.finding
import data.lib.lookups
import data.lib.words

_listing_heads := [use |
	lookups.cluster.openshift == true
	some use in lookups.uses[_]
	use.pod.role == "head"
	count(use.pod.secrets) > 0
]

findings contains finding.pod(use, {
	"code": "codeflare-restart-loop",
	"severity": _loop_severity(use.workload.ray, certainty),
	"text": sprintf("%s keeps deleting a head that lists imagePullSecrets. Upgrade to 1.14, or drop the list and run `%s`.", [
		_culprit(use.workload.ray),
		sprintf("oc secrets link %s %s --for=pull", [words.account(use.pod), concat(" ", use.pod.secrets)]),
	]),
	"path": words.secrets_path(use.pod),
	"cause": "",
}) if {
	some use in _listing_heads
	_account_lists_more(use)
	certainty := codeflare.deletes_heads(use.workload.ray, use.pod)
}

_culprit(ray) := sprintf("CodeFlare %s", [version]) if {
	version := codeflare.version(ray)
} else := "CodeFlare, if it is 1.6 to 1.13,"

# CodeFlare leaves a suspended cluster alone. A suspended parent is about to create one that is not.
_loop_severity(ray, certainty) := "error" if {
	certainty == "certainly"
	[ray.kind, object.get(ray.spec, "suspend", false)] != ["RayCluster", true]
} else := "warning"

# An account that is yet to be created gets the internal registry's secret, under a name that nobody can list beforehand.
_account_lists_more(use) if {
	use.pull.account.state == "present"
	some secret in use.pull.account.secrets
	not secret.name in use.pod.secrets
}

_account_lists_more(use) if {
	use.pull.account.state != "present"
	not lookups.cluster.noInternalRegistry
}

findings contains finding.pod(use, {
	"code": "codeflare-restart-loop",
	"severity": "warning",
	"text": sprintf("could not check for CodeFlare 1.6 to 1.13, which deletes a head that lists secrets: %s.", [lookups.cluster.detail]),
	"path": words.secrets_path(use.pod),
	"cause": "unchecked",
}) if {
	some use in _listing_heads
	codeflare.unchecked(use.workload.ray, use.pod)
}
