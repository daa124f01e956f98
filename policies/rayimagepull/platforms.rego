# Images that were not built for the nodes that their pod can land on.
package lib.imagepull

import data.lib.finding
import data.lib.lookups
import data.lib.pods
import data.lib.review
import data.lib.words

findings contains finding.image(use, {
	"code": "platform-mismatch",
	"severity": mismatch.severity,
	"text": sprintf("%s is built for %s, but %s %s. %s", [
		words.image(use.image.image),
		words.some_of(use.pull.platforms),
		words.pod(use.pod),
		mismatch.cause,
		_platform_fix(use),
	]),
}) if {
	some pull in _working
	pull.platforms[0]
	not _plainly_fits(pull)
	some use in lookups.uses[pull]
	mismatch := _mismatch(use)
}

# The usual case, settled without weighing each pod's node selection.
_plainly_fits(pull) if {
	not _selects_platforms
	every platform in _node_platforms {
		platform in pull.platforms
	}
}

_selects_platforms if review.workloads[_].pods[_].spec.affinity.nodeAffinity

_selects_platforms if {
	some label, _ in review.workloads[_].pods[_].spec.nodeSelector
	_labels("linux/amd64")[label]
}

default _node_platforms := ["linux/amd64"]

_node_platforms := lookups.cluster.platforms if lookups.cluster.platforms[0]

_mismatch(use) := {"severity": _pinned_severity(use), "cause": "selects other nodes"} if {
	every platform in _runs_on(use.pull) {
		not _may_land(use.pod, platform)
	}
} else := {"severity": "warning", "cause": sprintf(_unfit_causes[count(unfit) == count(open)], [words.some_of(unfit)])} if {
	open := [platform | some platform in _node_platforms; _may_land(use.pod, platform)]
	unfit := [platform | some platform in open; not platform in _runs_on(use.pull)]
	_worth_a_warning(use.pod, open, unfit)
}

_unfit_causes := {true: "will land on %s", false: "may land on %s"}

# A volume's content is never executed.
_pinned_severity(use) := "warning" if {
	startswith(use.image.container, "volume/")
} else := "error"

# Other node labels, such as a GPU's, usually settle the architecture, and Windows nodes are usually tainted.
_worth_a_warning(pod, open, unfit) if {
	lookups.cluster.platforms[0]
	count(unfit) > 0
	unfit == open
} else if {
	_selects_platform_only(pod)
	some platform in unfit
	startswith(platform, "linux/")
}

_selects_platform_only(pod) if {
	labels := _labels("linux/amd64")
	count([label | some label, _ in pod.spec.nodeSelector; not labels[label]]) == 0
	count([rule | some rule in pods.node_terms(pod)[_].matchExpressions; not labels[rule.key]]) == 0
}

# A 64-bit node also runs its 32-bit predecessor's programs.
_runs_on(pull) := {runs |
	some platform in pull.platforms
	some runs in {platform, object.get({"linux/386": "linux/amd64", "linux/arm": "linux/arm64"}, platform, platform)}
}

_labels(platform) := {
	"kubernetes.io/os": os,
	"kubernetes.io/arch": arch,
	"beta.kubernetes.io/os": os,
	"beta.kubernetes.io/arch": arch,
} if {
	[os, arch] := array.slice(split(platform, "/"), 0, 2)
}

_may_land(pod, platform) if {
	labels := _labels(platform)
	count([label | some label, value in pod.spec.nodeSelector; labels[label] != value]) == 0
	terms := pods.node_terms(pod)
	count([term | some term in terms; _rules_out(term, labels)]) < max([1, count(terms)])
}

_rules_out(term, labels) if {
	some rule in term.matchExpressions
	listed := labels[rule.key] in rule.values
	[rule.operator, listed] in {["In", false], ["NotIn", true]}
}

_platform_fix(use) := sprintf("Use the tag %s.", [tags[0]]) if {
	tags := [tag | some arch, tag in use.pull.siblings; _may_land(use.pod, concat("/", ["linux", arch]))]
} else := "Use an image for those nodes, or set nodeSelector kubernetes.io/arch to match it."
