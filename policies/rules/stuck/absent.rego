# Pods and objects that were never made.
package lib.stuck

import data.lib.fields
import data.lib.kuberay
import data.lib.progress
import data.lib.review
import data.lib.words

_observations contains _observation({
	"code": "spec-rejected",
	"text": sprintf("KubeRay rejects %s %s: %s. Correct that, and create it again.", [observed.kind, observed.name, said]),
	"path": _rejected_field(said),
	"cause": "spec",
	"explained_by": {"submitter-empty"},
	"evidence": "KubeRay rejects it",
}) if {
	some observed in progress.objects
	said := _quote(_rejections(observed)[0].message, `^The Ray\w+ \w+ is invalid( \S+/\S+)?: `)
}

# A RayCluster and a RayCronJob have only an event, which must be about the spec as it is now.
_rejections(observed) := [condition | some condition in observed.conditions; condition.reason == "ValidationFailed"] if {
	observed.kind in {"RayJob", "RayService"}
} else := [event |
	some event in progress.standing(observed, `^InvalidRay\w+(Spec|Metadata)$`, `^Created`)
	not contains(event.message, "spec warning")
	event.age <= object.get(observed, "specAge", event.age)
]

_rejected_field(said) := ["metadata", "name"] if {
	regex.match(`Ray\w+ name should`, said)
} else := ["spec"]

_observations contains _observation({
	"code": "pod-refused",
	"text": _sentences([sprintf("%s cannot be created: %s", [_missing(refusal.lack), said]), _refusal_fix(written, hint)]),
	"path": _refused_field(written, refusal.lack, said, hint),
	"cause": said,
	"about": {"role": written.role, "group": written.group, "image": object.get(written, ["images", 0, "image"], "")},
	"explained_by": object.get(hint, "predictions", set()),
	"evidence": sprintf("%s cannot be created", [_missing(refusal.lack)]),
}) if {
	some observed in progress.objects
	refusal := _refusals(observed)[0]
	said := _quote(refusal.message, `^(Failed ?[Tt]o ?[Cc]reate|FailedCreate|Error creating)[^:,\n]*[:,\n] ?|(pods|Pod|Job.batch) "[^"]*" is `)
	written := _written_for(refusal.lack)
	hint := _hint(_refusal_hints, said)
}

# KubeRay refreshes a repeated event only twice an hour, so its age says nothing: it counts while what it is about is missing.
# KubeRay stops at the first refusal, and makes things in the order of `lacks`.
_refusals(observed) := [{"lack": lacks[0], "message": remark.message} |
	events := progress.standing(observed, `^(FailedToCreate|FailedCreate$|AutoscalerServiceAccountNotFound$)`, `^(Created|SuccessfulCreate)`)
	some remark in array.concat([condition | some condition in observed.conditions; startswith(condition.reason, "FailedCreate")], events)
	lacks := [lack | some lack in observed.lacks; lack.role in _roles_held_up(remark.reason); not _has_no_hosts(lack)]
]

_roles_held_up(reason) := {"worker"} if {
	contains(reason, "Worker")
} else := {"submitter"} if {
	reason in {"FailedCreate", "FailedToCreateRayJobSubmitter"}
} else := {"head", "cluster"}

_missing(lack) := "its RayCluster" if {
	lack.role == "cluster"
} else := "the RayJob that is due" if {
	lack.role == "job"
} else := sprintf("a pod of worker group %q", [words.clip(lack.name, 40)]) if {
	lack.role == "worker"
} else := sprintf("the %s pod", [lack.role])

_written_for(lack) := progress.written("worker", lack.name) if {
	lack.role == "worker"
} else := progress.written(lack.role, "")

_refusal_hints := [
	{
		"pattern": `blockOwnerDeletion`, "steps": [], "predictions": {"finalizer-forbidden"},
		"fix": "Ask the platform team to give the KubeRay operator update on the finalizers of Ray's kinds",
	},
	{
		"pattern": `(?i)service ?account.* not (found|exist)`, "steps": ["serviceAccountName"], "predictions": {"account-missing"},
		"fix": "Create that ServiceAccount, or correct its name",
	},
	{
		"pattern": `does not reference that imagePullSecret`, "steps": ["imagePullSecrets"], "predictions": {"secret-not-mountable"},
		"fix": "List the secret in the ServiceAccount too",
	},
	{"pattern": `\.image: `, "steps": [], "predictions": {"image-invalid"}, "fix": "Write the image as host/repository:tag"},
	{"pattern": `exceeded quota`, "steps": ["containers", 0, "resources"], "fix": "Ask for less, free some of the quota, or have it raised"},
	{"pattern": `failed quota`, "steps": ["containers", 0, "resources"], "fix": "Set those resources on every container"},
	{
		"pattern": `usage per (Container|Pod)|resources\.(requests|limits)`, "steps": ["containers", 0, "resources"],
		"fix": "Set requests and limits that agree with each other and with `kubectl describe limitrange`",
	},
	{"pattern": `PodSecurity|security context constraint`, "steps": ["securityContext"], "fix": "Set the securityContext that the namespace demands"},
	{"pattern": `no PriorityClass`, "steps": ["priorityClassName"], "fix": "Name one that `kubectl get priorityclass` lists"},
	{"pattern": `RuntimeClass`, "steps": ["runtimeClassName"], "fix": "Name one that `kubectl get runtimeclass` lists"},
	{"pattern": `restartPolicy`, "steps": ["restartPolicy"], "fix": "Set restartPolicy: Never"},
	{"pattern": `volumeMounts\[\d+\]\.name: Not found`, "steps": ["volumes"], "fix": "Add that volume, or remove the mount"},
]

_refusal_fix(written, hint) := "KubeRay builds this pod itself: give the job a submitterPodTemplate that meets the demand" if {
	kuberay.is_default_submitter(written)
	not hint.predictions
} else := hint.fix

# The API server names the field of an invalid pod. It is the user's if the container that it is in is.
_refused_field(written, lack, said, hint) := ["spec"] if {
	lack.role == "cluster"
} else := _field(written, steps) if {
	named := regex.find_all_string_submatch_n(`^invalid: \[?spec\.(?:template\.spec\.)?([\w.\[\]]+):`, said, 1)[0][1]
	steps := [_step(word) | some word in regex.find_n(`\w+`, named, -1)]
	object.get(written.spec, array.slice(steps, 0, min([2, count(steps) - 1])), false)
} else := _field(written, hint.steps)

_step(word) := to_number(word) if {
	regex.match(`^\d+$`, word)
} else := word

_observations contains _observation({
	"code": "group-without-hosts",
	"text": sprintf("worker group %q has replicas but gets no pod, since its numOfHosts is 0. Set it to 1, or leave it out.", [words.clip(lack.name, 40)]),
	"path": array.concat(array.slice(path, 0, count(path) - 2), ["numOfHosts"]),
}) if {
	some lack in _lacks
	_has_no_hosts(lack)
	path := _written_for(lack).path
}

_has_no_hosts(lack) if fields.number(_written_for(lack).scale, "numOfHosts", 1) == 0

_observations contains _observation({
	"code": "cluster-missing",
	"text": sprintf("the job selects RayCluster %q, which does not exist in namespace %q. Create it, or correct the name.", [lack.name, review.namespace]),
	"path": array.concat(progress.workload.job_path, ["clusterSelector"]),
}) if {
	some lack in _lacks
	lack.role == "selected-cluster"
}

_lacks := [lack | some observed in progress.objects; some lack in observed.lacks]
