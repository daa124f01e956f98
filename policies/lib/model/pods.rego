# METADATA
# description: |
#   What every kind is turned into. A workload has:
#     kind, metadata  the object's own
#     path            where it lies in the object under review: [] unless it is wrapped
#     component       "Kind/name" if it is wrapped
#     siblings        [kind, name] of what is created with it, such as all that is wrapped with it
#     owners          the resources of KubeRay's that own its pods, outermost first
#     remote          whether another cluster runs it
#     pods            the pods that its controller creates
#   A pod has:
#     role, group     head, worker, submitter or notebook; a worker's group name
#     path, spec      where its pod spec is, or would be, in the object under review; that spec
#     account         the ServiceAccount that it runs as
#     creator         the operator that creates that account, or "". If set, displaced is the account that it would have had
#     secrets         the names of its own pull secrets
#     images          {container, image, policy, path} each. With derived, the image is copied from the container at
#                     that path. With placeholder, a controller overwrites the field, so it is not judged
#   A kind may add idle, the reason why the pod is not created for now, and doubt, why its account may be another.
package lib.pods

import data.lib.accounts
import data.lib.fields

workload(resource, at, pods) := {
	"kind": resource.kind,
	"metadata": object.get(resource, "metadata", {}),
	"path": at,
	"component": "",
	"owners": [],
	"remote": false,
	"pods": pods,
}

# The pod that a spec gives if no controller changes it.
new(role, path, spec) := {
	"role": role,
	"group": "",
	"path": path,
	"spec": spec,
	"account": accounts.declared(spec),
	"creator": "",
	"secrets": [fields.text(secret, "name") | some secret in spec.imagePullSecrets],
	"images": array.concat(containers, volumes),
} if {
	containers := [_container_image(container, array.concat(path, [list, i, "image"])) |
		some list in ["containers", "initContainers"]
		some i, container in spec[list]
	]
	volumes := [_volume_image(volume, array.concat(path, ["volumes", i, "image", "reference"])) |
		some i, volume in spec.volumes
		is_object(volume.image)
	]
}

# Tells a pod from every other in the review, the stored object's included.
id(owner, pod) := {"old": owner.old, "path": pod.path}

_container_image(container, path) := {
	"container": fields.text(container, "name"),
	"image": fields.text(container, "image"),
	"policy": fields.text(container, "imagePullPolicy"),
	"path": path,
}

_volume_image(volume, path) := {
	"container": sprintf("volume/%s", [fields.text(volume, "name")]),
	"image": fields.text(volume.image, "reference"),
	"policy": fields.text(volume.image, "pullPolicy"),
	"path": path,
}

# With no policy, the kubelet pulls every time for "latest", which is also what no tag and no digest means.
pull_policy(image) := image.policy if {
	image.policy != ""
} else := "Always" if {
	regex.match(`:latest(@|$)|^(.*/)?[^/:@]*$`, image.image)
} else := "IfNotPresent"

# The terms of which a node must meet one.
node_terms(spec) := [term |
	some term in spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
]

is_volume(image) if startswith(image.container, "volume/")

# The kubelet holds back only the containers that mount an image volume which it cannot pull.
is_unmounted(pod, image) if {
	is_volume(image)
	written := {mount.name |
		some list in ["containers", "initContainers"]
		some container in pod.spec[list]
		some mount in container.volumeMounts
	}
	added := {mount.name | some other in pod.images; some mount in other.mounts}
	not trim_prefix(image.container, "volume/") in (written | added)
}
