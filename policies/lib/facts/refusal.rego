# METADATA
# description: Reads a refusal by the API server or by KubeRay's validators, whether it came in a dry run or in an event.
package lib.refusal

import data.lib.kuberay
import data.lib.places
import data.lib.quotes

pod_words(message) := quotes.of(message, concat("|", [
	`^(Failed ?[Tt]o ?[Cc]reate|FailedCreate|Error creating)[^:,\n]*[:,\n] ?`,
	`(pods|jobs\.batch|Pod|Job\.batch) "[^"]*" is `,
	_examples,
]))

_examples := ` \(e\.g\. .*?regex used for validation is '.*?'\)`

hint(said) := quotes.hint(_hints, said)

_hints := [
	{
		"pattern": `blockOwnerDeletion`, "steps": [], "predictions": {"finalizer-forbidden"},
		"fix": "Ask the platform team to give the KubeRay operator update on the finalizers of Ray's kinds",
	},
	{
		"pattern": `attempting to grant RBAC`, "steps": [], "predictions": {"autoscaler-forbidden"},
		"fix": "Ask the platform team to give the KubeRay operator those rights",
	},
	{
		"pattern": `(?i)service ?account.* not (found|exist)`, "steps": ["serviceAccountName"], "predictions": {"account-missing"},
		"fix": "Create that ServiceAccount, or correct its name",
	},
	{
		"pattern": `does not reference that imagePullSecret`, "steps": ["imagePullSecrets"], "predictions": {"secret-not-mountable"},
		"fix": "List the secret in the ServiceAccount too",
	},
	{
		"pattern": `\.image: (Required|Invalid) value`, "steps": [], "predictions": {"image-invalid"},
		"fix": "Write the image as host/repository:tag",
	},
	{
		"pattern": `(liveness|readiness)Probe\.httpGet\.port`, "steps": [],
		"fix": "Give the probe a port. KubeRay's own probes take it from dashboard-agent-listen-port in rayStartParams",
	},
	{"pattern": `exceeded quota`, "steps": ["containers", 0, "resources"], "fix": "Ask for less, free some of the quota, or have it raised"},
	{"pattern": `failed quota`, "steps": ["containers", 0, "resources"], "fix": "Set those resources on every container"},
	{
		"pattern": `(usage|ratio) per (Container|Pod)|resources\.(requests|limits)`, "steps": ["containers", 0, "resources"],
		"fix": "Set requests and limits that agree with each other and with `kubectl describe limitrange`",
	},
	{"pattern": `PodSecurity|security context constraint`, "steps": ["securityContext"], "fix": "Set the securityContext that the namespace demands"},
	{"pattern": `no PriorityClass`, "steps": ["priorityClassName"], "fix": "Name one that `kubectl get priorityclass` lists"},
	{"pattern": `RuntimeClass`, "steps": ["runtimeClassName"], "fix": "Name one that `kubectl get runtimeclass` lists"},
	{"pattern": `restartPolicy`, "steps": ["restartPolicy"], "fix": "Set restartPolicy: Never"},
	{"pattern": `volumeMounts\[\d+\]\.name: Not found`, "steps": ["volumes"], "fix": "Add that volume, or remove the mount"},
	{"pattern": `metadata\.generateName`, "steps": [], "fix": "Use only letters, digits and dashes in the group's name"},
]

fix(pod, said) := "KubeRay builds this pod itself: give the job a submitterPodTemplate that meets the demand" if {
	kuberay.is_default_submitter(pod)
	not hint(said).predictions
} else := hint(said).fix

# The API server names the field of an invalid pod. It is the user's if the container that it is in is.
field(pod, said) := array.concat(array.slice(pod.path, 0, count(pod.path) - 2), ["groupName"]) if {
	contains(said, "metadata.generateName")
	pod.role == "worker"
} else := array.concat(array.slice(pod.path, 0, count(pod.path) - 1), ["metadata"]) if {
	regex.match(`^invalid: \[?(spec\.template\.)?metadata\.`, said)
	pod.spec != {}
} else := places.in_pod(pod, steps) if {
	some [_, named] in regex.find_all_string_submatch_n(`^invalid: \[?spec\.(?:template\.spec\.)?([\w.\[\]]+):`, said, 1)
	steps := [_step(word) | some word in regex.find_n(`\w+`, named, -1)]
	object.get(pod.spec, array.slice(steps, 0, min([2, count(steps) - 1])), false) != false
} else := places.in_pod(pod, hint(said).steps)

_step(word) := to_number(word) if {
	regex.match(`^\d+$`, word)
} else := word

spec_words(message) := quotes.of(message, concat("|", [`(The Ray\w+ \w+ is invalid( \S+/\S+)?|^\S+/\S+): `, _examples]))

spec_field(said) := ["metadata", "name"] if {
	regex.match(`Ray\w+ name should`, said)
} else := ["spec"]
