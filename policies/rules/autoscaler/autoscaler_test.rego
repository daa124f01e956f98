package lib.autoscaler_test

import data.fixture as f
import data.lib.autoscaler

findings(head, autoscaled, rights, version) := found if {
	world := {
		"autoscalerRBAC": {"discovery": "found", "namespace": "ray", "account": "kuberay", "lacks": rights},
		"cluster": {"openshift": false, "kuberay": version},
	}
	scene := f.scene(f.create(f.cluster(head, {"enableInTreeAutoscaling": autoscaled})), world, {})
	found := autoscaler.findings with input as scene with external_data as f.provider
}

asking_for(rights) := {f.finding({
	"code": "autoscaler-forbidden",
	"severity": "warning",
	"text": text,
	"cause": text,
	"path": ["spec", "enableInTreeAutoscaling"],
	"mendable": true,
	"identity": {"code": "autoscaler-forbidden", "component": ""},
})} if {
	text := sprintf("KubeRay lacks rights that autoscaling needs, so no pod starts. Let ray/kuberay %s.", [rights])
}

test_the_verbs_are_listed_by_resource if {
	rights := [{"verb": "list", "resource": "roles"}, {"verb": "watch", "resource": "roles"}, {"verb": "create", "resource": "rolebindings"}]
	findings({}, true, rights, "") == asking_for("create rolebindings; list, watch roles")
}

test_only_a_right_that_this_cluster_needs_is_missed if {
	accounts := [{"verb": "create", "resource": "serviceaccounts"}]
	findings({}, true, accounts, "") == asking_for("create serviceaccounts")
	findings({}, false, accounts, "") == set()
	findings({"serviceAccountName": "own"}, true, accounts, "") == set()

	resize := [{"verb": "patch", "resource": "pods/resize"}]
	findings({}, true, resize, "1.7.0") == asking_for("patch pods/resize")
	findings({}, true, resize, "1.3.2") == set()

	delete := [{"verb": "delete", "group": "ray.io", "resource": "rayclusters"}]
	findings({}, true, delete, "1.8.0") == asking_for("delete rayclusters")
	findings({}, true, delete, "1.7.0") == set()
	findings({}, true, delete, "") == set()
}
