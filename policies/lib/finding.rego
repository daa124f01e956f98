# METADATA
# description: |
#   Builds findings. A rule gives code, severity and text, and may give:
#     path    the field, if not the image's
#     cause   findings with the same code and cause become one violation; the image by default
#     absent  true if it stems from an object that a dry run may not have stored yet
#     edit    {ops, record, note}: a repair
package lib.finding

import data.lib.layout
import data.lib.pods

# About one image of one pod.
image(use, found) := object.union(
	{
		"old": use.workload.old,
		"identity": [found.code, use.pod.role, use.pod.group, use.image.image],
		"image": use.image.image,
		"path": use.image.path,
		"cause": use.image.image,
		"excuse": _excuse(use, found.code),
		"remote": count([true | layout.remote(use.workload.ray)]) > 0,
	},
	found,
)

# About a pod, whichever image was at hand.
pod(use, found) := object.union(
	object.remove(image(use, found), ["image"]),
	{"identity": [found.code, use.pod.role, use.pod.group, ""], "excuse": _pod_excuse(use)},
)

# About the object as a whole.
whole(old, found) := object.union(
	{"old": old, "identity": [found.code, "", "", ""], "path": ["metadata"], "cause": "", "excuse": "", "remote": false},
	found,
)

# Why an error here is only a warning.
_excuse(use, code) := "CodeFlare adds this container, and nodes pull it with the cluster's own secret" if {
	code != "registry-blocked"
	added_by_codeflare(use)
} else := "no container mounts the volume" if {
	pods.unmounted(use.workload.ray, use.pod, use.image)
} else := _pod_excuse(use)

default _pod_excuse(_) := ""

_pod_excuse(use) := pods.idle(use.workload.ray, use.pod)

added_by_codeflare(use) if {
	use.image.container in {"oauth-proxy", "create-cert"}
	_codeflare_was_here(use)
}

_codeflare_was_here(use) if {
	use.workload.ray.metadata.annotations["ray.openshift.ai/version"]
} else if {
	use.workload.pods[0].creator == "codeflare"
} else if {
	startswith(use.image.image, "registry.redhat.io/")
}
