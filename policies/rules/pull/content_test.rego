package lib.pull_content_test

import data.fixture as f

judge(head, answer, cluster) := f.brief(found) if {
	world := object.union(f.pulls(answer), {"cluster": object.union({"openshift": false}, cluster)})
	found := data.raygate.violation with input as f.scene(f.create(f.cluster(head, {})), world, {}) with external_data as f.provider
}

on_head(severity, code) := f.only(severity, code, f.head_image)

test_each_defect_has_its_finding if {
	every answer, expected in {
		{"defect": "artifact"}: on_head("error", "image-unusable"),
		{"defect": "incomplete"}: on_head("error", "image-incomplete"),
		{"defect": "refused"}: on_head("warning", "download-refused"),
		{"defect": "policy", "outcome": "unknown"}: on_head("error", "download-refused"),
		{"defect": "incomplete", "onNode": true}: on_head("warning", "image-incomplete"),
		{"defect": "incomplete", "mirrored": true}: on_head("warning", "image-incomplete"),
	} {
		judge({}, answer, {}) == expected
	}
}

test_schema_1_depends_on_the_runtime if {
	every runtimes, expected in {
		["containerd://2.2.7"]: on_head("error", "image-unusable"),
		["containerd://1.7.27", "containerd://2.2.7"]: on_head("warning", "image-unusable"),
		["cri-o://1.33.0"]: set(),
	} {
		judge({}, {"defect": "schema1"}, {"runtimes": runtimes}) == expected
	}
}

test_a_lost_platform_counts_where_the_pod_may_land if {
	both := ["linux/amd64", "linux/arm64"]
	lost := {"defect": "incomplete", "platforms": both, "missingPlatforms": ["linux/amd64"]}
	judge({}, lost, {"platforms": ["linux/amd64"]}) == on_head("error", "image-incomplete")
	judge({}, lost, {"platforms": both}) == on_head("warning", "image-incomplete")
	judge({"nodeSelector": {"kubernetes.io/arch": "arm64"}}, lost, {"platforms": both}) == set()
}
