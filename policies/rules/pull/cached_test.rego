package lib.pull_cached_test

import data.fixture as f

run(review, world, parameters) := found if {
	found := data.raygate.violation with input as f.scene(review, world, parameters) with external_data as f.provider
}

judge(ray, world) := run(f.create(ray), world, {})

plain := f.cluster({}, {})

on_head(severity, code) := f.only(severity, code, f.head_image)

only_cached := on_head("warning", "image-only-cached")

nodes(holding, total) := {"nodes": total, "holding": holding, "verifying": 0, "lacking": total - holding}

# Some node lists the image, and `eligible` are the pod's. One more node is selected and tainted, and holds the image.
held(answer, eligible) := object.union(f.pulls(object.union(answer, {"onNode": true})), {"placement": {
	"state": "present",
	"eligible": eligible,
	"selected": nodes(eligible.holding + 1, eligible.nodes + 1),
}})

gone := {"outcome": "not-found", "nearTags": ["2.52.1"]}

test_the_warning_has_the_count_the_cause_and_the_fix if {
	f.messages(judge(plain, held(gone, nodes(1, 3)))) == {concat(" ", [
		"image-only-cached: the pod starts only where the image is cached, on 1 of 3 eligible nodes.",
		"Elsewhere head cannot pull reg.test/ray:2.52.0: the tag does not exist. Did you mean 2.52.1?",
		"[spec.headGroupSpec.template.spec.containers[0].image]",
	])}
}

stream := {"internal": true, "state": "present", "namespace": "ml", "name": "ray", "tag": "1"}

test_every_failed_pull_is_denied_unless_an_eligible_node_has_a_copy if {
	every answer, code in {
		gone: "image-not-found",
		{"outcome": "unauthorized"}: "pull-unauthorized",
		{"outcome": "blocked"}: "registry-blocked",
		{"defect": "incomplete"}: "image-incomplete",
		{"outcome": "not-found", "stream": stream}: "imagestream-tag-missing",
	} {
		f.brief(judge(plain, held(answer, nodes(1, 2)))) == only_cached
		f.brief(judge(plain, held(answer, nodes(0, 2)))) == on_head("error", code)
		f.brief(judge(plain, held(answer, nodes(0, 0)))) == on_head("error", code)
	}
}

test_an_undecodable_secret_stops_a_pod_that_has_to_pull if {
	answer := {"outcome": "bad-secret", "secrets": [{"name": "s", "state": "undecodable"}]}
	account := sprintf("%s.serviceAccountName", [f.head])
	f.brief(judge(plain, held(answer, nodes(1, 2)))) == only_cached | f.only("warning", "secret-undecodable", account)
	f.brief(judge(plain, held(answer, nodes(0, 2)))) == f.only("error", "secret-undecodable", account)
}

with_policy(policy) := f.cluster({"containers": [{"name": "ray", "image": "reg.test/ray:2.52.0", "imagePullPolicy": policy}]}, {})

test_no_copy_helps_a_pod_that_always_pulls if {
	f.brief(judge(with_policy("Always"), held(gone, nodes(2, 2)))) == on_head("error", "image-not-found")
}

test_a_pull_that_may_work_is_not_said_to_fail if {
	f.brief(judge(plain, held({"outcome": "unauthorized", "nodeAccess": "cloud"}, nodes(1, 2)))) == on_head("warning", "pull-unverified")
}

test_without_a_count_any_copy_may_do if {
	world := object.union(held(gone, nodes(0, 2)), {"placement": {"state": "unknown"}})
	f.brief(judge(plain, world)) == on_head("warning", "pull-unverified")
}

# As the previous release's provider does, during an upgrade.
refusing_placement(request) := object.union(f.provider({"keys": known}), {"errors": refused}) if {
	known := [key | some key in request.keys; json.unmarshal(key).lookup != "placement"]
	refused := [[key, "unknown lookup"] | some key in request.keys; not key in known]
}

test_a_provider_that_refuses_the_key_denies_only_what_no_node_holds if {
	every world, expected in {f.pulls(gone): on_head("error", "image-not-found"), held(gone, nodes(0, 2)): on_head("warning", "pull-unverified")} {
		scene := f.scene(f.create(plain), world, {"failClosed": true})
		f.brief(data.raygate.violation) == expected with input as scene with external_data as refusing_placement
	}
}

queue := {"metadata": {"labels": {"kueue.x-k8s.io/queue-name": "team"}}}

test_a_tainted_node_counts_where_tolerations_may_be_added if {
	behind_a_taint := held(gone, nodes(0, 2))
	every subject in [
		object.union(plain, queue),
		f.cluster({}, {"headGroupSpec": {"template": queue}}),
		f.cluster({}, {"suspend": true}),
		f.cluster({"runtimeClassName": "gvisor"}, {}),
	] {
		f.brief(judge(subject, behind_a_taint)) == only_cached
	}
}

test_only_a_late_dry_run_excuses_a_pod_whose_copy_is_behind_a_taint if {
	every late, severity in {true: "warning", false: "error"} {
		untried := {"rehearsal": {"state": "present", "late": late, "pods": [{"outcome": "unknown"}]}}
		found := judge(plain, object.union(held(gone, nodes(0, 2)), untried))
		f.brief(found) == on_head(severity, "image-not-found") | f.only("warning", "start-unverified", "metadata")
	}
}

