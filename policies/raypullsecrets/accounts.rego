# ServiceAccounts that do not exist.
package lib.pullsecrets

import data.lib.accounts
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
		words.account(use.pod),
		review.namespace,
		_account_fix(use),
	]),
	"path": array.concat(use.pod.path, ["serviceAccountName"]),
	"cause": use.pod.account,
	"absent": true,
}) if {
	some use in _without_account
}

_without_account contains use if {
	some pull in lookups.pulls
	pull.account.state == "missing"
	some use in lookups.uses[pull]
	use.pod.account != "default"
	_left_to_user(use)
}

_without_account contains use if {
	some pull in lookups.pulls
	pull.swappedBy == "codeflare"
	some use in lookups.uses[pull]
	_outgrows_codeflares_account(use.workload.ray)
}

# CodeFlare adds 21 bytes to the cluster's name, and with autoscaling KubeRay keeps only 50. A child's name is 6 longer than its parent's.
_outgrows_codeflares_account(ray) if {
	layout.cluster(ray).enableInTreeAutoscaling == true
	count(ray.metadata.name) > _longest_name(ray)
}

_longest_name(ray) := 29 if {
	ray.kind == "RayCluster"
} else := 23

_left_to_user(use) if {
	use.pod.creator == ""
} else if {
	use.pod.creator == "codeflare"
	lookups.cluster.openshift == false
} else if {
	use.pod.creator == "kuberay"
	lookups.namesake(use.workload).state == "present"
}

_account_fix(use) := "CodeFlare creates it only on OpenShift: turn off rayDashboardOAuthEnabled." if {
	use.pod.creator == "codeflare"
	lookups.cluster.openshift == false
} else := sprintf("With autoscaling KubeRay cuts CodeFlare's name for it: use a name of at most %d characters.", [most]) if {
	_named_by_codeflare(use.pod)
	most := _longest_name(use.workload.ray)
} else := "KubeRay does not create it, as one with the cluster's full name exists: use a cluster name of at most 50 characters." if {
	use.pod.creator == "kuberay"
} else := "With autoscaling KubeRay rewrites the name: use one of at most 50 characters that starts with a letter." if {
	not layout.text(use.pod.spec, "serviceAccountName") in {"", use.pod.account}
} else := "Create it, or correct the name."

_named_by_codeflare(pod) if pod.creator == "codeflare"

_named_by_codeflare(pod) if accounts.set_by_codeflare(pod.spec)
