package lib.refusals_test

import data.fixture as f

review(request, world, parameters) := found if {
	found := data.raygate.violation with input as f.scene(request, world, parameters) with external_data as f.provider
}

judge(subject, world) := review(f.create(subject), world, {})

rehearsed(pods) := {"rehearsal": {"state": "present", "pods": pods}}

refused(detail, more) := rehearsed([object.union({"outcome": "refused", "detail": detail}, more)])

restricted := `pods "a" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true`

test_only_a_refusal_that_holds_for_anyone_and_for_good_denies if {
	every detail, severity in {
		restricted: "error",
		`Pod "a" is invalid: spec.hostname: Invalid value: "A"`: "error",
		`pods "a" is forbidden: [maximum cpu usage per Container is 1, but limit is 2, maximum memory usage per Pod is 1Gi]`: "error",
		`pods "a" is forbidden: memory max limit to request ratio per Container is 2, but provided ratio is 4`: "error",
		`pods "a" is forbidden: exceeded quota: team`: "warning",
		`pods "a" is forbidden: unable to validate against any security context constraint`: "warning",
		`pods "a" is forbidden: ValidatingAdmissionPolicy 'x' with binding 'x' denied request: it is invalid: really`: "warning",
		`admission webhook "x" denied the request: violates PodSecurity`: "warning",
	} {
		{[found.details.severity, found.details.code] | some found in judge(f.cluster({}, {}), refused(detail, {}))} == {[severity, "pod-refused"]}
	}
}

test_a_dry_run_that_was_not_the_real_pod_only_warns if {
	warned := f.only("warning", "pod-refused", sprintf("%s.securityContext", [f.head]))
	f.brief(judge(f.cluster({"serviceAccountName": "later"}, {}), refused(restricted, {"standIn": true}))) == warned
	f.brief(judge(f.cluster({}, {}), object.union(refused(restricted, {}), {"rehearsal": {"pendingObject": {"kind": "Namespace", "name": "ml"}}}))) == warned
	f.brief(judge(f.cluster({}, {}), refused(restricted, {"atFault": ["wait-gcs-ready"], "assumed": true}))) == f.only("warning", "pod-refused", f.head)
}

test_a_refusal_that_depends_on_who_asks_only_warns if {
	warned := f.only("warning", "pod-refused", sprintf("%s.securityContext", [f.head]))
	every reason in ["exempt", "scc", "webhook"] {
		f.brief(judge(f.cluster({}, {}), refused(restricted, {"dependsOnUser": reason}))) == warned
	}
}

test_a_refusal_is_told_unless_another_rule_has_found_its_cause if {
	every detail, severity in {
		`Pod "a" is invalid: spec.containers[1].image: Required value`: "error",
		`admission webhook "x" denied the request: spec.containers[0].image: not from our registry`: "warning",
		`admission webhook "x" denied the request: serviceaccount "vault" not found`: "warning",
	} {
		found := judge(f.cluster({}, {}), refused(detail, {}))
		{[one.details.severity, one.details.code] | some one in found} == {[severity, "pod-refused"]}
	}
}

test_a_failed_rehearsal_excuses_nothing if {
	every answer in [
		{"state": "unknown", "detail": "raygate failed"},
		{"state": "present", "pods": [{"outcome": "unknown", "detail": "no fence"}]},
	] {
		world := object.union({"rehearsal": answer}, f.pulls({"outcome": "not-found"}))
		f.brief(judge(f.cluster({}, {}), world)) == union({
			f.only("error", "image-not-found", f.head_image),
			f.only("warning", "start-unverified", "metadata"),
		})
	}
}

test_a_class_in_the_files_is_not_absent if {
	world := refused(`pods "a" is forbidden: no PriorityClass with name low was found`, {})
	count(judge(f.cluster({}, {}), world)) == 1
	judge(f.cluster({}, {}), object.union(world, {"rehearsal": {"pendingObject": {"kind": "PriorityClass", "name": "low"}}})) == set()
}

test_an_invalid_image_is_told_once if {
	world := object.union(refused(`Pod "a" is invalid: spec.containers[0].image: Required value`, {}), f.pulls({"outcome": "invalid"}))
	f.brief(judge(f.cluster(f.running(""), {}), world)) == f.only("error", "image-invalid", f.head_image)
}

rewritten(pull) := rehearsed([{"outcome": "passed", "containers": [{"name": "ray", "image": "mirror.test/ray:2.52.0", "policy": "Always", "pull": pull}]}])

test_pulls_are_judged_on_the_final_pod if {
	judge(f.cluster({}, {}), object.union(f.pulls({"outcome": "not-found"}), rewritten({"outcome": "works"}))) == set()
	found := judge(f.cluster({}, {}), rewritten({"outcome": "not-found"}))
	f.brief(found) == f.only("error", "image-not-found", f.head_image)
	some message in f.messages(found)
	contains(message, "makes that name of reg.test/ray:2.52.0")
	review(f.create(f.cluster({}, {})), rewritten({"outcome": "not-found"}), {"exemptImages": ["reg.test/*"]}) == set()
}

