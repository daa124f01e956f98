package lib.stuck_absent_test

import data.fixture as f
import data.stuck_scene as s

no_head := [{"role": "head", "name": ""}]

no_worker := [{"role": "worker", "name": "gpu"}]

rejected(subject, said, path) := s.only(subject, {
	"code": "spec-rejected",
	"text": sprintf("KubeRay rejects %s train: %s. Correct that, and create it again.", [subject.kind, said]),
	"path": path,
	"cause": "spec",
	"explained_by": {"submitter-empty"},
	"evidence": "KubeRay rejects it",
})

test_a_job_is_rejected_in_its_status if {
	job := f.job({}, {})
	condition := s.warning("ValidationFailed", "The RayJob metadata is invalid: RayJob name should be shorter", 60)
	s.found(job, [s.observed("RayJob", {"conditions": [condition]})]) == rejected(job, "RayJob name should be shorter", ["metadata", "name"])
	s.found(job, [s.observed("RayJob", {})]) == set()
}

test_a_cluster_is_rejected_by_an_event_about_its_present_spec if {
	events := [s.warning("InvalidRayClusterSpec", "The RayCluster spec is invalid ml/train: no good", 60)]
	s.found(s.cluster, [s.observed("RayCluster", {"events": events, "specAge": 61})]) == rejected(s.cluster, "no good", ["spec"])
	s.found(s.cluster, [s.observed("RayCluster", {"events": events, "specAge": 59})]) == set()
	s.found(s.cluster, [s.observed("RayCluster", {"events": array.concat([s.normal("CreatedService", 30)], events)})]) == set()
}

test_a_note_on_the_spec_is_no_rejection if {
	events := [s.warning("InvalidRayClusterSpec", "RayCluster spec warning: odd", 60)]
	s.found(s.cluster, [s.observed("RayCluster", {"events": events})]) == set()
}

over_quota := s.warning("FailedToCreateWorkerPod", "Failed to create worker Pod for the cluster ml/train, exceeded quota", 60)

test_a_refusal_counts_while_its_pod_is_missing if {
	s.found(s.cluster, [s.observed("RayCluster", {"events": [over_quota], "lacks": no_worker})]) == s.only(s.cluster, {
		"code": "pod-refused",
		"text": `a pod of worker group "gpu" cannot be created: exceeded quota. Ask for less, free some of the quota, or have it raised.`,
		"path": s.in_worker(["containers", 0, "resources"]),
		"cause": "exceeded quota",
		"about": {"role": "worker", "group": "gpu", "image": s.image},
		"evidence": `a pod of worker group "gpu" cannot be created`,
	})
	s.found(s.cluster, [s.observed("RayCluster", {"events": [over_quota]})]) == set()
	s.found(s.cluster, [s.observed("RayCluster", {"events": [over_quota], "lacks": no_head})]) == set()
	s.found(s.cluster, [s.observed("RayCluster", {"events": [s.normal("CreatedWorkerPod", 30), over_quota], "lacks": no_worker})]) == set()
}

test_a_refusal_names_the_prediction_that_would_explain_it if {
	condition := s.warning("FailedCreateHeadPod", "FailedCreateHeadPod\nserviceaccount \"gone\" not found", 60)
	s.found(s.cluster, [s.observed("RayCluster", {"conditions": [condition], "lacks": no_head})]) == s.only(s.cluster, {
		"code": "pod-refused",
		"text": `the head pod cannot be created: serviceaccount "gone" not found. Create that ServiceAccount, or correct its name.`,
		"path": s.in_head(["serviceAccountName"]),
		"cause": `serviceaccount "gone" not found`,
		"about": {"role": "head", "group": "", "image": s.image},
		"explained_by": {"account-missing"},
		"evidence": "the head pod cannot be created",
	})
}

test_a_submitters_pod_is_refused if {
	job := f.job({}, {"submitterPodTemplate": f.template({})})
	submitter := {"depth": 1, "events": [s.warning("FailedCreate", "Error creating: denied", 60)]}
	lacking := object.union(submitter, {"lacks": [{"role": "submitter", "name": ""}]})
	s.found(job, [s.observed("RayJob", {}), s.observed("Job", lacking)]) == s.only(job, {
		"code": "pod-refused",
		"text": "the submitter pod cannot be created: denied.",
		"path": ["spec", "submitterPodTemplate", "spec"],
		"cause": "denied",
		"about": {"role": "submitter", "group": "", "image": s.image},
		"evidence": "the submitter pod cannot be created",
	})
	s.found(job, [s.observed("RayJob", {}), s.observed("Job", submitter)]) == set()
}

test_a_cron_jobs_job_is_refused if {
	cron := f.ray("RayCronJob", {"jobTemplate": {"spec": f.job({}, {}).spec}})
	events := [s.warning("FailedToCreateRayJob", "Failed to create RayJob ml/train-1: denied", 60)]
	s.found(cron, [s.observed("RayCronJob", {"events": events, "lacks": [{"role": "job", "name": ""}]})]) == s.only(cron, {
		"code": "pod-refused",
		"text": "the RayJob that is due cannot be created: denied.",
		"cause": "denied",
		"about": {"role": "job", "group": "", "image": ""},
		"evidence": "the RayJob that is due cannot be created",
	})
	s.found(cron, [s.observed("RayCronJob", {"events": events})]) == set()
}

with_hosts(hosts) := f.cluster({}, {"workerGroupSpecs": [object.union(f.group("gpu", {}), {"numOfHosts": hosts})]})

test_a_group_without_hosts if {
	objects := [s.observed("RayCluster", {"lacks": no_worker})]
	s.found(with_hosts(0), objects) == s.only(with_hosts(0), {
		"code": "group-without-hosts",
		"text": `worker group "gpu" has replicas but gets no pod, since its numOfHosts is 0. Set it to 1, or leave it out.`,
		"path": ["spec", "workerGroupSpecs", 0, "numOfHosts"],
	})
	s.found(with_hosts(1), objects) == set()
}

selecting := f.ray("RayJob", {"clusterSelector": {"ray.io/cluster": "train"}})

test_a_selected_cluster_is_missing if {
	s.found(selecting, [s.observed("RayJob", {"lacks": [{"role": "selected-cluster", "name": "train"}]})]) == s.only(selecting, {
		"code": "cluster-missing",
		"text": `the job selects RayCluster "train", which does not exist in namespace "ml". Create it, or correct the name.`,
		"path": ["spec", "clusterSelector"],
	})
	s.found(selecting, [s.observed("RayJob", {}), s.observed("RayCluster", {"depth": 1})]) == set()
}

test_a_selected_cluster_is_suspended if {
	idle := s.observed("RayCluster", {"depth": 1, "stage": "suspended", "status": "suspended for being idle"})
	s.found(selecting, [s.observed("RayJob", {}), idle]) == s.only(selecting, {
		"code": "workload-stalled",
		"severity": "warning",
		"text": `the job selects RayCluster "train", which is suspended for being idle. Set its spec.suspend and spec.idleSuspend to false.`,
		"path": ["spec", "clusterSelector"],
	})
	s.found(selecting, [s.observed("RayJob", {"stage": "failed"}), idle]) == set()
}
