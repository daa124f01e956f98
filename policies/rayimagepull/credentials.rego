# Pods that the registry refuses, and the secret that would let them in.
package lib.imagepull

import data.lib.codeflare
import data.lib.finding
import data.lib.lookups
import data.lib.pods
import data.lib.review
import data.lib.words

_refused := [use | some use in _certain; use.pull.outcome == "unauthorized"]

findings contains _refusal_finding(use, {
	"code": "pull-unauthorized",
	"text": sprintf("%s cannot pull %s: %s. %s.", [words.pod(use.pod), words.image(use.image.image), why.cause, why.fix]),
	"cause": [use.pull.host, why.cause],
}) if {
	some use in _refused
	not use.pull.wouldWork[0]
	why := _refusal(use)
}

_refusal_finding(use, found) := finding.image(use, object.union_n([
	{"severity": "error", "absent": lookups.may_be_on_its_way(use)},
	{"excuse": excuse | excuse := _swap_excuse(use)},
	found,
]))

# CodeFlare's swap alone is no ground for a denial, nor is an annotation that may have been copied from another cluster.
_swap_excuse(use) := "CodeFlare has yet to create the head's ServiceAccount" if {
	use.pod.creator == "codeflare"
	use.pull.account.state == "missing"
	count(use.pod.secrets) == 0
} else := "its annotation says so, but OpenShift AI was not found" if {
	use.pod.creator == "openshift-ai"
	not use.pull.swappedBy
	count(use.pod.secrets) == 0
	use.pull.wouldWork[0]
}

_refusal(use) := {
	"cause": sprintf("the login in Secret %q has a line break in it", [flawed[0]]),
	"fix": "Encode it again with `echo -n`, or use `kubectl create secret docker-registry`",
} if {
	flawed := [secret.name | some secret in use.pull.secrets; secret.flaw == "newline"; secret.name in use.pull.refused]
} else := problems[0] if {
	problems := [words.secret_problem(secret, review.namespace) | some secret in use.pull.secrets; _suspect(secret, use.pull)]
} else := {
	"cause": sprintf("%s refuses Secret %s", [use.pull.host, words.quoted(use.pull.refused)]),
	"fix": "Renew it, check the repository's name, or drop it if the image is public",
} if {
	use.pull.refused[0]
} else := {
	"cause": sprintf("its secrets cover %s, not %s", [words.some_of(hosts), use.pull.host]),
	"fix": sprintf("Add a pull secret for exactly %s", [use.pull.host]),
} if {
	hosts := sort({host | some secret in use.pull.secrets; some host in secret.hosts; not _generated(secret)})
	hosts[0]
} else := {
	"cause": "it is private or does not exist, and the pod has no pull secret for it",
	"fix": sprintf("Check the name, or add a secret to %s", [words.secrets_field(use.pod)]),
}

# A secret that matched and was refused says more than a stray one beside it.
_suspect(secret, pull) if {
	not _generated(secret)
	object.get(pull, "refused", [secret.name])[_] == secret.name
}

_generated(secret) if contains(secret.name, "-dockercfg-")

findings contains _refusal_finding(use, object.union(
	{
		"code": "secret-not-inherited",
		"text": sprintf("%s cannot pull %s. %s: %s.", [
			words.pod(use.pod),
			words.image(use.image.image),
			_way_to_add(use, spare.secret),
			_explain(loss, use.pod),
		]),
		"path": words.secrets_path(use.pod),
		"cause": [spare.secret, loss],
	},
	{"edit": edit | edit := _add_secret(use, spare, loss)},
)) if {
	some use in _refused
	spare := use.pull.wouldWork[0]
	loss := _loss(use)
}

_way_to_add(use, secret) := sprintf("Run `oc secrets link %s %s --for=pull`", [words.account(use.pod), secret]) if {
	count(use.pod.secrets) == 0
	codeflare.deletes_heads(use.workload.ray, use.pod)
} else := sprintf("Add %q to %s", [secret, words.secrets_field(use.pod)])

_loss(use) := "submitter" if {
	pods.implicit(use.pod)
} else := "own-list" if {
	use.pull.wouldWork[0].account == use.pod.account
} else := use.pod.creator if {
	use.pod.creator != ""
} else := "other-pod"

_explain(loss, pod) := sprintf("a pod that lists secrets gets none from ServiceAccount %q", [pod.account]) if {
	loss == "own-list"
} else := {
	"submitter": "the default submitter takes the head's image but not its secrets",
	"kuberay": "with autoscaling the head runs as a new ServiceAccount that has no secrets",
	"codeflare": "CodeFlare runs the head as a new ServiceAccount that lacks it",
	"openshift-ai": "OpenShift AI runs the head as a new ServiceAccount that lacks it",
	"other-pod": "another pod has it, and pods do not share pull secrets",
}[loss]
