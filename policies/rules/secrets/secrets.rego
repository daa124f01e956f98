# Pull secrets that the kubelet or the API server cannot use.
package lib.secrets

import data.lib.answers
import data.lib.fields
import data.lib.finding
import data.lib.images
import data.lib.nodes
import data.lib.pods
import data.lib.review
import data.lib.words
import data.lib.workloads

# Each secret that was read and is not plainly usable, as the `secret` of each pod image that would get it.
_unsound := [object.union(pod_image, {"secret": secret}) |
	some pull in images.pulls
	some secret in pull.secrets
	secret.state != "unknown"
	not _is_sound(secret)
	secret.name != ""
	some pod_image in images.by_pull[pull]
]

_is_sound(secret) if {
	secret.state == "usable"
	not secret.flaw
}

findings contains _secret_finding(pod_image, secret, {
	"code": "secret-undecodable",
	"severity": _undecodable_severity(pod_image),
	"text": sprintf("Secret %q cannot be decoded, which fails every pull of %s, public images too. %s Cause: %s.", [
		secret.name,
		words.pod(pod_image.pod),
		"Recreate it with `kubectl create secret docker-registry`.",
		fields.text(secret, "detail"),
	]),
	"mendable": true,
}) if {
	some pod_image in _unsound
	secret := pod_image.secret
	secret.state == "undecodable"
}

_secret_finding(pod_image, secret, found) := finding.about_pod(pod_image, object.union(found, {
	"path": _secret_path(pod_image.pod, secret.name),
	"cause": secret.name,
	"rests_on": {secret.name} | {review.namespace | secret.state == "missing"},
}))

# The kubelet reads secrets only for an image that it has to pull.
_undecodable_severity(pod_image) := "error" if {
	pods.id(pod_image.workload, pod_image.pod) in _pods_that_must_decode
} else := "warning"

_pods_that_must_decode contains pods.id(pod_image.workload, pod_image.pod) if {
	some pull in images.pulls
	pull.outcome == "bad-secret"
	some pod_image in images.by_pull[pull]
	pod_image.policy != "Never"
	not nodes.may_hold(pod_image)
}

findings contains _secret_finding(pod_image, secret, {
	"code": "secret-missing",
	"severity": "warning",
	"text": _useless_text(secret),
	"mendable": true,
}) if {
	some pod_image in _useless
	secret := pod_image.secret
	secret.state == "missing"
	not workloads.brings(pod_image.workload, "Secret", secret.name)
}

findings contains _secret_finding(pod_image, secret, {
	"code": "secret-ignored",
	"severity": "warning",
	"text": _useless_text(secret),
}) if {
	some pod_image in _useless
	secret := pod_image.secret
	secret.state != "missing"
}

_useless := [pod_image |
	some pod_image in _unsound
	not _is_being_generated(pod_image.secret, pod_image.pod)
	not pod_image.secret.name in _secrets_that_worked
]

_useless_text(secret) := sprintf("%s. %s, or stop naming it.", [problem.cause, problem.fix]) if {
	problem := words.secret_problem(secret, review.namespace)
}

# OpenShift lists an account's secret before it creates and fills it.
_is_being_generated(secret, pod) if {
	answers.cluster.openshift == true
	count(pod.secrets) == 0
	contains(secret.name, "-dockercfg-")
}

# A flaw in one entry does not matter if another entry works.
_secrets_that_worked contains pull.secret if some pull in images.pulls

findings contains finding.about_pod(pod_image, {
	"code": "secret-not-mountable",
	"severity": "error",
	"text": sprintf("the API server will refuse %s pods: ServiceAccount %q allows only the secrets it lists. Add %q to its imagePullSecrets.", [
		words.pod(pod_image.pod),
		pod_image.pod.account,
		name,
	]),
	"path": _secret_path(pod_image.pod, name),
	"cause": [pod_image.pod.account, name],
	"rests_on": {pod_image.pod.account, name},
	"mendable": true,
}) if {
	some pull in images.pulls
	pull.account.enforcesMountable == true
	some pod_image in images.by_pull[pull]
	some name in pod_image.pod.secrets
	not name in {secret.name | some secret in pull.account.secrets}
}

# A secret that the pod does not list comes from its account.
_secret_path(pod, name) := array.concat(pod.path, ["imagePullSecrets", indexes[0]]) if {
	indexes := [i | some i, listed in pod.secrets; listed == name]
} else := array.concat(pod.path, ["serviceAccountName"])
