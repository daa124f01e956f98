package lib.stuck_containers_test

import data.fixture as f
import data.stuck_scene as s

head_with(state) := s.pod("head", s.container(state), {})

test_a_container_lacks_the_secret_of_a_variable if {
	variables := [{"name": "A", "value": "a"}, {"name": "B", "valueFrom": {"secretKeyRef": {"name": "token", "key": "b"}}}]
	subject := f.cluster({"containers": [{"name": "ray", "image": s.image, "env": variables}]}, {})
	head := head_with({"waiting": "CreateContainerConfigError", "message": `secret "token" not found`})
	s.found_in_pods(subject, [head]) == s.only_about_pod(subject, "head", s.image, {
		"code": "container-misconfigured",
		"text": `pod head (head) cannot start container "ray": secret "token" not found. Create it in this namespace, or mark the reference optional.`,
		"path": s.in_head(["containers", 0, "env", 1]),
		"cause": `secret "token" not found`,
		"explained_by": {"image-unusable", "image-incomplete", "reference-missing"},
	})
	s.found_in_pods(subject, [head_with({"waiting": "ContainerCreating"})]) == set()
}

test_an_unknown_reason_to_wait_is_shown if {
	s.found_in_pods(s.cluster, [head_with({"waiting": "Unheard"})]) == s.only_about_pod(s.cluster, "head", s.image, {
		"code": "container-misconfigured",
		"text": `pod head (head) cannot start container "ray": Unheard.`,
		"path": s.in_head(["containers", 0]),
		"cause": "Unheard",
		"explained_by": {"image-unusable", "image-incomplete"},
	})
	s.found_in_pods(s.cluster, [head_with({"waiting": "PodInitializing"})]) == set()
}

test_a_command_cannot_be_started if {
	failure := {"message": "runc create failed: executable file not found", "exit": {"code": 128, "reason": "StartError", "age": 10}}
	s.found_in_pods(s.cluster, [head_with(failure)]) == s.only_about_pod(s.cluster, "head", s.image, {
		"code": "container-misconfigured",
		"text": `pod head (head) cannot start container "ray": executable file not found. Use an image that has the command, or change the command.`,
		"path": s.in_head(["containers", 0, "image"]),
		"cause": "executable file not found",
		"explained_by": {"image-unusable", "image-incomplete"},
	})
	s.found_in_pods(s.cluster, [head_with(object.union(failure, {"exit": {"restarted": true}}))]) == set()
}

backing_off(reason, code) := {"waiting": "CrashLoopBackOff", "exit": {"code": code, "reason": reason, "age": 10}}

test_a_container_runs_out_of_memory if {
	s.found_in_pods(s.cluster, [head_with(backing_off("OOMKilled", 137))]) == s.only_about_pod(s.cluster, "head", s.image, {
		"code": "container-out-of-memory",
		"text": `in pod head (head), container "ray" is killed for want of memory. Raise its memory limit.`,
		"path": s.in_head(["containers", 0, "resources"]),
		"cause": "ray",
	})
	s.found_in_pods(s.cluster, [head_with({"restarts": 1, "exit": {"code": 137, "reason": "OOMKilled", "age": 10, "restarted": true}})]) == set()
}

crashing_worker := s.only_about_pod(s.cluster, "worker", s.image, {
	"code": "container-crashing",
	"text": "in pod worker (worker group \"gpu\"), container \"ray\" ends with exit code 1. Its log says why: `kubectl logs worker -c ray -n ml`.",
	"path": s.in_worker(["containers", 0]),
	"cause": [s.image, 1],
	"explained_by": {"platform-mismatch"},
})

test_a_worker_crashes_only_beside_a_ready_head if {
	worker := s.pod("worker", s.container(backing_off("Error", 1)), {})
	s.found_in_pods(s.cluster, [s.ready_head, worker]) == crashing_worker
	s.found_in_pods(s.cluster, [head_with({"waiting": "ContainerCreating"}), worker]) == set()
}

restarted(age) := s.pod("worker", s.container({"restarts": 2, "exit": {"code": 1, "reason": "Error", "age": age, "restarted": true}}), {})

test_a_container_crashes_also_while_it_runs_between_two_crashes if {
	s.found_in_pods(s.cluster, [s.ready_head, restarted(59)]) == crashing_worker
	s.found_in_pods(s.cluster, [s.ready_head, restarted(60)]) == set()
}

test_an_eviction_hides_how_the_containers_ended if {
	ended := object.union(s.container({"exit": {"code": 137, "reason": "Error", "age": 10}}), {"phase": "Failed"})
	head := s.pod("head", ended, {"conditions": [s.warning("Evicted", "low on ephemeral-storage.", 0)]})
	s.found_in_pods(s.cluster, [head]) == s.only_about_pod(s.cluster, "head", "", {
		"code": "pod-evicted",
		"text": "pod head (head) was ended by its node (Evicted): low on ephemeral-storage.",
		"path": s.head_path,
		"cause": "Evicted",
	})
	s.found_in_pods(s.cluster, [s.pod("head", {"phase": "Running"}, {})]) == set()
}

created_heads(times, more) := s.observed("RayCluster", {"events": array.concat([object.union(s.normal("CreatedHeadPod", 5), {"recent": times})], more)})

recreated(advice) := s.only(s.cluster, {
	"code": "head-recreated",
	"text": sprintf("KubeRay has created the head of RayCluster train 3 times in ten minutes. %s.", [advice]),
	"path": s.head_path,
	"about": {"role": "head", "group": "", "image": ""},
	"explained_by": {"codeflare-restart-loop"},
	"evidence": "the head was created 3 times in ten minutes",
})

test_the_head_is_created_again_and_again if {
	new_head := head_with({"waiting": "ContainerCreating"})
	s.found(s.cluster, [created_heads(3, []), new_head]) == recreated("Something deletes it: look for another controller that manages the cluster")
	s.found(s.cluster, [created_heads(2, []), new_head]) == set()
	s.found(s.cluster, [created_heads(3, []), s.ready_head]) == set()
}

test_a_recreated_head_tells_how_the_last_one_ended if {
	deleted := object.union(s.normal("DeletedHeadPod", 6), {"exit": {"code": 137, "reason": "OOMKilled"}})
	s.found(s.cluster, [created_heads(3, [deleted])]) == recreated("The last one ended with exit code 137 (OOMKilled): see its log, and its memory limit")
}

test_to_delete_a_head_that_cannot_start_adds_no_cause if {
	every head in [
		head_with({"waiting": "Unheard"}),
		head_with({"exit": {"code": 1, "reason": "Error", "age": 5}}),
		s.pod("head", {}, {"conditions": [s.warning("Unschedulable", "0/3 nodes", 5)]}),
	] {
		alone := s.found_in_pods(s.cluster, [head])
		count(alone) == 1
		s.found(s.cluster, [created_heads(3, []), head]) == alone
	}
}
