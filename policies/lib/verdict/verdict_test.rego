package lib.verdict_test

import data.fixture as f

gone := {"pulls": [{"when": {"image": "reg.test/ray:gone"}, "answer": {"outcome": "not-found"}}]}

broken := f.running("reg.test/ray:gone")

judge(review, parameters) := found if {
	found := data.raygate.violation with input as f.scene(review, gone, parameters) with external_data as f.provider
}

replying(review, reply, parameters) := found if {
	found := data.raygate.violation with input as f.scene(review, {"reply": reply}, parameters) with external_data as f.scripted
}

denied := f.only("error", "image-not-found", f.head_image)

warned := f.only("warning", "image-not-found", f.head_image)

test_one_cause_gives_one_error if {
	found := judge(f.create(f.cluster(broken, {"workerGroupSpecs": [f.group("a", broken)]})), {})
	f.messages(found) == {concat(" ", [
		"image-not-found: head cannot pull reg.test/ray:gone: the registry has no such image. Correct the name or push the image.",
		"The same goes for spec.workerGroupSpecs[0].template.spec.containers[0].image.",
		"If nodes have a login or a copy that raygate cannot see, declare it in raygate's config,",
		"or annotate the RayCluster with raygate.io/ignore: image-not-found.",
		"[spec.headGroupSpec.template.spec.containers[0].image]",
	])}
}

test_parameters if {
	review := f.create(f.cluster(broken, {}))
	f.brief(judge(review, {"report": "errors"})) == denied
	judge(review, {"report": "warnings"}) == set()
	judge(review, {"exemptImages": ["reg.*:gone"]}) == set()
	f.brief(judge(review, {"exemptImages": ["other/*"]})) == denied
	judge(review, {"severities": {"image-not-found": "ignore"}}) == set()
	f.brief(judge(review, {"severities": {"image-not-found": "warning"}})) == warned
}

test_an_idle_group_only_warns if {
	group := object.union(f.group("a", broken), {"replicas": 0})
	f.brief(judge(f.create(f.cluster({}, {"workerGroupSpecs": [group]})), {})) == f.only("warning", "image-not-found", "spec.workerGroupSpecs[0].template.spec.containers[0].image")
}

test_a_warning_raised_to_an_error_keeps_its_excuse if {
	unknown := {"pulls": [{"when": {"image": "reg.test/ray:gone"}, "answer": {"outcome": "unknown"}}]}
	every replicas, severity in {0: "warning", 1: "error"} {
		review := f.create(f.cluster({}, {"workerGroupSpecs": [object.union(f.group("a", broken), {"replicas": replicas})]}))
		scene := f.scene(review, unknown, {"severities": {"pull-unverified": "error"}})
		found := data.raygate.violation with input as scene with external_data as f.provider
		f.brief(found) == f.only(severity, "pull-unverified", "spec.workerGroupSpecs[0].template.spec.containers[0].image")
	}
}

test_another_clusters_workload_only_warns if {
	f.brief(judge(f.create(f.cluster(broken, {"managedBy": "kueue.x-k8s.io/multikueue"})), {})) == warned
	f.brief(judge(f.create(f.cluster(broken, {"managedBy": "ray.io/kuberay-operator"})), {})) == denied
}

test_an_update_is_denied_only_for_what_it_introduces if {
	f.brief(judge(f.update(f.cluster({}, {}), f.cluster(broken, {})), {})) == denied
	f.brief(judge(f.update(f.cluster(broken, {}), f.cluster(broken, {"workerGroupSpecs": [f.group("a", {})]})), {})) == warned
	spread := judge(f.update(f.cluster(broken, {}), f.cluster(broken, {"workerGroupSpecs": [f.group("a", broken)]})), {"report": "errors"})
	f.brief(spread) == f.only("error", "image-not-found", "spec.workerGroupSpecs[0].template.spec.containers[0].image")
}

# With the provider down and failing closed, any lookup would show as an error.
test_routine_updates_make_no_lookup if {
	before := f.cluster(broken, {"workerGroupSpecs": [f.group("a", broken)]})
	every change in [
		[{"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": 9}],
		[{"op": "add", "path": "/spec/suspend", "value": true}],
		[{"op": "add", "path": "/metadata/finalizers", "value": ["x"]}],
		[{"op": "add", "path": "/spec/headGroupSpec/template/spec/imagePullSecrets", "value": []}],
		[{"op": "remove", "path": "/spec/workerGroupSpecs/0"}],
		[{"op": "add", "path": "/metadata/deletionTimestamp", "value": "now"}, {"op": "add", "path": "/spec/rayVersion", "value": "1"}],
	] {
		replying(f.update(before, json.patch(before, change)), {}, {"failClosed": true}) == set()
	}
}

test_audit_skips_finished_jobs if {
	audit := {"uid": "", "operation": "", "namespace": "ml", "oldObject": null}
	count(judge(object.union(audit, {"object": f.job(broken, {})}), {})) == 1
	done := object.union(f.job(broken, {}), {"status": {"jobDeploymentStatus": "Complete"}})
	judge(object.union(audit, {"object": done}), {}) == set()
}

garbage(request) := {"responses": [[key, {"outcome": "fine"}] | some key in request.keys], "status_code": 200}

forgetful(request) := f.provider({"keys": array.slice(request.keys, 1, 99)})

test_a_broken_provider_is_never_silent if {
	review := f.create(f.cluster({}, {}))
	unavailable := f.only("warning", "provider-unavailable", "metadata")
	every reply in [{}, {"responses": null, "errors": null, "system_error": "refused\n"}, {"responses": [], "status_code": 500}] {
		f.brief(replying(review, reply, {})) == unavailable
		f.brief(replying(review, reply, {"failClosed": true})) == f.only("error", "provider-unavailable", "metadata")
	}
}

test_nonsense_or_a_key_left_out_is_never_silent if {
	scene := f.scene(f.create(f.cluster({}, {})), {}, {})
	nonsense := data.raygate.violation with input as scene with external_data as garbage
	partial := data.raygate.violation with input as scene with external_data as forgetful
	{f.brief(nonsense), f.brief(partial)} == {f.only("warning", "provider-unavailable", "metadata")}
}

test_a_queue_may_place_a_workload_as_it_resumes_it if {
	placed := {"nodeSelector": {"pool": "gpu"}}
	replying(f.update(f.cluster({}, {"suspend": true}), f.cluster(placed, {})), {}, {"failClosed": true}) == set()
	count(replying(f.update(f.cluster({}, {}), f.cluster(placed, {})), {}, {"failClosed": true})) == 1
}
