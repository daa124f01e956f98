package lib.repairs_test

import data.fixture as f

hidden := {"outcome": "unauthorized", "wouldWork": [{"secret": "team", "account": "default"}]}

world := {"pulls": [{"when": {"secrets": ["own"]}, "answer": hidden}]}

judge(review, parameters) := found if {
	found := data.raygate.violation with input as f.scene(review, world, parameters) with external_data as f.provider
}

offered(review, parameters) := count([found | some found in judge(review, parameters); found.details.repair])

original := f.cluster({}, {"workerGroupSpecs": [f.group("a", {}), f.group("b", f.listing(["own"]))]})

repaired := f.patched(original, judge(f.repairing(f.create(original)), {}))

# An apply replaces the list of groups and leaves the annotation.
applied := object.union(original, {"metadata": repaired.metadata})

test_the_record_is_versioned if {
	json.unmarshal(repaired.metadata.annotations["raygate.io/repairs"]) == {"version": 1, "revision": "", "repairs": [{
		"kind": "secrets", "by": "RayImagePull", "role": "worker", "group": "b",
		"from": ["own"], "to": ["own", "team"],
	}]}
}

test_replay_needs_no_lookup if {
	every again in [applied, original] {
		found := data.raygate.violation with input as f.scene(f.repairing(f.update(repaired, again)), {}, {}) with external_data as f.scripted
		count(found) == 1
		f.patched(again, found) == repaired
	}
}

test_replay_finds_groups_by_name if {
	swapped := json.patch(applied, [{"op": "move", "from": "/spec/workerGroupSpecs/1", "path": "/spec/workerGroupSpecs/0"}])
	groups := f.patched(swapped, judge(f.repairing(f.update(repaired, swapped)), {})).spec.workerGroupSpecs
	groups == array.reverse(repaired.spec.workerGroupSpecs)
}

test_scaling_does_not_swap_groups_that_share_a_name if {
	twin := f.group("b", object.union(f.running("reg.test/second"), f.listing(["own"])))
	stored := json.patch(repaired, [
		{"op": "add", "path": "/spec/workerGroupSpecs/-", "value": twin},
		{"op": "replace", "path": "/spec/workerGroupSpecs/1/replicas", "value": 5},
	])
	again := json.patch(stored, [
		{"op": "replace", "path": "/spec/workerGroupSpecs/1/replicas", "value": 0},
		{"op": "remove", "path": "/spec/workerGroupSpecs/1/template/spec/imagePullSecrets/1"},
	])
	groups := f.patched(again, judge(f.repairing(f.update(stored, again)), {})).spec.workerGroupSpecs
	[group.template | some group in groups] == [group.template | some group in stored.spec.workerGroupSpecs]
}

secrets_field := "spec.workerGroupSpecs[1].template.spec.imagePullSecrets"

test_without_the_webhook_an_undo_is_denied if {
	f.brief(judge(f.update(repaired, applied), {})) == f.only("error", "repair-undone", secrets_field)
}

test_an_undo_among_other_changes_is_judged_as_it_stands if {
	more := json.patch(applied, [{"op": "add", "path": "/spec/headGroupSpec/template/spec/containers/0/image", "value": "new"}])
	f.brief(judge(f.update(repaired, more), {})) == f.only("error", "secret-not-inherited", secrets_field)
}

test_a_repair_can_be_dropped if {
	every annotation in [{"raygate.io/repair": "never"}, {"raygate.io/repair-revision": "2"}] {
		f.brief(judge(f.update(repaired, f.annotated(applied, annotation)), {})) == f.only("error", "secret-not-inherited", secrets_field)
	}
}

test_a_forged_record_restores_nothing_that_was_not_stored if {
	stored := object.union(f.cluster({}, {"workerGroupSpecs": [f.group("a", {}), f.group("b", {})]}), {"metadata": repaired.metadata})
	f.brief(judge(f.repairing(f.update(stored, applied)), {})) == f.only("error", "secret-not-inherited", secrets_field)
}

test_who_gets_repaired if {
	tracked := f.create(f.annotated(original, {"argocd.argoproj.io/tracking-id": "x"}))
	child := object.union(original, {"metadata": {"ownerReferences": [{"apiVersion": "ray.io/v1", "controller": true}]}})
	offered(f.create(original), {}) == 1
	offered(f.create(original), {"repair": "never"}) == 0
	offered(f.create(f.annotated(original, {"raygate.io/repair": "never"})), {}) == 0
	offered(f.create(child), {"repair": "always"}) == 0
	offered(tracked, {}) == 0
	offered(tracked, {"repair": "always"}) == 1
	some found in judge(tracked, {})
	contains(found.msg, "as `raygate fix --live -w` does")
}

test_files_get_no_annotation if {
	review := object.union(f.create(original), {"options": {"raygateRepair": "files"}})
	f.patched(original, judge(review, {})) == object.union(original, {"spec": repaired.spec})
}

test_a_record_is_replayed_whoever_it_is_by if {
	every change in [{"op": "remove", "path": "/repairs/0/by"}, {"op": "add", "path": "/repairs/0/by", "value": "RayImageStreams"}] {
		document := json.patch(json.unmarshal(repaired.metadata.annotations["raygate.io/repairs"]), [change])
		stored := f.annotated(repaired, {"raygate.io/repairs": json.marshal(document)})
		f.brief(judge(f.update(stored, original), {})) == f.only("error", "repair-undone", secrets_field)
	}
}
