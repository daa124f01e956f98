package lib.streams_test

import data.fixture as f

subject := f.cluster(f.running("ray:2"), {})

run(review, outcome, stream) := found if {
	pull := {"outcome": outcome, "stream": object.union({"namespace": "ml", "name": "ray", "tag": "2", "state": "present"}, stream)}
	found := data.raygate.violation with input as f.scene(review, f.pulls(pull), {}) with external_data as f.provider
}

judge(outcome, stream) := run(f.create(subject), outcome, stream)

on_head(severity, code) := f.only(severity, code, f.head_image)

pinned := {"pullSpec": "reg.test/ray@sha256:1", "resolved": "works"}

test_a_bare_name_is_denied_and_pinned if {
	every outcome in ["unauthorized", "not-found"] {
		f.brief(judge(outcome, pinned)) == on_head("error", "imagestream-unresolved")
		f.patched(subject, judge(outcome, pinned)).spec == f.cluster_spec(f.running("reg.test/ray@sha256:1"), {})
	}
}

test_a_bare_name_that_could_not_be_checked_only_warns_and_is_pinned if {
	f.brief(judge("unknown", pinned)) == on_head("warning", "imagestream-unresolved")
	f.patched(subject, run(f.repairing(f.create(subject)), "unknown", pinned)).spec == f.cluster_spec(f.running("reg.test/ray@sha256:1"), {})
}

test_a_bare_name_that_pulls_publicly_only_warns if {
	[found.details | some found in judge("works", pinned)] == [{"severity": "warning", "code": "imagestream-unresolved", "field": f.head_image}]
}

test_no_pin_to_what_the_pod_cannot_pull if {
	found := judge("unauthorized", object.union(pinned, {"resolved": "unauthorized"}))
	[one.details.code | some one in found; not one.details.patch] == ["imagestream-unresolved"]
}

test_internal_references if {
	judge("works", {"internal": true}) == set()
	f.brief(judge("unknown", {"internal": true, "tagState": "pending"})) == on_head("warning", "pull-unverified")
	f.brief(judge("not-found", {"internal": true, "access": "no-registry"})) == on_head("error", "image-not-found")
	f.brief(judge("not-found", {"internal": true, "tagState": "missing"})) == on_head("error", "imagestream-tag-missing")
	f.brief(judge("not-found", {"internal": true, "tagState": "import-failed"})) == on_head("error", "imagestream-import-failed")
}

test_a_dry_run_forgives_an_absent_stream if {
	dry := object.union(f.create(subject), {"dryRun": true})
	f.brief(run(dry, "not-found", {"internal": true, "state": "missing"})) == on_head("warning", "imagestream-tag-missing")
}

test_a_forbidden_pull_gives_the_command if {
	stream := {"internal": true, "namespace": "shared", "access": "forbidden", "identity": "system:serviceaccount:ml:default"}
	f.messages(judge("unauthorized", stream)) == {concat(" ", [
		"imagestream-pull-forbidden: head may not pull shared/ray:2.",
		"Run `oc policy add-role-to-user system:image-puller system:serviceaccount:ml:default -n shared`.",
		"[spec.headGroupSpec.template.spec.containers[0].image]",
	])}
}
