# METADATA
# description: |
#   The Secrets, ConfigMaps and claims without which a pod does not start. A need has resource, name, id (resource/name),
#   path, and `key` if it is for one key. With `variable`, that key becomes a variable.
package lib.needs

import data.lib.fields
import data.lib.groups
import data.lib.limits
import data.lib.review

# Each need, with its workload's summary and its pod.
of_pods := [object.union(need, {"workload": review.summaries[index], "pod": pod}) |
	some index, workload in review.all_workloads
	not workload.remote
	_may_refer(workload)
	some pod in workload.pods
	some need in _of_pod(review.summaries[index], pod)
	need.name != ""
]

# The places where _of_pod looks. A workload with none of them is spared the search.
_may_refer(workload) if workload.pods[_].spec[_][_].env[_].valueFrom

_may_refer(workload) if workload.pods[_].spec[_][_].envFrom

_may_refer(workload) if workload.pods[_].spec.volumes

# autoscalerOptions, authOptions and the like.
_may_refer(workload) if strings.any_suffix_match(object.keys(workload.cluster), "Options")

# One key for each object, by its id.
key_for[id] := key if {
	some id in array.slice(sort(object.keys(_by_id)), 0, limits.references)
	same := _by_id[id]
	wanted := {fields.text(need, "key") | some need in same} - {""}
	key := {"lookup": "reference", "namespace": review.namespace, "resource": same[0].resource, "name": same[0].name, "keys": sort(wanted)}
}

_by_id := groups.by_key([{"key": need.id, "value": object.filter(need, ["resource", "name", "key"])} | some need in of_pods])

_of_pod(workload, pod) := union({variables, whole_objects, volumes, _of_options(workload, pod.role)}) if {
	containers := _containers(workload, pod)
	variables := {need |
		some container in containers
		some i, variable in container.spec.env
		some need in _of_variable(variable.valueFrom, array.concat(container.path, ["env", i]))
	}
	whole_objects := {_need(resource, fields.text(source[field], "name"), array.concat(container.path, ["envFrom", i])) |
		some container in containers
		some i, source in container.spec.envFrom
		some field, resource in {"secretRef": "secrets", "configMapRef": "configmaps"}
		_is_required(source[field])
	}
	volumes := {need |
		some i, volume in pod.spec.volumes
		some need in _of_volume(volume, array.concat(pod.path, ["volumes", i]), _is_mounted(volume, containers))
	}
}

# The options for KubeRay's own containers have a container's fields.
_containers(workload, pod) := array.concat(written, array.concat(autoscalers, collectors)) if {
	written := [{"spec": container, "path": array.concat(pod.path, [list, i])} |
		some list in ["containers", "initContainers"]
		some i, container in pod.spec[list]
	]
	autoscalers := [{"spec": workload.cluster.autoscalerOptions, "path": array.concat(workload.cluster_path, ["autoscalerOptions"])} |
		workload.cluster.enableInTreeAutoscaling == true
		pod.role == "head"
	]
	collectors := [{"spec": options, "path": array.concat(workload.cluster_path, ["historyServerOptions", "collectorOptions"])} |
		options := workload.cluster.historyServerOptions.collectorOptions
		pod.role != "submitter"
	]
}

_need(resource, name, path) := {"resource": resource, "name": name, "id": concat("/", [resource, name]), "path": path}

_is_required(reference) if object.get(reference, "optional", false) != true

_of_variable(from, path) := {object.union(_need(resource, fields.text(from[field], "name"), path), key) |
	some field, resource in {"secretKeyRef": "secrets", "configMapKeyRef": "configmaps"}
	_is_required(from[field])
	key := {"key": fields.text(from[field], "key"), "variable": true}
}

default _is_mounted(_, _) := false

_is_mounted(volume, containers) if {
	some container in containers
	some mount in container.spec.volumeMounts
	mount.name == volume.name
}

# The scheduler wants every claim, and the kubelet only the volumes that are mounted.
_of_volume(volume, path, mounted) := {_need("persistentvolumeclaims", fields.text(volume.persistentVolumeClaim, "claimName"), path)} if {
	is_object(volume.persistentVolumeClaim)
} else := {object.union(_need(resource, name, path), {"key": key}) |
	mounted
	some source in array.concat([volume], [projected | some projected in volume.projected.sources])
	some field, resource in {"secret": "secrets", "configMap": "configmaps"}
	_is_required(source[field])
	name := concat("", [fields.text(source[field], "name"), fields.text(source[field], "secretName")])
	some key in ({""} | {fields.text(item, "key") | some item in source[field].items})
}

# What KubeRay makes variables and volumes of.
_of_options(workload, role) := union({redis, token, storage}) if {
	role == "head"
	tolerance := array.concat(workload.cluster_path, ["gcsFaultToleranceOptions"])
	redis := {need |
		some field in ["redisPassword", "redisUsername"]
		some need in _of_variable(workload.cluster.gcsFaultToleranceOptions[field].valueFrom, array.concat(tolerance, [field]))
	}
	token := {need |
		workload.cluster.authOptions.mode == "token"
		from := {"secretKeyRef": {"name": workload.cluster.authOptions.secretName, "key": "auth_token"}}
		some need in _of_variable(from, array.concat(workload.cluster_path, ["authOptions", "secretName"]))
	}
	storage := {_need("persistentvolumeclaims", name, array.concat(tolerance, ["storage", "claimName"])) |
		name := fields.text(workload.cluster.gcsFaultToleranceOptions.storage, "claimName")
	}
} else := set()
