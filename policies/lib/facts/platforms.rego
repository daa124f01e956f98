# METADATA
# description: The platforms, such as linux/amd64, of the nodes that a pod may land on.
package lib.platforms

import data.lib.answers
import data.lib.pods

default of_nodes := ["linux/amd64"]

of_nodes := answers.cluster.platforms if nodes_are_known

nodes_are_known if count(answers.cluster.platforms) > 0

label_names := {"kubernetes.io/os", "kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/arch"}

# The labels of a node of that platform.
_labels(platform) := {
	"kubernetes.io/os": os,
	"kubernetes.io/arch": arch,
	"beta.kubernetes.io/os": os,
	"beta.kubernetes.io/arch": arch,
} if {
	[os, arch] := array.slice(split(platform, "/"), 0, 2)
}

may_land(pod, platform) if {
	labels := _labels(platform)
	not _selector_rules_out(pod, labels)
	not _affinity_rules_out(pod, labels)
}

_selector_rules_out(pod, labels) if {
	some label, value in pod.spec.nodeSelector
	labels[label] != value
}

_affinity_rules_out(pod, labels) if {
	terms := pods.node_terms(pod.spec)
	count(terms) > 0
	every term in terms {
		some expression in term.matchExpressions
		_rules_out(expression, labels[expression.key])
	}
}

_rules_out(expression, value) if {
	expression.operator == "In"
	expression.values
	not value in expression.values
}

_rules_out(expression, value) if {
	expression.operator == "NotIn"
	value in expression.values
}
