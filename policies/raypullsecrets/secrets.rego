# Pull secrets that the kubelet or the API server cannot use.
package lib.pullsecrets

import data.lib.finding
import data.lib.layout
import data.lib.lookups
import data.lib.nodes
import data.lib.review
import data.lib.words

_unsound := [{"use": use, "secret": secret} |
	some pull in lookups.pulls
	some secret in pull.secrets
	[secret.state, object.get(secret, "flaw", "")] != ["usable", ""]
	secret.name != ""
	some use in lookups.uses[pull]
]

findings contains finding.pod(use, {
	"code": "secret-undecodable",
	"severity": _undecodable_severity(use),
	"text": sprintf("Secret %q cannot be decoded, which fails every pull of %s, public images too. %s Cause: %s.", [
		secret.name,
		words.pod(use.pod),
		"Recreate it with `kubectl create secret docker-registry`.",
		layout.text(secret, "detail"),
	]),
	"path": _secret_path(use.pod, secret.name),
	"cause": secret.name,
}) if {
	some {"use": use, "secret": secret} in _unsound
	secret.state == "undecodable"
}

# The kubelet reads secrets only for an image that it has to pull.
_undecodable_severity(use) := "error" if {
	[use.workload.old, use.pod.path] in _spoiled
} else := "warning"

_spoiled contains [use.workload.old, use.pod.path] if {
	some pull in lookups.pulls
	pull.outcome == "bad-secret"
	some use in lookups.uses[pull]
	use.image.policy != "Never"
	not nodes.holds(use)
}

findings contains finding.pod(use, {
	"code": _useless_code(secret),
	"severity": "warning",
	"text": sprintf("%s. %s, or stop naming it.", [problem.cause, problem.fix]),
	"path": _secret_path(use.pod, secret.name),
	"cause": secret.name,
	"absent": secret.state == "missing",
}) if {
	some {"use": use, "secret": secret} in _unsound
	not _being_generated(secret, use.pod)
	not secret.name in _in_use
	problem := words.secret_problem(secret, review.namespace)
}

_useless_code(secret) := "secret-missing" if {
	secret.state == "missing"
} else := "secret-ignored"

# OpenShift lists an account's secret before it creates and fills it.
_being_generated(secret, pod) if {
	count(pod.secrets) == 0
	contains(secret.name, "-dockercfg-")
}

# A flaw in one entry does not matter if another entry works.
_in_use contains pull.secret if some pull in lookups.pulls

findings contains finding.pod(use, {
	"code": "secret-not-mountable",
	"severity": "error",
	"text": sprintf("the API server will refuse %s pods: ServiceAccount %q allows only the secrets it lists. %s", [
		words.pod(use.pod),
		use.pod.account,
		sprintf("Add %q to its imagePullSecrets.", [name]),
	]),
	"path": _secret_path(use.pod, name),
	"cause": [use.pod.account, name],
}) if {
	some pull in lookups.pulls
	pull.account.enforcesMountable == true
	some use in lookups.uses[pull]
	some name in use.pod.secrets
	not name in {secret.name | some secret in use.pull.account.secrets}
}

_secret_path(pod, name) := array.concat(pod.path, ["imagePullSecrets", at[0]]) if {
	at := [i | some i, listed in pod.secrets; listed == name]
} else := array.concat(pod.path, ["serviceAccountName"])
