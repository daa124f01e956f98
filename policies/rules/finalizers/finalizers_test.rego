package lib.finalizers_test

import data.fixture as f

judge(ray, rights) := judge_review(f.create(ray), rights, {"severities": {"operator-not-found": "warning"}})

judge_review(review, rights, parameters) := found if {
	found := data.raygate.violation with input as f.scene(review, {"finalizerRBAC": rights}, parameters)
		with external_data as f.provider
}

operators(answers, enforced) := {
	"discovery": "found",
	"enforced": enforced,
	"operators": [{"namespace": "ray", "account": "kuberay", "allowed": answer} | some answer in answers],
}

cluster(rights) := f.brief(judge(f.cluster({}, {}), {"rayclusters": rights}))

test_severity_follows_enforcement if {
	cluster(operators(["no"], "yes")) == f.only("error", "finalizer-forbidden", "metadata")
	cluster(operators(["no"], "unknown")) == f.only("warning", "finalizer-forbidden", "metadata")
	cluster(operators(["no"], "no")) == set()
}

test_denies_only_if_every_candidate_lacks_the_right if {
	cluster(operators(["no", "yes"], "yes")) == set()
	cluster(operators(["no", "unknown"], "yes")) == f.only("warning", "operator-not-found", "metadata")
}

test_discovery if {
	cluster({"discovery": "none"}) == f.only("warning", "operator-not-found", "metadata")
	cluster({"discovery": "unknown"}) == f.only("warning", "operator-not-found", "metadata")
	cluster({"discovery": "not-given"}) == set()
}

admit(rights, parameters) := judge_review(f.create(f.cluster({}, {})), {"rayclusters": rights}, parameters)

test_an_author_is_not_told_of_an_absent_operator if admit({"discovery": "none"}, {}) == set()

test_a_right_that_could_not_be_read_does_not_pass_in_silence if {
	every rights in [{"discovery": "unknown"}, operators(["no", "unknown"], "yes")] {
		found := admit(object.union(rights, {"detail": "away"}), {})
		f.messages(found) == {"start-unverified: could not check the operator's right to finalizers: away. [metadata]"}
		admit(rights, {"severities": {"operator-not-found": "ignore"}}) == set()
	}
	admit(operators(["unknown"], "no"), {}) == set()
}

test_a_missing_operator_can_be_made_to_deny if {
	parameters := {"severities": {"operator-not-found": "error"}}
	found := judge_review(f.create(f.cluster({}, {})), {"rayclusters": {"discovery": "none"}}, parameters)
	f.brief(found) == f.only("error", "operator-not-found", "metadata")
}

look(seen, discovery) := {found.details.code | some found in violations; found.details.observed} if {
	root := object.union({"kind": "RayCluster", "name": "a", "depth": 0, "age": 5, "stage": "starting"}, seen)
	progress := {"state": "present", "quiet": 5, "objects": [root]}
	review := object.union(f.create(f.cluster({}, {})), {"operation": "", "options": {"raygateProgress": progress}})
	violations := judge_review(review, {"rayclusters": {"discovery": discovery}}, {})
}

test_a_workload_that_no_operator_acts_on_is_told_why if {
	headless := {"lacks": [{"role": "head", "name": ""}]}
	look(headless, "none") == {"operator-not-found"}
	look(headless, "unknown") == set()
	look({}, "none") == set()
	look(object.union(headless, {"events": [{"reason": "CreatedService", "message": "", "age": 1}]}), "none") == set()
}

refused := operators(["no"], "yes")

test_the_rule_covers_the_owner_chain if {
	cron := f.ray("RayCronJob", {"jobTemplate": f.job({}, {}).spec})
	[found] := [one | some one in judge(cron, {"raycronjobs": refused, "rayclusters": refused})]
	contains(substring(found.msg, 0, 253), "{apiGroups: [ray.io], resources: [raycronjobs/finalizers, rayclusters/finalizers], verbs: [update]}")
}

test_no_cluster_is_owned_by_a_selecting_job_or_a_remote_one if {
	judge(f.job({}, {"clusterSelector": {"ray.io/cluster": ""}}), {"rayclusters": refused}) == set()
	judge(f.job({}, {"managedBy": "kueue.x-k8s.io/multikueue"}), {"rayclusters": refused}) == set()
	count(judge(f.job({}, {}), {"rayclusters": refused})) == 1
}
