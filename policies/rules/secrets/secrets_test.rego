package lib.secrets_test

import data.fixture as f
import data.lib.secrets

judge(ray, world) := f.outline(found) if {
	found := secrets.findings with input as f.scene(f.create(ray), world, {}) with external_data as f.provider
}

on_head(severity, code, field) := f.only(severity, code, concat(".", [f.head, field]))

listed := f.cluster(f.listing(["good", "s"]), {})

secret(state, more) := f.pulls(object.union({"secrets": [{"name": "good", "state": "usable"}, {"name": "s", "state": state}]}, more))

test_secret_states if {
	judge(listed, secret("usable", {})) == set()
	judge(listed, secret("unknown", {})) == set()
	judge(listed, secret("missing", {})) == on_head("warning", "secret-missing", "imagePullSecrets[1]")
	judge(listed, secret("wrong-type", {})) == on_head("warning", "secret-ignored", "imagePullSecrets[1]")
	judge(f.cluster({}, {}), secret("missing", {})) == on_head("warning", "secret-missing", "serviceAccountName")
}

test_an_undecodable_secret_fails_only_a_pod_that_pulls if {
	judge(listed, secret("undecodable", {"outcome": "bad-secret"})) == on_head("error", "secret-undecodable", "imagePullSecrets[1]")
	every pull in [{"outcome": "skipped"}, {"outcome": "bad-secret", "onNode": true}] {
		judge(listed, secret("undecodable", pull)) == on_head("warning", "secret-undecodable", "imagePullSecrets[1]")
	}
}

test_mountable_secrets if {
	account := {"state": "present", "enforcesMountable": true, "secrets": [{"name": "good"}]}
	judge(listed, f.pulls({"account": account})) == on_head("error", "secret-not-mountable", "imagePullSecrets[1]")
	judge(f.cluster(f.listing(["good"]), {}), f.pulls({"account": account})) == set()
}

no_account := f.pulls({"account": {"state": "missing"}})

test_only_accounts_left_to_the_user_can_be_missing if {
	judge(f.cluster({"serviceAccountName": "x"}, {}), no_account) == on_head("warning", "account-missing", "serviceAccountName")
	judge(f.cluster({}, {}), no_account) == set()
	judge(f.cluster({}, {"enableInTreeAutoscaling": true}), no_account) == set()
}

mutated(version, names, more) := f.annotated(f.cluster(head, more), {"ray.openshift.ai/version": version}) if {
	head := object.union(f.listing(names), {
		"serviceAccountName": "train-oauth-proxy-2dc97135",
		"containers": [{"name": "ray", "image": "ray"}, {"name": "oauth-proxy", "image": "proxy"}],
	})
}

openshift(more) := object.union(no_account, {"cluster": object.union({"openshift": true}, more)})

loop(severity) := on_head(severity, "codeflare-restart-loop", "imagePullSecrets")

test_the_loop_by_version if {
	every version in ["1.6.0", "1.13.0", "1.12.0-abc-dirty"] {
		judge(mutated(version, ["s"], {}), openshift({})) == loop("error")
	}
	every version in ["1.5.0", "1.14.0", "1.14.0-abc"] {
		judge(mutated(version, ["s"], {}), openshift({})) == set()
	}
	every version in ["UNKNOWN", "2.7.0"] {
		judge(mutated(version, ["s"], {}), openshift({})) == loop("warning")
	}
	judge(mutated("1.12.0", ["s"], {}), openshift({"codeflare": {"version": "1.15.0", "oauth": true}})) == set()
}

test_the_loop_needs_every_condition if {
	looping := mutated("1.12.0", ["s"], {})
	judge(mutated("1.12.0", [], {}), openshift({})) == set()
	judge(mutated("1.12.0", ["s"], {"suspend": true}), openshift({})) == loop("warning")
	judge(looping, openshift({"noInternalRegistry": true})) == set()
	judge(looping, openshift({"codeflare": {"version": "1.12.0", "oauth": false}})) == set()
	judge(looping, no_account) == on_head("warning", "account-missing", "serviceAccountName")
	judge(f.annotated(listed, looping.metadata.annotations), openshift({})) == set()
	judge(looping, object.union(openshift({}), f.pulls({"account": {"state": "present", "secrets": [{"name": "s"}]}}))) == set()
	judge(looping, object.union(openshift({}), f.pulls({"account": {"state": "present", "secrets": [{"name": "t"}]}}))) == loop("error")
}

under_codeflare(version) := object.union(
	openshift({"codeflare": {"version": version, "oauth": true}}),
	f.pulls({"swappedBy": "codeflare", "account": {"state": "missing"}}),
)

test_the_loop_is_predicted_on_a_parent if {
	job := f.job(f.listing(["s"]), {})
	judge(job, under_codeflare("1.12.0")) == f.only("error", "codeflare-restart-loop", "spec.rayClusterSpec.headGroupSpec.template.spec.imagePullSecrets")
	judge(job, under_codeflare("1.14.0")) == set()
}

test_a_name_too_long_for_codeflares_account_is_predicted if {
	job := f.job({}, {"submissionMode": "HTTPMode", "rayClusterSpec": {"enableInTreeAutoscaling": true}})
	judge(object.union(job, {"metadata": {"name": "a23456789-123456789-123"}}), under_codeflare("1.14.0")) == set()
	judge(object.union(job, {"metadata": {"name": "a23456789-123456789-1234"}}), under_codeflare("1.14.0")) == f.only("warning", "account-missing", "spec.rayClusterSpec.headGroupSpec.template.spec.serviceAccountName")
}

test_older_kuberay_leaves_less_room_for_a_name if {
	job := object.union(f.job({}, {"submissionMode": "HTTPMode", "rayClusterSpec": {"enableInTreeAutoscaling": true}}), {"metadata": {"name": "a23456789-123"}})
	judge(job, object.union(under_codeflare("1.14.0"), {"cluster": {"kuberay": "1.4.0"}})) == set()
	count(judge(job, object.union(under_codeflare("1.14.0"), {"cluster": {"kuberay": "1.3.2"}}))) == 1
}

test_a_mended_openshift_ai_is_not_told_of_the_loop if {
	head := mutated("UNKNOWN", ["s"], {})
	judge(head, openshift({"codeflare": {"platformVersion": "2.16.1", "oauth": true}})) == loop("warning")
	judge(head, openshift({"codeflare": {"platformVersion": "2.19.0", "oauth": true}})) == set()
}

test_an_unreadable_cluster_does_not_hide_the_loop if {
	unread := openshift({"detail": "may not list Deployments"})
	{found.severity | some found in judge(f.job(f.listing(["s"]), {}), unread)} == {"warning"}
	judge(f.job({}, {}), unread) == set()
}

test_a_namesake_keeps_kuberay_from_creating_the_shortened_account if {
	name := "abcde-123456789-123456789-123456789-123456789-12345"
	long := object.union(f.cluster({}, {"enableInTreeAutoscaling": true}), {"metadata": {"name": name}})
	judge(long, object.union(no_account, {"serviceAccount": {"state": "present"}})) == on_head("warning", "account-missing", "serviceAccountName")
	judge(long, object.union(no_account, {"serviceAccount": {"state": "missing"}})) == set()
}
