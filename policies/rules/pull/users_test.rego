package lib.pull_users_test

import data.fixture as f
import data.lib.pull

findings(security, user, openshift) := found if {
	world := object.union(f.pulls({"user": user}), {"cluster": {"openshift": openshift}})
	found := pull.findings with input as f.scene(f.create(f.cluster({"securityContext": security}, {})), world, {}) with external_data as f.provider
}

because(why) := {f.finding({
	"code": "image-runs-as-root",
	"severity": "warning",
	"text": sprintf(`head cannot start container "ray": it has runAsNonRoot, and %s. %s`, [why, "Set runAsUser to a number other than 0, such as 1000 for Ray's images."]),
	"cause": why,
	"path": ["spec", "headGroupSpec", "template", "spec", "containers", 0, "securityContext"],
	"image": "reg.test/ray:2.52.0",
	"placeholder": false,
	"identity": {"code": "image-runs-as-root", "component": "", "role": "head", "group": "", "image": "reg.test/ray:2.52.0"},
})}

test_the_images_user_counts_only_where_the_kubelet_checks_it if {
	findings({"runAsNonRoot": true}, "root", false) == because("reg.test/ray:2.52.0 runs as root")
	findings({"runAsNonRoot": true}, "named", false) == because("reg.test/ray:2.52.0 runs as a user name, which the kubelet cannot tell from root")
	findings({"runAsNonRoot": true, "runAsUser": 0}, "numeric", false) == because("runAsUser is 0")
	findings({"runAsNonRoot": true}, "numeric", false) == set()
	findings({"runAsNonRoot": true}, "", false) == set()
	findings({"runAsNonRoot": true, "runAsUser": 1000}, "root", false) == set()
	findings({"runAsNonRoot": true}, "root", true) == set()
	findings({}, "root", false) == set()
}
