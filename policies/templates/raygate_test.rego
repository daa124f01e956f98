package raygate_test

import data.fixture as f

judge(subject, world) := found if {
	found := data.raygate.violation with input as f.scene(f.create(subject), world, {}) with external_data as f.provider
}

codes(violations) := {found.details.code | some found in violations}

test_every_topic_reports if {
	workers := {"workerGroupSpecs": [f.group("gpu", f.running("reg.test/ray:2.46.0"))]}
	refused := {"namespace": "ray", "account": "kuberay", "allowed": "no"}
	world := {
		"pulls": [{"when": {}, "answer": {"outcome": "not-found", "secrets": [{"name": "gone", "state": "missing"}]}}],
		"finalizerRBAC": {"rayclusters": {"discovery": "found", "operators": [refused]}},
	}
	codes(judge(f.cluster({}, workers), world)) == {"image-not-found", "secret-missing", "finalizer-forbidden", "version-skew"}
}

test_a_denial_has_no_echo if {
	stream := {"outcome": "not-found", "stream": {"namespace": "ml", "name": "ray", "tag": "2", "state": "present"}}
	codes(judge(f.cluster({}, {}), f.pulls(stream))) == {"imagestream-unresolved"}

	secret := {"outcome": "bad-secret", "secrets": [{"name": "regcred", "state": "undecodable"}]}
	codes(judge(f.cluster({}, {}), f.pulls(secret))) == {"secret-undecodable"}
}

test_an_absent_provider_is_reported_once if {
	scene := f.scene(f.create(f.cluster({}, {})), {"reply": {"system_error": "refused"}}, {})
	found := data.raygate.violation with input as scene with external_data as f.scripted
	f.brief(found) == f.only("warning", "provider-unavailable", "metadata")
}

ignoring(text, parameters) := found if {
	review := f.create(f.annotated(f.cluster({}, {}), {"raygate.io/ignore": text}))
	found := data.raygate.violation with input as f.scene(review, f.pulls({"outcome": "not-found"}), parameters) with external_data as f.provider
}

test_an_author_can_lower_the_codes_that_they_name if {
	every text, severity in {
		"image-not-found": "warning",
		"version-skew, Image-Not-Found\n": "warning",
		"pull-unauthorized": "error",
		"*": "error",
	} {
		f.brief(ignoring(text, {})) == f.only(severity, "image-not-found", f.head_image)
	}
	f.brief(ignoring("image-not-found", {"allowIgnore": false})) == f.only("error", "image-not-found", f.head_image)
}

test_the_annotation_is_offered_only_where_it_works if {
	every allowed in [true, false] {
		some message in f.messages(ignoring("", {"allowIgnore": allowed}))
		contains(message, "annotate the RayCluster with raygate.io/ignore: image-not-found") == allowed
	}
}
