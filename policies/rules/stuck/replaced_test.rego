package lib.stuck_replaced_test

import data.fixture as f
import data.stuck_scene as s

deleted(more) := object.union_n([s.normal("DeletedWorkerPod", 5), {"recent": 3, "exit": {"code": 1, "reason": "Error"}}, more])

found(event, pods) := f.outline(s.found(s.cluster, array.concat([s.observed("RayCluster", {"events": [event]})], pods)))

next := s.pod("worker", {}, {})

container := "spec.workerGroupSpecs[0].template.spec.containers[0]"

test_workers_that_keep_ending if {
	found(deleted({}), [s.ready_head, next]) == f.only("error", "container-crashing", container)
	killed := deleted({"exit": {"code": 137, "reason": "OOMKilled"}})
	found(killed, [s.ready_head, next]) == f.only("error", "container-out-of-memory", concat(".", [container, "resources"]))
}

test_a_worker_that_is_caught_as_it_ends_is_one_finding if {
	ended := s.pod("worker", s.container({"exit": {"code": 1, "reason": "Error"}}), {})
	count(s.found(s.cluster, [s.observed("RayCluster", {"events": [deleted({})]}), s.ready_head, ended])) == 1
}

test_workers_that_may_yet_stay_up if {
	every event in [deleted({"recent": 2}), deleted({"age": 120}), deleted({"exit": {"code": 0}})] {
		found(event, [s.ready_head, next]) == set()
	}
	every pods in [
		[s.pod("head", {}, {}), next],
		[s.ready_head, next, s.pod("worker", {"ready": true}, {})],
		[s.ready_head, s.pod("worker", {"count": 3}, {})],
	] {
		found(deleted({}), pods) == set()
	}
}
