# Pods that the registry refuses, and the secret that would let them in.
package lib.imagepull

import data.lib.codeflare
import data.lib.finding
import data.lib.layout
import data.lib.lookups
import data.lib.pods
import data.lib.review
import data.lib.words

_refused := [use | some use in _certain; use.pull.outcome == "unauthorized"]

findings contains finding.image(use, {
	"code": "pull-unauthorized",
	"severity": _refusal_severity(use),
	"text": sprintf("%s cannot pull %s: %s. %s.", [words.pod(use.pod), words.image(use.image.image), why.cause, why.fix]),
	"cause": [use.pull.host, why.cause],
	"absent": _lacks_a_secret(use),
}) if {
	some use in _refused
	not use.pull.wouldWork[0]
	why := _refusal(use)
}

_lacks_a_secret(use) := "missing" in {secret.state | some secret in use.pull.secrets}

# CodeFlare's swap alone is no ground for a denial, nor is an annotation that may have been copied from another cluster.
_refusal_severity(use) := "warning" if {
	count(use.pod.secrets) == 0
	use.pull.account.state == "missing"
	use.pod.creator in {"codeflare", "openshift-ai"}
	not _confirmed_swap(use.pod)
} else := "error"

_confirmed_swap(pod) if {
	pod.creator == "openshift-ai"
	lookups.cluster.swapsHeadAccount == true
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

findings contains _not_inherited(use, use.pull.wouldWork[0], _refusal_severity(use), _loss(use)) if {
	some use in _refused
}

# The head can pull today through an account that an operator is about to take from it.
findings contains _not_inherited(use, {"secret": use.pull.secret, "account": use.pod.account}, swap.severity, swap.loss) if {
	some use in _working
	use.pull.needsSecret == true
	use.pod.role == "head"
	use.pod.creator == ""
	count(use.pod.secrets) == 0
	not use.pull.stream
	swap := _coming_swap(use)
}

_coming_swap(use) := {"severity": "error", "loss": "openshift-ai"} if {
	lookups.cluster.swapsHeadAccount == true
	layout.awaits_webhooks(use.workload.ray)
} else := {"severity": "warning", "loss": "codeflare"} if {
	codeflare.will_swap_account(use.workload.ray, use.pod)
}

_not_inherited(use, spare, severity, loss) := finding.image(use, object.union(
	{
		"code": "secret-not-inherited",
		"severity": severity,
		"text": sprintf("%s cannot pull %s. Add %q to %s: %s.", [
			words.pod(use.pod),
			words.image(use.image.image),
			spare.secret,
			words.secrets_field(use.pod),
			_explain(loss, use.pod),
		]),
		"path": words.secrets_path(use.pod),
		"cause": [spare.secret, loss],
		"absent": _lacks_a_secret(use),
	},
	{"edit": edit | edit := _add_secret(use, spare, loss)},
))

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
