package lib.autoscaler_test

import data.fixture as f

warns(head, autoscaled, right, version) if {
	world := {
		"autoscalerRBAC": {"discovery": "found", "namespace": "ray", "account": "kuberay", "lacks": [right]},
		"cluster": {"openshift": false, "kuberay": version},
	}
	scene := f.scene(f.create(f.cluster(head, {"enableInTreeAutoscaling": autoscaled})), world, {})
	found := data.raygate.violation with input as scene with external_data as f.provider
	f.brief(found) == f.only("warning", "autoscaler-forbidden", "spec.enableInTreeAutoscaling")
}

test_only_a_right_that_this_cluster_needs_is_missed if {
	accounts := {"verb": "create", "resource": "serviceaccounts"}
	warns({}, true, accounts, "")
	not warns({}, false, accounts, "")
	not warns({"serviceAccountName": "own"}, true, accounts, "")

	resize := {"verb": "patch", "resource": "pods/resize"}
	warns({}, true, resize, "1.7.0")
	not warns({}, true, resize, "1.3.2")

	delete := {"verb": "delete", "group": "ray.io", "resource": "rayclusters"}
	warns({}, true, delete, "1.8.0")
	not warns({}, true, delete, "1.7.0")
	not warns({}, true, delete, "")
}
