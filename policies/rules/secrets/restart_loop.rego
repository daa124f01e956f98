# A head that CodeFlare deletes and KubeRay recreates, forever.
package lib.secrets

import data.lib.answers
import data.lib.codeflare
import data.lib.finding
import data.lib.images
import data.lib.words

_heads_with_secrets := [pod_image |
	answers.cluster.openshift == true
	some pull in images.pulls
	some pod_image in images.by_pull[pull]
	pod_image.pod.role == "head"
	count(pod_image.pod.secrets) > 0
]

findings contains finding.about_pod(head, {
	"code": "codeflare-restart-loop",
	"severity": _loop_severity(head.workload, certainty),
	"text": sprintf("%s keeps deleting a head that lists imagePullSecrets. %s the list and run `%s`.", [
		_codeflare_name(head.workload),
		advice,
		words.link_command(head.pod, head.pod.secrets),
	]),
	"path": words.secrets_path(head.pod),
	"cause": head.workload.component,
	"rests_on": head.pod.secrets,
}) if {
	some head in _heads_with_secrets
	_account_has_other_secrets(head.pull.account, head.pod)
	certainty := codeflare.deletes_heads(head.workload, head.pod)
	advice := {"certainly": "Upgrade to 1.14, or drop", "perhaps": "If the head restarts, drop"}[certainty]
}

_codeflare_name(workload) := sprintf("CodeFlare %s", [version]) if {
	version := codeflare.version(workload)
} else := "CodeFlare, if it is 1.6 to 1.13 (OpenShift AI before 2.19),"

_loop_severity(workload, certainty) := "error" if {
	certainty == "certainly"
	not _is_suspended_cluster(workload)
} else := "warning"

# CodeFlare leaves a suspended cluster alone. A suspended parent is about to create one that is not.
_is_suspended_cluster(workload) if {
	workload.kind == "RayCluster"
	workload.cluster.suspend == true
}

_account_has_other_secrets(account, pod) if {
	account.state == "present"
	some secret in account.secrets
	not secret.name in pod.secrets
}

# An account that is yet to be created gets the internal registry's secret, under a name that nobody can list beforehand.
_account_has_other_secrets(account, _) if {
	account.state != "present"
	not answers.cluster.noInternalRegistry
}

findings contains finding.about_pod(head, {
	"code": "codeflare-restart-loop",
	"severity": "warning",
	"text": sprintf("could not check for CodeFlare 1.6 to 1.13, which deletes a head that lists secrets: %s.", [answers.cluster.detail]),
	"path": words.secrets_path(head.pod),
	"cause": "unchecked",
}) if {
	some head in _heads_with_secrets
	codeflare.is_unchecked(head.workload, head.pod)
}
