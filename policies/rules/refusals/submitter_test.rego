package lib.refusals_submitter_test

import data.fixture as f
import data.lib.refusals

findings(more) := found if {
	found := refusals.findings with input as f.scene(f.create(f.job({}, more)), {}, {}) with external_data as f.provider
}

test_a_submitter_template_needs_a_container if {
	text := "submitterPodTemplate has no container, and KubeRay adds none, so the job is never submitted. Write its spec, or remove it."
	findings({"submitterPodTemplate": {"metadata": {"labels": {"team": "ml"}}}}) == {f.finding({
		"code": "submitter-empty",
		"severity": "error",
		"text": text,
		"cause": text,
		"path": ["spec", "submitterPodTemplate"],
		"owner": {"kind": "RayJob"},
		"identity": {"code": "submitter-empty", "component": ""},
	})}
	findings({"submitterPodTemplate": f.template({})}) == set()
	findings({"submissionMode": "HTTPMode", "submitterPodTemplate": {}}) == set()
}
