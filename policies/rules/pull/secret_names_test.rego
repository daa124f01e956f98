package lib.pull_secret_names_test

import data.fixture as f

submitter := "spec.submitterPodTemplate"

# The head's pull is in doubt because its Secret is out of sight. Every other pod's gets the answer given.
world(others) := {"pulls": [
	{"when": {"secrets": ["login"]}, "answer": {"outcome": "unknown", "secrets": [{"name": "login", "state": "unknown"}]}},
	{"when": {}, "answer": others},
]}

refused := {"outcome": "unknown", "detail": "the account is not in the files"}

found(review, others, code) := {violation |
	some violation in data.raygate.violation with input as f.scene(review, world(others), {}) with external_data as f.provider
	violation.details.code == code
}

by_name(subject) := object.union(f.create(subject), {"options": {"raygateRepair": "cli", "raygateByName": true}})

job := f.job(f.listing(["login"]), {})

test_a_submitter_without_the_heads_secret_is_warned_of if {
	f.brief(found(f.create(job), refused, "secret-not-inherited")) == f.only("warning", "secret-not-inherited", submitter)
}

test_a_secret_that_no_registry_was_asked_about_counts_as_out_of_sight if {
	usable := {"outcome": "unknown", "secrets": [{"name": "login", "state": "usable", "hosts": ["reg.test"]}]}
	every more, expected in {{"notAsked": true}: f.only("warning", "secret-not-inherited", submitter), {}: set()} {
		pulls := {"pulls": [{"when": {"secrets": ["login"]}, "answer": object.union(usable, more)}, {"when": {}, "answer": refused}]}
		violations := data.raygate.violation with input as f.scene(f.create(job), pulls, {}) with external_data as f.provider
		f.brief({violation | some violation in violations; violation.details.code == "secret-not-inherited"}) == expected
	}
}

test_a_public_image_needs_no_secret if {
	found(f.create(job), {"outcome": "works"}, "secret-not-inherited") == set()
}

test_an_account_with_a_secret_for_the_registry_may_cover_the_pod if {
	own := object.union(refused, {"secrets": [{"name": "other", "state": "present", "hosts": ["reg.test"]}]})
	found(f.create(job), own, "secret-not-inherited") == set()
}

test_the_edit_is_made_only_on_request if {
	found(f.repairing(f.create(job)), refused, "secret-by-name") == set()
	edited := f.patched(job, found(by_name(job), refused, "secret-by-name"))
	edited.spec.submitterPodTemplate.spec.imagePullSecrets == [{"name": "login"}]
}

test_no_edit_hides_a_secret_that_the_pod_may_need if {
	workers := {"workerGroupSpecs": [f.group("small", f.running("reg.test/other:1"))]}
	unseen := object.union(refused, {"account": {"state": "unknown"}})
	cluster := f.cluster(f.listing(["login"]), workers)
	count(found(by_name(cluster), unseen, "secret-not-inherited")) == 1
	found(by_name(cluster), unseen, "secret-by-name") == set()
}
