# Containers that must not run as root, and whose user the kubelet will not accept.
package lib.pull

import data.lib.answers
import data.lib.finding
import data.lib.images
import data.lib.places
import data.lib.rehearsal
import data.lib.review
import data.lib.words

findings contains finding.about_image(pod_image, {
	"code": "image-runs-as-root",
	"severity": "warning",
	"text": sprintf(
		"%s cannot start container %q: it has runAsNonRoot, and %s. Set runAsUser to a number other than 0, such as 1000 for Ray's images.",
		[words.pod(pod_image.pod), pod_image.container, why],
	),
	"path": places.in_container(pod_image.pod, pod_image.container, ["securityContext"]),
	"cause": why,
}) if {
	_may_demand_non_root
	some pod_images in images.by_pull
	some pod_image in pod_images
	why := _why_root(pod_image, _security(pod_image.workload, pod_image.pod, pod_image.container))
}

# Spares most workloads the building of their pod images.
_may_demand_non_root if review.all_workloads[_].pods[_].spec.securityContext.runAsNonRoot

_may_demand_non_root if review.all_workloads[_].pods[_].spec[_][_].securityContext.runAsNonRoot

_may_demand_non_root if review.all_workloads[_].cluster.autoscalerOptions.securityContext.runAsNonRoot

_may_demand_non_root if count(rehearsal.pulls) > 0

_why_root(pod_image, security) := "runAsUser is 0" if {
	security.runAsNonRoot == true
	security.runAsUser == 0
} else := sprintf("%s runs as %s", [words.image(pod_image.image), _users[pod_image.pull.user]]) if {
	_checks_user(pod_image, security)
}

_users := {"root": "root", "named": "a user name, which the kubelet cannot tell from root"}

# A dry run knows what a webhook sets. OpenShift gives every pod a user.
_checks_user(pod_image, _) if pod_image.checks_user == true

_checks_user(pod_image, security) if {
	not "checks_user" in object.keys(pod_image)
	security.runAsNonRoot == true
	not is_number(object.get(security, "runAsUser", null))
	answers.cluster.openshift != true
}

# A container's own settings go before its pod's. Undefined for an image volume.
_security(workload, pod, name) := object.union_n([holder.securityContext | some holder in holders; is_object(holder.securityContext)]) if {
	not startswith(name, "volume/")
	written := [container | some list in ["containers", "initContainers"]; some container in pod.spec[list]; container.name == name]
	holders := array.concat([pod.spec], array.concat(written, [workload.cluster.autoscalerOptions | name == "autoscaler"]))
}
