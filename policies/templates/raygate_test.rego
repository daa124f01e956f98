package raygate_test

import data.fixture as f

judge(subject, world) := found if {
	found := data.raygate.violation with input as f.scene(f.create(subject), world, {}) with external_data as f.provider
}

codes(violations) := {found.details.code | some found in violations}

test_every_topic_reports if {
	workers := {"workerGroupSpecs": [f.group("gpu", f.running("reg.test/ray:2.46.0"))]}
	world := {
		"pulls": [{"when": {}, "answer": {"outcome": "not-found", "secrets": [{"name": "gone", "state": "missing"}]}}],
		"finalizerRBAC": {"rayclusters": {"discovery": "none"}},
	}
	codes(judge(f.cluster({}, workers), world)) == {"image-not-found", "secret-missing", "operator-not-found", "version-skew"}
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
