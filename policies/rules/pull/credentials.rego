# Pods that the registry refuses, and the secret that would let them in.
package lib.pull

import data.lib.answers
import data.lib.cached
import data.lib.codeflare
import data.lib.kuberay
import data.lib.nodes
import data.lib.review
import data.lib.words

_refused := [pod_image | some pod_image in _certain; pod_image.pull.outcome == "unauthorized"]

findings contains _refusal_finding(pod_image, {
	"code": "pull-unauthorized",
	"severity": "error",
	"text": sprintf("%s: %s. %s.", [words.cannot_pull(pod_image), why.cause, why.fix]),
	"cause": [pod_image.pull.host, why.cause],
	"rests_on": _secrets_not_found(pod_image.pull),
	"remedy": nodes.remedy,
}) if {
	some pod_image in _refused
	not pod_image.pull.wouldWork[0]
	why := _why_refused(pod_image.pod, pod_image.pull)
}

# The names under which a secret was sought in vain: its own and, if it is known to be absent, the namespace's.
_secrets_not_found(pull) := union({
	{secret.name | some secret in pull.secrets; secret.state in {"missing", "unknown"}},
	{review.namespace | some secret in pull.secrets; secret.state == "missing"},
})

_refusal_finding(pod_image, found) := cached.about_failed_pull(pod_image, object.union_n([
	found,
	{"mendable": true},
	_account_excuse(pod_image.pod, pod_image.pull),
]))

# A pod with no secrets of its own depends on its account. That is no ground for a denial while an operator has yet
# to create the account, or if only an annotation, perhaps copied from another cluster, says that it will be replaced.
_account_excuse(pod, pull) := {} if {
	count(pod.secrets) > 0
} else := {"excuse": "CodeFlare has yet to create the head's ServiceAccount"} if {
	pod.creator == "codeflare"
	pull.account.state == "missing"
} else := {"excuse": "its annotation says so, but OpenShift AI was not found"} if {
	pod.creator == "openshift-ai"
	not pull.swappedBy
	pull.wouldWork[0]
} else := {"excuse": pod.doubt} if {
	pull.wouldWork[0]
} else := {}

_why_refused(pod, pull) := {
	"cause": sprintf("the login in Secret %q has a line break in it", [flawed[0]]),
	"fix": "Encode it again with `echo -n`, or use `kubectl create secret docker-registry`",
} if {
	flawed := [secret.name | some secret in pull.secrets; secret.flaw == "newline"; secret.name in pull.refused]
} else := problems[0] if {
	problems := [words.secret_problem(secret, review.namespace) | some secret in pull.secrets; _may_be_the_cause(secret, pull)]
} else := {
	"cause": sprintf("%s refuses Secret %s", [pull.host, words.quoted(pull.refused)]),
	"fix": "Renew it, check the repository's name, or drop it if the image is public",
} if {
	count(pull.refused) > 0
} else := {
	"cause": sprintf("its secrets cover %s, not %s", [words.some_of(hosts), pull.host]),
	"fix": sprintf("Add a pull secret for exactly %s", [pull.host]),
} if {
	hosts := sort({host | some secret in pull.secrets; not _made_by_openshift(secret); some host in secret.hosts})
	count(hosts) > 0
} else := {
	"cause": "it is private or does not exist, and the pod has no pull secret for it",
	"fix": sprintf("Check the name, or add a secret to %s", [words.secrets_field(pod)]),
}

# If the registry refused some secrets, the cause lies with those and not with a stray one beside them.
_may_be_the_cause(secret, pull) if {
	not _made_by_openshift(secret)
	secret.name in object.get(pull, "refused", [secret.name])
}

_made_by_openshift(secret) if {
	answers.cluster.openshift == true
	contains(secret.name, "-dockercfg-")
}

findings contains _refusal_finding(pod_image, object.union(
	{
		"code": "secret-not-inherited",
		"severity": "error",
		"text": sprintf("%s. %s: %s.", [words.cannot_pull(pod_image), _how_to_add(pod_image, secret), _explain(reason, pod_image.pod)]),
		"path": words.secrets_path(pod_image.pod),
		"cause": [secret, reason],
	},
	_secret_repair(pod_image, secret, reason),
)) if {
	some pod_image in _refused
	secret := pod_image.pull.wouldWork[0].secret
	reason := _why_not_inherited(pod_image.pod, pod_image.pull.wouldWork[0])
}

_how_to_add(pod_image, secret) := sprintf("Run `%s`", [words.link_command(pod_image.pod, [secret])]) if {
	count(pod_image.pod.secrets) == 0
	codeflare.deletes_heads(pod_image.workload, pod_image.pod)
} else := sprintf("Add %q to %s", [secret, words.secrets_field(pod_image.pod)])

# `spare` is the secret that would work, with the account that lists it.
_why_not_inherited(pod, spare) := "submitter" if {
	kuberay.is_default_submitter(pod)
} else := "own-list" if {
	spare.account == pod.account
} else := pod.creator if {
	pod.creator != ""
} else := "other-pod"

_explain(reason, pod) := sprintf("a pod that lists secrets gets none from ServiceAccount %q", [pod.account]) if {
	reason == "own-list"
} else := _explanations[reason]

_explanations := {
	"submitter": "the default submitter takes the head's image but not its secrets",
	"kuberay": "with autoscaling the head runs as a new ServiceAccount that has no secrets",
	"codeflare": "CodeFlare runs the head as a new ServiceAccount that lacks it",
	"openshift-ai": "OpenShift AI runs the head as a new ServiceAccount that lacks it",
	"open-data-hub": "Open Data Hub runs the notebook as a new ServiceAccount that lacks it",
	"other-pod": "another pod has it, and pods do not share pull secrets",
}
