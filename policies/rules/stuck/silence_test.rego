package lib.stuck_silence_test

import data.stuck_scene as s

after(seconds, objects) := s.joined(s.cluster, s.answer(objects, seconds), set())

headless := [s.observed("RayCluster", {"lacks": [{"role": "head", "name": ""}]})]

test_a_head_that_is_missing_for_five_minutes if {
	after(300, headless) == s.only(s.cluster, {
		"code": "workload-stalled",
		"text": concat(" ", [
			"the head pod has been missing for 5 minutes, and no condition or event of the object says why.",
			"Only the KubeRay operator's log can tell: ask the platform team whether it runs and watches this namespace.",
		]),
		"explained_by": {"finalizer-forbidden", "autoscaler-forbidden", "spec-rejected"},
		"evidence": "the head pod is missing",
		"too_early": false,
	})
	after(299, headless) == set()
}

slow(events) := [s.observed("RayCluster", {}), s.pod("head", {"phase": "Running"}, {"events": events})]

test_a_workload_that_is_not_ready_for_fifteen_minutes if {
	after(900, slow([])) == s.only(s.cluster, {
		"code": "workload-stalled",
		"severity": "warning",
		"text": concat(" ", [
			"it has not been ready for 15 minutes, and no condition or event of its Pod, the object says why.",
			"Ray's dashboard, the head's log or the KubeRay operator's log may.",
		]),
	})
	after(899, slow([])) == set()
	after(900, slow([s.normal("Pulling", 900)])) == set()
	after(900, [s.observed("RayCluster", {"stage": "running"}), s.ready_head]) == set()
}

aged(seconds) := object.union(s.cluster, {"metadata": {"creationTimestamp": time.format(time.now_ns() - (seconds * 1000000000))}})

unverified(subject, reasons) := {s.about(subject, {
	"code": "progress-unverified",
	"severity": "warning",
	"text": sprintf("it is not ready, and raygate could not see why: %s.", [reasons]),
	"path": ["status"],
})}

test_what_could_not_be_read_is_no_stall if {
	partial := object.union(s.answer(headless, 600), {"unread": ["no events", "no Jobs"]})
	s.joined(aged(600), partial, set()) == unverified(aged(600), "no events; no Jobs")
	s.joined(aged(60), partial, set()) == set()
}

test_an_answer_that_is_empty if {
	s.joined(aged(600), {}, set()) == unverified(aged(600), "the provider gave no answer")
}
