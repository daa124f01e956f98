# Pods that wait for a queue, a node or a volume.
package lib.stuck

import data.lib.places
import data.lib.progress
import data.lib.quotes

_observations contains _observation({
	"code": "workload-queued",
	"severity": "warning",
	"text": quotes.sentences([sprintf("%s waits for Kueue to admit it from queue %q", [waiting.name, queued.queue]), _kueue_says(queued)]),
	"path": waiting.path,
}) if {
	queued := [observed | some observed in progress.objects; observed.queue][0]
	waiting := _who_waits(queued)
}

# It may be a RayCronJob's job, or the cluster that a job selects.
_who_waits(queued) := {"name": "it", "path": ["metadata", "labels"]} if {
	queued.depth == 0
} else := {"name": sprintf("%s %s", [queued.kind, queued.name]), "path": ["spec"]}

_kueue_says(queued) := sprintf("Kueue says: %s", [quotes.of(pending[0].message, `^$`)]) if {
	pending := [event | some event in queued.events; event.reason == "Pending"]
} else := ""

_observations contains _about_pod(pod, "", {
	"code": "workload-queued",
	"severity": "warning",
	"text": sprintf("%s waits in a queue: %s.", [_name(pod), reason]),
	"cause": reason,
}) if {
	some pod in progress.unready_pods
	reason := _held_by_queue(pod)
}

_held_by_queue(pod) := sprintf("it has scheduling gate %s", [concat(", ", pod.gates)]) if {
	pod.gates
} else := _scheduling_failure(pod) if {
	regex.match(`pod group is not ready|(?i)\bqueue\b.*(quota|capacity|resource)`, _scheduling_failure(pod))
}

_scheduling_failure(pod) := quotes.of(pod.conditions[0].message, `(\. not found|( no new claims to deallocate,)? preemption: .*)`) if {
	pod.conditions[0].reason == "Unschedulable"
}

_observations contains _about_pod(pod, "", {
	"code": "pod-unschedulable",
	"text": quotes.sentences([sprintf("%s cannot be scheduled: %s", [_name(pod), said]), hint.fix]),
	"path": places.in_pod(pod.written, _volume_or(pod, said, _as_written(pod, hint.steps))),
	"explained_by": _predicted_by(hint),
	"cause": said,
}) if {
	some pod in progress.unready_pods
	not _held_by_queue(pod)
	not _awaits_node(pod)
	said := _scheduling_failure(pod)
	hint := quotes.hint(_scheduling_hints, said)
}

# The cluster autoscaler or Karpenter has said that a node is on its way, and has not taken that back.
_awaits_node(pod) if {
	verdicts := [event | some event in pod.events; event.reason in {"TriggeredScaleUp", "Nominated", "NotTriggerScaleUp", "FailedScaleUp"}]
	verdicts[0].reason in {"TriggeredScaleUp", "Nominated"}
	verdicts[0].age < 900
}

_scheduling_hints := [
	{
		"pattern": `persistentvolumeclaim ".*" not found`, "steps": ["volumes"], "predictions": {"reference-missing"},
		"fix": "Create that claim, or correct its name",
	},
	{"pattern": `(?i)PersistentVolume|volume node affinity`, "steps": ["volumes"], "fix": "`kubectl describe pvc` says what the claim waits for"},
	{"pattern": `Insufficient`, "steps": ["containers", 0, "resources"], "fix": "Ask for less, or add nodes that have it"},
	{"pattern": `affinity/selector`, "steps": ["nodeSelector"], "fix": "Select labels that a node has, or add such a node"},
	{"pattern": `untolerated taint`, "steps": ["tolerations"], "fix": "Tolerate that taint, or add other nodes"},
]

_as_written(pod, steps) := ["affinity"] if {
	steps == ["nodeSelector"]
	not pod.written.spec.nodeSelector
	pod.written.spec.affinity
} else := steps

# The volume that a message names, by its own name or its claim's.
_volume_or(pod, said, steps) := ["volumes", named[0]] if {
	named := [i |
		some i, volume in pod.written.spec.volumes
		some mention in [sprintf("volume %q", [volume.name]), sprintf("claim %q", [object.get(volume, ["persistentVolumeClaim", "claimName"], "")])]
		contains(said, mention)
	]
} else := steps

_observations contains _about_pod(pod, "", {
	"code": "mount-failed",
	"text": quotes.sentences([sprintf("%s cannot mount a volume: %s", [_name(pod), said]), quotes.hint(_mount_hints, said).fix]),
	"path": places.in_pod(pod.written, _volume_or(pod, said, ["volumes"])),
	"explained_by": _predicted_by(quotes.hint(_mount_hints, said)),
	"cause": said,
}) if {
	some pod in progress.unready_pods
	said := _setup_failure(pod, `^Failed(Mount|AttachVolume|MapVolume)$`)
}

_mount_hints := [
	{
		"pattern": `(?i)(secret|configmap) ".*" not found`,
		"predictions": {"reference-missing"},
		"fix": "Create it in this namespace, or mark the volume optional",
	},
	{"pattern": `non-existent`, "predictions": {"reference-missing"}, "fix": "Add that key, or correct its name"},
	{"pattern": `Multi-Attach`, "fix": "Use a ReadWriteMany claim, or one for each pod"},
]

_observations contains _about_pod(pod, "", {
	"code": "sandbox-failed",
	"text": sprintf("%s cannot be set up on its node: %s. Check its runtimeClassName, or ask the platform team.", [_name(pod), said]),
	"cause": "sandbox",
}) if {
	some pod in progress.unready_pods
	said := _setup_failure(pod, `^FailedCreatePodSandBox$`)
}

# The latest such warning about a pod that has not come as far as any container.
_setup_failure(pod, reasons) := quotes.of(warnings[0].message, `rpc error: code = \w+ desc = | "[0-9a-f]{64}"`) if {
	pod.phase == "Pending"
	every container in pod.containers {
		container.waiting in {"ContainerCreating", "PodInitializing"}
	}
	every event in pod.events {
		not event.reason in {"Pulling", "Pulled"}
	}
	warnings := progress.current_warnings(pod, reasons, `^SuccessfulAttachVolume$`)
}
