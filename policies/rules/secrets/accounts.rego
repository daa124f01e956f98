# ServiceAccounts that do not exist.
package lib.secrets

import data.lib.accounts
import data.lib.answers
import data.lib.fields
import data.lib.finding
import data.lib.images
import data.lib.review
import data.lib.words
import data.lib.workloads

findings contains finding.about_pod(pod_image, {
	"code": "account-missing",
	"severity": "warning",
	"text": sprintf("no %s pod is created until ServiceAccount %q exists in namespace %q. %s", [
		words.pod(pod_image.pod),
		words.account(pod_image.pod),
		review.namespace,
		_account_fix(pod_image.workload, pod_image.pod),
	]),
	"path": array.concat(pod_image.pod.path, ["serviceAccountName"]),
	"cause": pod_image.pod.account,
	"rests_on": {pod_image.pod.account, review.namespace},
	"mendable": true,
}) if {
	some pod_image in _without_account
}

# A controller creates "default" in every namespace.
_without_account contains pod_image if {
	some pull in images.pulls
	pull.account.state == "missing"
	some pod_image in images.by_pull[pull]
	pod_image.pod.account != "default"
	_no_operator_creates_it(pod_image.workload, pod_image.pod)
	not workloads.brings(pod_image.workload, "ServiceAccount", pod_image.pod.account)
}

# CodeFlare adds 21 bytes to the cluster's name to name the account, and with autoscaling KubeRay keeps only 50.
_without_account contains pod_image if {
	some pull in images.pulls
	pull.swappedBy == "codeflare"
	some pod_image in images.by_pull[pull]
	pod_image.workload.cluster.enableInTreeAutoscaling == true
	count(pod_image.workload.metadata.name) > _longest_name(pod_image.workload.kind)
}

# The name of a parent's cluster is 6 longer than the parent's, or 17 up to KubeRay 1.3.
_longest_name(kind) := 29 if {
	kind == "RayCluster"
} else := 12 if {
	regex.match(`^1\.[0-3]\.`, answers.cluster.kuberay)
} else := 23

_no_operator_creates_it(_, pod) if pod.creator == ""

_no_operator_creates_it(_, pod) if {
	pod.creator == "codeflare"
	answers.cluster.openshift == false
}

_no_operator_creates_it(workload, pod) if {
	pod.creator == "kuberay"
	answers.full_name_account(workload).state == "present"
}

_account_fix(workload, pod) := "CodeFlare creates it only on OpenShift: turn off rayDashboardOAuthEnabled." if {
	pod.creator == "codeflare"
	answers.cluster.openshift == false
} else := sprintf("With autoscaling KubeRay cuts CodeFlare's name for it: use a name of at most %d characters.", [most]) if {
	_named_by_codeflare(pod)
	most := _longest_name(workload.kind)
} else := "KubeRay does not create it, as one with the cluster's full name exists: use a cluster name of at most 50 characters." if {
	pod.creator == "kuberay"
} else := "With autoscaling KubeRay rewrites the name: use one of at most 50 characters that starts with a letter." if {
	not fields.text(pod.spec, "serviceAccountName") in {"", pod.account}
} else := "Create it, or correct the name."

_named_by_codeflare(pod) if pod.creator == "codeflare"

_named_by_codeflare(pod) if accounts.set_by_codeflare(pod.spec)
