# Containers that cannot be set up, or that do not stay up.
package lib.stuck

import data.lib.places
import data.lib.progress
import data.lib.quotes
import data.lib.review
import data.lib.words

_observations contains _about_pod(pod, container.image, {
	"code": "container-misconfigured",
	"text": quotes.sentences([sprintf("%s cannot start container %q: %s", [_name(pod), container.name, said]), hint.fix]),
	"path": _misconfigured_field(pod, container, hint),
	"cause": said,
	"explained_by": {"image-unusable", "image-incomplete"} | _predicted_by(hint),
}) if {
	some pod in progress.unready_pods
	some container in pod.containers
	_cannot_start(container)
	message := [text | some field in ["message", "waiting"]; text := container[field]; text != ""][0]
	said := quotes.of(message, ` \(pod: .*\)$|failed to create (containerd|shim) task: |(OCI runtime|runc) create failed: `)
	hint := quotes.hint(_configuration_hints, said)
}

# Any reason to wait that is not a usual one, so that a new kind of failure does not pass in silence.
_cannot_start(container) if {
	is_string(container.waiting)
	not container.waiting in {"ContainerCreating", "PodInitializing", "CrashLoopBackOff"}
	not _cannot_pull(container)
}

_cannot_start(container) if {
	container.exit.reason == "StartError"
	not container.exit.restarted
}

_configuration_hints := [
	{
		"pattern": `(?i)(secret|configmap) ".*" not found`, "steps": ["env"], "predictions": {"reference-missing"},
		"fix": "Create it in this namespace, or mark the reference optional",
	},
	{"pattern": `couldn't find key`, "steps": ["env"], "predictions": {"reference-missing"}, "fix": "Add that key, or correct its name"},
	{
		"pattern": `runAsNonRoot|non-root`, "steps": ["securityContext"], "predictions": {"image-runs-as-root"},
		"fix": "Set runAsUser to a number other than 0, such as 1000 for Ray's images",
	},
	{
		"pattern": `executable file not found|no such file|no command`,
		"steps": ["image"],
		"fix": "Use an image that has the command, or change the command",
	},
]

# The variable that refers to what the message names, if there is one.
_misconfigured_field(pod, container, hint) := places.in_container(pod.written, container.name, references[0]) if {
	references := [[list, i] |
		some written in array.concat(pod.written.spec.containers, object.get(pod.written.spec, "initContainers", []))
		written.name == container.name
		some list in ["env", "envFrom"]
		some i, variable in written[list]
		some reference in object.get(variable, "valueFrom", variable)
		_is_named_in(container.message, reference)
	]
} else := places.in_container(pod.written, container.name, hint.steps)

_is_named_in(message, reference) if contains(message, sprintf("%q not found", [reference.name]))

_is_named_in(message, reference) if contains(message, sprintf("key %s in ", [reference.key]))

_observations contains _about_pod(crash.pod, crash.container.image, {
	"code": "container-out-of-memory",
	"text": sprintf("in %s, container %q is killed for want of memory. Raise its memory limit.", [_name(crash.pod), crash.container.name]),
	"path": places.in_container(crash.pod.written, crash.container.name, ["resources"]),
	"cause": crash.container.name,
}) if {
	some crash in _crashes
	crash.container.exit.reason == "OOMKilled"
}

_observations contains _about_pod(crash.pod, crash.container.image, {
	"code": "container-crashing",
	"text": sprintf("in %s, container %q ends with exit code %d. Its log says why: `%s`.", [
		_name(crash.pod), crash.container.name, crash.container.exit.code,
		words.command("kubectl logs", [crash.pod.name, "-c", crash.container.name, "-n", review.namespace]),
	]),
	"path": places.in_container(crash.pod.written, crash.container.name, []),
	"cause": [crash.container.image, crash.container.exit.code],
	"explained_by": {"platform-mismatch"},
}) if {
	some crash in _crashes
	crash.container.exit.reason != "OOMKilled"
}

_crashes := [{"pod": pod, "container": container} |
	some pod in progress.unready_pods
	not _was_evicted(pod)
	some container in pod.containers
	_is_down(container)
	not _cannot_start(container)
	not _follows_from_head(pod, container)
]

_is_down(container) if container.waiting == "CrashLoopBackOff"

_is_down(container) if {
	container.exit.code != 0
	not container.exit.restarted
	not container.waiting
}

# Between two crashes it runs for a moment.
_is_down(container) if {
	container.restarts >= 2
	container.exit.restarted
	container.exit.age < 60
	not container.ready
}

# Workers and submitters give up when there is no head to talk to.
_follows_from_head(pod, container) if {
	pod.role != "head"
	container.exit.reason != "OOMKilled"
	not progress.has_ready_head
}

_observations contains _about_pod(pod, "", {
	"code": "pod-evicted",
	"text": quotes.sentences([sprintf("%s was ended by its node (%s): %s", [_name(pod), ending.reason, quotes.of(ending.message, `^$`)])]),
	"cause": ending.reason,
}) if {
	some pod in progress.unready_pods
	_was_evicted(pod)
	ending := pod.conditions[0]
}

_was_evicted(pod) if {
	pod.phase == "Failed"
	pod.conditions[0]
}

_observations contains _observation({
	"code": "head-recreated",
	"text": quotes.sentences([
		sprintf("KubeRay has created the head of RayCluster %s %d times in ten minutes", [cluster.name, created.recent]),
		_last_head(cluster),
	]),
	"path": places.in_pod(progress.written("head", ""), []),
	"about": {"role": "head", "group": "", "image": ""},
	"explained_by": {"codeflare-restart-loop"},
	"evidence": sprintf("the head was created %d times in ten minutes", [created.recent]),
}) if {
	not progress.has_ready_head
	not _has_broken_head
	some cluster in progress.objects
	some created in cluster.events
	created.reason == "CreatedHeadPod"
	created.recent >= 3
	created.age < 120
}

# Someone who deletes a head that cannot start has not changed the cause.
_has_broken_head if {
	some pod in progress.unready_pods
	pod.role == "head"
	pod.phase == "Pending"
	_shows_trouble(pod)
}

_shows_trouble(pod) if pod.conditions[0]

_shows_trouble(pod) if {
	some container in pod.containers
	is_string(container.waiting)
	not container.waiting in {"ContainerCreating", "PodInitializing"}
}

_shows_trouble(pod) if {
	some container in pod.containers
	container.exit.code != 0
	not container.ready
}

_last_head(cluster) := sprintf("The last one ended with exit code %d (%s): see its log, and its memory limit", [exit.code, exit.reason]) if {
	exit := [event.exit | some event in cluster.events][0]
} else := "Something deletes it: look for another controller that manages the cluster"
