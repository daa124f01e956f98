package lib.versions_test

import data.fixture as f
import data.lib.versions

findings(head, worker, more) := found if {
	spec := object.union({"workerGroupSpecs": [f.group("w", f.running(worker))]}, more)
	found := versions.findings with input as f.scene(f.create(f.cluster(f.running(head), spec)), {}, {})
}

skew(pod, own) := {f.finding(object.union(own, {
	"code": "version-skew",
	"severity": "warning",
	"image": pod.image,
	"placeholder": false,
	"identity": object.union(pod, {"code": "version-skew", "component": ""}),
}))}

test_skew if {
	every case in [
		{"head": "rayproject/ray:2.52.0", "worker": "rayproject/ray:2.51.1-gpu", "has": "Ray 2.51.1 and the head has 2.52.0"},
		{
			"head": "rayproject/ray:2.52.0-py310", "worker": "mirror.test/rayproject/ray-ml:2.52.0.abc123-py311-cu128-aarch64",
			"has": "Python 3.11 and the head has 3.10",
		},
		{"head": "rayproject/ray:1.13.0", "worker": "quay.io/modh/ray:2.35.0-py311-rocm61", "has": "Ray 2.35.0 and the head has 1.13.0"},
	] {
		findings(case.head, case.worker, {}) == skew({"role": "worker", "group": "w", "image": case.worker}, {
			"text": sprintf(`worker group "w" has %s, so its pods will not join the cluster. Use the head's versions.`, [case.has]),
			"path": ["spec", "workerGroupSpecs", 0, "template", "spec", "containers", 0, "image"],
			"cause": case.worker,
		})
	}
}

test_no_skew if {
	every worker in [
		"rayproject/ray:2.52.0-py311-gpu", "rayproject/ray:2.52.0", "rayproject/ray:nightly-py310",
		"corp.test/trainer:2.1.0", "corp.test/ray:1.4.0", "corp.test/ray:2.1.0-torch2.4-py310", "corp.test/ray:20240101.1.2",
	] {
		findings("rayproject/ray:2.52.0-py311", worker, {}) == set()
	}
}

test_ray_version if {
	image := "rayproject/ray:2.52.0"
	findings(image, image, {"rayVersion": "2.5"}) == skew({"role": "head", "group": "", "image": image}, {
		"text": `rayVersion is 2.5 but the head's image has Ray 2.52.0, and KubeRay picks features by rayVersion. Set it to "2.52.0".`,
		"path": ["spec", "rayVersion"],
		"cause": ["rayVersion", "2.5", "2.52.0"],
	})
	every stated in ["2.52.0", "2.52", "nightly", ""] {
		findings(image, image, {"rayVersion": stated}) == set()
	}
}
