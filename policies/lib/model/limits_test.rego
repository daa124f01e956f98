package lib.limits_test

import data.fixture as f
import data.lib.keys
import data.lib.limits

own(i) := object.union(f.listing([sprintf("secret-%d", [i])]), {"serviceAccountName": sprintf("account-%d", [i])})

with_groups(n) := f.cluster(f.listing(["the-heads"]), {"workerGroupSpecs": [f.group(sprintf("g%d", [i]), own(i)) | some i in numbers.range(1, n)]})

judge(review, parameters) := found if {
	found := data.raygate.violation with input as f.scene(review, {}, parameters) with external_data as f.provider
}

test_keys_do_not_grow_with_the_workload if {
	asked := keys.asked with input as f.scene(f.create(with_groups(40)), {}, {})
	workers := [key | some key in asked; startswith(key.account, "account-")]
	count(workers) == 40
	every key in workers {
		count(key.otherSecrets) <= limits.others + 1
		count(key.otherAccounts) <= limits.others + 1
		"the-heads" in key.otherSecrets
		"default" in key.otherAccounts
	}
}

test_an_object_past_a_limit_is_reported_and_nothing_is_asked if {
	every subject in [
		with_groups(limits.pods),
		f.cluster({"containers": [{"image": "a"} | some _ in numbers.range(0, limits.images)]}, {}),
		f.cluster(f.listing(["a" | some _ in numbers.range(0, limits.secrets_in_a_pod)]), {}),
	] {
		f.brief(judge(f.create(subject), {})) == f.only("warning", "workload-too-large", "metadata")
		f.brief(judge(f.create(subject), {"failClosed": true})) == f.only("error", "workload-too-large", "metadata")
		not keys.asked with input as f.scene(f.create(subject), {}, {})
	}
}

test_audit_observes_nothing_of_an_object_past_a_limit if {
	subject := f.cluster(f.listing(["a" | some _ in numbers.range(0, limits.secrets_in_a_pod)]), {})
	stalled := {"state": "present", "quiet": 900, "objects": [{"kind": "RayCluster", "depth": 0, "lacks": [{"role": "head"}]}]}
	scene := f.scene({"namespace": "ml", "object": subject}, {"progress": stalled}, {})
	found := data.raygate.violation with input as scene with external_data as f.provider
	f.brief(found) == f.only("warning", "workload-too-large", "metadata")
}

test_an_object_at_the_limit_is_judged if judge(f.create(with_groups(limits.pods - 1)), {}) == set()

test_an_update_that_shrinks_it_is_judged if {
	scene := f.scene(f.update(with_groups(limits.pods), f.cluster(f.running("new"), {})), f.pulls({"outcome": "not-found"}), {})
	found := data.raygate.violation with input as scene with external_data as f.provider
	f.brief(found) == f.only("error", "image-not-found", f.head_image)
}
