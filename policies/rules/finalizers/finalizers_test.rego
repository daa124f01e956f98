package lib.finalizers_test

import data.fixture as f

judge(ray, rights) := found if {
	found := data.raygate.violation with input as f.scene(f.create(ray), {"finalizerRBAC": rights}, {})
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
