package lib.versions_test

import data.fixture as f

judge(head, worker, more) := f.brief(found) if {
	spec := object.union({"workerGroupSpecs": [f.group("w", f.running(worker))]}, more)
	found := data.raygate.violation with input as f.scene(f.create(f.cluster(f.running(head), spec)), {}, {}) with external_data as f.provider
}

test_skew if {
	every pair in [
		{"head": "rayproject/ray:2.52.0", "worker": "rayproject/ray:2.51.1-gpu"},
		{"head": "rayproject/ray:2.52.0-py310", "worker": "mirror.test/rayproject/ray-ml:2.52.0.abc123-py311-cu128-aarch64"},
		{"head": "rayproject/ray:1.13.0", "worker": "quay.io/modh/ray:2.35.0-py311-rocm61"},
	] {
		judge(pair.head, pair.worker, {}) == f.only("warning", "version-skew", "spec.workerGroupSpecs[0].template.spec.containers[0].image")
	}
}

test_no_skew if {
	every worker in [
		"rayproject/ray:2.52.0-py311-gpu", "rayproject/ray:2.52.0", "rayproject/ray:nightly-py310",
		"corp.test/trainer:2.1.0", "corp.test/ray:1.4.0", "corp.test/ray:2.1.0-torch2.4-py310", "corp.test/ray:20240101.1.2",
	] {
		judge("rayproject/ray:2.52.0-py311", worker, {}) == set()
	}
}

test_ray_version if {
	image := "rayproject/ray:2.52.0"
	judge(image, image, {"rayVersion": "2.5"}) == f.only("warning", "version-skew", "spec.rayVersion")
	every stated in ["2.52.0", "2.52", "nightly", ""] {
		judge(image, image, {"rayVersion": stated}) == set()
	}
}