edits(subject, world) := [violation.details.repair | some violation in found] if {
	found := review(f.repairing(f.create(subject)), world, {"pinDigests": true})
}

test_no_repair_is_made_from_a_rewritten_name if {
	hidden := {"outcome": "unauthorized", "host": "mirror.test", "account": {"state": "present"}, "wouldWork": [{"secret": "login", "account": "default"}]}
	subject := f.cluster(f.listing(["other"]), {})
	f.patched(subject, judge(subject, f.pulls(hidden))).spec == f.cluster_spec(f.listing(["other", "login"]), {})
	found := judge(subject, rewritten(hidden))
	{[violation.details.code, "patch" in object.keys(violation.details)] | some violation in found} == {["secret-not-inherited", false]}

	pinnable := {"outcome": "works", "digest": "sha256:abc", "repository": "mirror.test/ray", "tag": "2.52.0"}
	edits(subject, f.pulls(pinnable)) == [["replaced reg.test/ray:2.52.0 with reg.test/ray:2.52.0@sha256:abc in spec.headGroupSpec.template.spec.containers[0].image"]]
	edits(subject, rewritten(pinnable)) == []
}

test_a_late_dry_run_leaves_no_proof if {
	late := {"rehearsal": {"state": "present", "late": true, "pods": [{"outcome": "unknown", "detail": "too slow"}]}}
	f.brief(judge(f.cluster({}, {}), object.union(late, f.pulls({"outcome": "not-found"})))) == union({
		f.only("warning", "image-not-found", f.head_image),
		f.only("warning", "start-unverified", "metadata"),
	})
}

test_a_late_dry_run_excuses_only_its_own_pod if {
	subject := f.cluster(f.running("reg.test/head:1"), {"workerGroupSpecs": [f.group("a", f.running("reg.test/worker:1"))]})
	worker_image := "spec.workerGroupSpecs[0].template.spec.containers[0].image"
	every answer, of_head in {
		{"state": "present", "late": true, "pods": [{"outcome": "passed"}, {"outcome": "unknown"}]}: "error",
		{"state": "unknown", "late": true}: "warning",
	} {
		f.brief(judge(subject, object.union({"rehearsal": answer}, f.pulls({"outcome": "not-found"})))) == union({
			f.only(of_head, "image-not-found", f.head_image),
			f.only("warning", "image-not-found", worker_image),
			f.only("warning", "start-unverified", "metadata"),
		})
	}
}

test_zero_hosts_stay_zero_only_in_a_raycluster if {
	groups := {"workerGroupSpecs": [object.union(f.group("a", {}), {"numOfHosts": 0})]}
	f.brief(judge(f.cluster({}, groups), {})) == f.only("warning", "group-without-hosts", "spec.workerGroupSpecs[0].numOfHosts")
	judge(f.ray("RayService", {"rayClusterConfig": f.cluster_spec({}, groups)}), {}) == set()
}

# With the provider down, any lookup shows as a finding.
after(before, change) := f.brief(found) if {
	found := data.raygate.violation with input as f.scene(f.update(before, json.patch(before, change)), {}, {}) with external_data as f.scripted
}

looked_up := f.only("warning", "provider-unavailable", "metadata")

test_only_an_authors_edit_is_judged if {
	ray := {"containers": [{"name": "ray", "image": "ray", "resources": {"limits": {"cpu": 0.5, "memory": "1024Mi"}}}]}
	job := f.ray("RayJob", {"rayClusterSpec": f.cluster_spec(ray, {"workerGroupSpecs": [f.group("a", {})]})})
	pod := "/spec/rayClusterSpec/headGroupSpec/template/spec"
	every path, value in {
		concat("", [pod, "/containers/0/resources"]): {"limits": {"cpu": "500m", "memory": "1Gi"}, "requests": {}},
		concat("", [pod, "/hostname"]): "",
		"/spec/rayClusterSpec/workerGroupSpecs/0/replicas": 5,
		"/spec/rayClusterSpec/workerGroupSpecs": [],
		"/spec/jobId": "a",
	} {
		after(job, [{"op": "add", "path": path, "value": value}]) == set()
	}
	tolerate := {"op": "add", "path": concat("", [pod, "/tolerations"]), "value": [{"key": "gpu"}]}
	after(job, [tolerate]) == looked_up
	after(job, [{"op": "remove", "path": concat("", [pod, "/containers/0/resources"])}]) == looked_up
	after(job, [tolerate, {"op": "add", "path": "/spec/suspend", "value": true}]) == set()
}
