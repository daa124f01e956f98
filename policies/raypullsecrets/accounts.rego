# ServiceAccounts that do not exist, and CodeFlare's head that restarts forever.
package lib.pullsecrets

import data.lib.codeflare
import data.lib.finding
import data.lib.layout
import data.lib.lookups
import data.lib.review
import data.lib.words

# A controller creates "default" in every namespace.
findings contains finding.pod(use, {
	"code": "account-missing",
	"severity": "warning",
	"text": sprintf("no %s pod is created until ServiceAccount %q exists in namespace %q. %s", [
		words.pod(use.pod),
		use.pod.account,
		review.namespace,
		_account_fix(use.pod),
	]),
	"path": array.concat(use.pod.path, ["serviceAccountName"]),
	"cause": use.pod.account,
	"absent": true,
}) if {
	some use in lookups.pulls
	use.pull.account.state == "missing"
	use.pod.account != "default"
	_left_to_user(use)
}

_left_to_user(use) if {
	use.pod.creator == ""
} else if {
	use.pod.creator == "codeflare"
	lookups.cluster.openshift == false
} else if {
	use.pod.creator == "kuberay"
	lookups.namesake(use.workload).state == "present"
}

_account_fix(pod) := "CodeFlare creates it only on OpenShift: turn off rayDashboardOAuthEnabled." if {
	pod.creator == "codeflare"
} else := "KubeRay does not create it, as one with the cluster's full name exists: use a cluster name of at most 50 characters." if {
	pod.creator == "kuberay"
} else := "With autoscaling KubeRay rewrites the name: use one of at most 50 characters that starts with a letter." if {
	not layout.text(pod.spec, "serviceAccountName") in {"", pod.account}
} else := "Create it, or correct the name."

findings contains finding.pod(use, {
	"code": "codeflare-restart-loop",
	"severity": _loop_severity(use.workload.ray, certainty),
	"text": sprintf("%s deletes a head pod that lists its own imagePullSecrets, forever. %s", [
		_culprit(use.workload.ray),
		"Remove the list and link the secrets to the head's oauth-proxy account with `oc secrets link --for=pull`, or upgrade to 1.14.",
	]),
	"path": words.secrets_path(use.pod),
	"cause": "",
}) if {
	lookups.cluster.openshift == true
	some use in lookups.pulls
	use.pod.role == "head"
	count(use.pod.secrets) > 0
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
	_has_account(use)
	some secret in use.pull.account.secrets
	not secret.name in use.pod.secrets
}

_account_lists_more(use) if {
	not _has_account(use)
	not lookups.cluster.noInternalRegistry
}

_has_account(use) if {
	use.pod.creator == "codeflare"
	use.pull.account.state == "present"
}

# An admitted RayCluster shows CodeFlare's marks itself. Before that, only the cluster's facts can tell.
findings contains finding.pod(use, {
	"code": "codeflare-restart-loop",
	"severity": "warning",
	"text": sprintf("could not check for CodeFlare 1.6 to 1.13, which deletes a head that lists secrets: %s.", [lookups.cluster.detail]),
	"path": words.secrets_path(use.pod),
	"cause": "unchecked",
}) if {
	lookups.cluster.detail
	lookups.cluster.openshift == true
	not lookups.cluster.codeflare
	some use in lookups.pulls
	use.pod.role == "head"
	layout.awaits_webhooks(use.workload.ray)
	count(use.pod.secrets) > 0
}
