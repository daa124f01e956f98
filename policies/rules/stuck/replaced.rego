# Workers with restartPolicy Never that keep ending. KubeRay replaces each at once, so only its events remain.
package lib.stuck

import data.lib.places
import data.lib.progress
import data.lib.words

_observations contains _observation({
	"code": "container-out-of-memory",
	"text": sprintf("%s The last was killed for want of memory. Raise its memory limit.", [churn.text]),
	"path": places.in_pod(churn.written, ["containers", 0, "resources"]),
}) if {
	some churn in _churns
	churn.exit.reason == "OOMKilled"
}

_observations contains _observation({
	"code": "container-crashing",
	"text": sprintf("%s The last ended with exit code %d. %s", [
		churn.text, churn.exit.code,
		"Its log went with it: follow the next one's with `kubectl logs -f`.",
	]),
	"path": places.in_pod(churn.written, ["containers", 0]),
}) if {
	some churn in _churns
	churn.exit.reason != "OOMKilled"
}

# Three failures for each pod of the group tell this from pods that failed once, together.
_churns contains {"written": written, "exit": deleted.exit, "text": text} if {
	progress.has_ready_head
	not "worker" in {crash.pod.role | some crash in _crashes}
	some cluster in progress.objects
	some deleted in cluster.events
	deleted.reason == "DeletedWorkerPod"
	deleted.exit.code != 0
	deleted.age < 120
	some group in _groups_without_a_ready_pod
	deleted.recent >= 3 * max([1, sum([pod.count | some pod in progress.unready_pods; pod.group == group])])
	written := progress.written("worker", group)
	text := sprintf(
		"%s has no ready pod, and KubeRay has replaced %d failed workers of RayCluster %s in ten minutes.",
		[words.pod(written), deleted.recent, cluster.name],
	)
}

_groups_without_a_ready_pod := (unready | lacking) - ready if {
	unready := {pod.group | some pod in progress.unready_pods; pod.role == "worker"}
	lacking := {child.name | some child in _missing_children; child.role == "worker"}
	ready := {observed.pod.group | some observed in progress.objects; observed.pod.ready}
}