test_audit_counts_a_tainted_node_only_for_a_workload_that_runs if {
	behind_a_taint := held(gone, nodes(0, 2))
	f.brief(run({"object": object.union(plain, {"status": {"state": "ready"}})}, behind_a_taint, {})) == only_cached
	on_head("error", "image-not-found") - f.brief(run({"object": plain}, behind_a_taint, {})) == set()
}

test_the_key_has_the_tolerations_of_the_dry_run if {
	world := {"rehearsal": {"state": "present", "pods": [{"outcome": "passed", "tolerations": [{"key": "added"}]}]}}
	subject := f.cluster({"tolerations": [{"key": "own"}], "nodeSelector": {"pool": "a"}}, {})
	scene := f.scene(f.create(subject), world, {})
	some pod_images in data.lib.images.by_pull with input as scene with external_data as f.provider
	some pod_image in pod_images
	key := data.lib.placement._key(pod_image) with input as scene with external_data as f.provider
	json.unmarshal(key.object) == {"containers": [], "nodeSelector": {"pool": "a"}, "tolerations": [{"key": "own"}, {"key": "added"}]}
}

mendable := {"outcome": "unauthorized", "wouldWork": [{"secret": "team", "account": "default"}]}

scaling := f.cluster({}, {"enableInTreeAutoscaling": true})

verifying := object.union(nodes(1, 2), {"verifying": 1})

test_the_repair_is_made_whatever_the_nodes_hold if {
	uncounted := object.union(held(mendable, nodes(1, 2)), {"placement": {"state": "unknown"}})
	every world in [held(mendable, nodes(0, 2)), held(mendable, nodes(2, 2)), held(mendable, verifying), uncounted] {
		repaired := f.patched(scaling, run(f.repairing(f.create(scaling)), world, {}))
		repaired.spec.headGroupSpec.template.spec.imagePullSecrets == [{"name": "team"}]
	}
}

test_a_streams_name_is_pinned_although_a_node_holds_it if {
	subject := f.cluster(f.running("ray:1"), {})
	bare := object.union(stream, {"internal": false, "pullSpec": "reg.test/ray@sha256:1", "resolved": "works"})
	world := held({"outcome": "not-found", "stream": bare}, nodes(1, 2))
	f.brief(judge(subject, world)) == only_cached
	f.patched(subject, run(f.repairing(f.create(subject)), world, {})).spec == f.cluster_spec(f.running("reg.test/ray@sha256:1"), {})
}

test_a_repair_that_is_declined_leaves_the_warning if {
	f.brief(run(f.repairing(f.create(scaling)), held(mendable, nodes(1, 2)), {"repair": "never"})) == only_cached
}

test_a_kubelet_that_verifies_wants_the_secret if {
	f.brief(judge(scaling, held(mendable, nodes(1, 2)))) == only_cached
	f.brief(judge(scaling, held(mendable, verifying))) == f.only("warning", "secret-not-inherited", sprintf("%s.imagePullSecrets", [f.head]))
	some message in f.messages(judge(plain, held({"outcome": "unauthorized"}, verifying)))
	contains(message, "from Kubernetes 1.35")
}

test_a_running_workload_is_neither_denied_nor_repaired_for_what_it_had if {
	after := f.cluster({}, {"enableInTreeAutoscaling": true, "workerGroupSpecs": [f.group("a", f.running("reg.test/other:1"))]})
	every eligible in [nodes(0, 2), nodes(1, 2)] {
		world := json.patch(held(mendable, eligible), [{"op": "add", "path": "/pulls/0/when/image", "value": "reg.test/ray:2.52.0"}])
		found := run(f.repairing(f.update(scaling, after)), world, {})
		[one.details.severity | some one in found; not one.details.repair] == ["warning"]
	}
}

test_the_update_that_ends_the_use_of_a_copy_is_denied if {
	f.brief(run(f.update(plain, with_policy("Always")), held(gone, nodes(1, 2)), {})) == on_head("error", "image-not-found")
}

test_an_image_that_is_never_pulled_must_be_on_every_eligible_node if {
	every eligible, expected in {
		nodes(0, 2): on_head("warning", "image-not-loaded"),
		nodes(1, 2): on_head("warning", "image-not-loaded"),
		nodes(2, 2): set(),
		nodes(0, 0): set(),
		object.union(nodes(1, 2), {"lacking": 0}): set(),
	} {
		world := object.union(held({}, eligible), f.pulls({"outcome": "skipped", "onSomeNodes": true}))
		f.brief(judge(with_policy("Never"), world)) == expected
	}
}

test_only_eligible_nodes_make_a_platform_mismatch if {
	both := ["linux/amd64", "linux/arm64"]
	every reachable, expected in {both: on_head("warning", "platform-mismatch"), ["linux/amd64"]: set()} {
		f.brief(judge(plain, object.union_n([
			held({}, object.union(nodes(0, 2), {"platforms": reachable})),
			f.pulls({"platforms": ["linux/amd64"]}),
			{"cluster": {"openshift": false, "platforms": both}},
		]))) == expected
	}
}
