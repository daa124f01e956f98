# METADATA
# description: The field of the object that stands for a part of a pod, which KubeRay or a webhook may have added.
package lib.places

import data.lib.kuberay
import data.lib.words

in_pod(pod, steps) := pod.path if {
	pod.foreign
} else := words.secrets_path(pod) if {
	kuberay.is_default_submitter(pod)
} else := array.concat(pod.path, steps)

in_container(pod, name, steps) := in_pod(pod, array.concat(found[0], steps)) if {
	found := [[list, i] | some list in ["containers", "initContainers"]; some i, container in pod.spec[list]; container.name == name]
} else := in_pod(pod, [])
