package lib.pull_users_test

import data.fixture as f

warns(security, user, openshift) if {
	world := object.union(f.pulls({"user": user}), {"cluster": {"openshift": openshift}})
	found := data.raygate.violation with input as f.scene(f.create(f.cluster({"securityContext": security}, {})), world, {}) with external_data as f.provider
	{violation.details.code | some violation in found} == {"image-runs-as-root"}
}

test_the_images_user_counts_only_where_the_kubelet_checks_it if {
	warns({"runAsNonRoot": true}, "root", false)
	warns({"runAsNonRoot": true}, "named", false)
	warns({"runAsNonRoot": true, "runAsUser": 0}, "numeric", false)
	not warns({"runAsNonRoot": true}, "numeric", false)
	not warns({"runAsNonRoot": true}, "", false)
	not warns({"runAsNonRoot": true, "runAsUser": 1000}, "root", false)
	not warns({"runAsNonRoot": true}, "root", true)
	not warns({}, "root", false)
}
