package lib.pull_test

import data.fixture as f

run(review, world, parameters) := found if {
	found := data.raygate.violation with input as f.scene(review, world, parameters) with external_data as f.provider
}

judge(ray, world) := run(f.create(ray), world, {})

plain := f.cluster({}, {})

on_head(severity, code) := f.only(severity, code, f.head_image)

says(found, text) if {
	count(found) == 1
	some one in found
	contains(substring(one.msg, 0, 253), text)
}

test_a_working_image_gives_nothing if judge(plain, {}) == set()

test_outcomes if {
	every outcome, expected in {
		"invalid": on_head("error", "image-invalid"),
		"not-found": on_head("error", "image-not-found"),
		"blocked": on_head("error", "registry-blocked"),
		"unauthorized": on_head("error", "pull-unauthorized"),
		"unknown": on_head("warning", "pull-unverified"),
		"skipped": set(),
	} {
		f.brief(judge(plain, f.pulls({"outcome": outcome}))) == expected
	}
}

# The finding of the rules on secrets for one that the pod gets from its account.
on_account(severity, code) := f.only(severity, code, sprintf("%s.serviceAccountName", [f.head]))

test_an_undecodable_secret_is_left_to_the_rules_on_secrets if {
	answer := {"outcome": "bad-secret", "secrets": [{"name": "s", "state": "undecodable"}]}
	f.brief(judge(plain, f.pulls(answer))) == on_account("error", "secret-undecodable")
}

test_a_blocked_pull_gets_the_fix_for_what_blocks_it if {
	says(judge(plain, f.pulls({"outcome": "blocked"})), "change registrySources")
	says(judge(plain, f.pulls({"outcome": "blocked", "mirrorsOnly": true})), "Name the image as its mirror set does")
}

test_a_pull_that_no_registry_was_asked_about_is_marked if {
	unverified := {"code": "pull-unverified", "severity": "warning", "field": f.head_image}
	every more in [{}, {"notAsked": true}] {
		[found.details | some found in judge(plain, f.pulls(object.union({"outcome": "unknown"}, more)))] == [object.union(unverified, more)]
	}
}

test_a_missing_tag_names_its_neighbours if {
	says(judge(plain, f.pulls({"outcome": "not-found", "nearTags": ["2.52.1", "2.51.0"]})), "Did you mean 2.52.1 or 2.51.0?")
}

refusal(more) := judge(plain, f.pulls(object.union({"outcome": "unauthorized"}, more)))

# A secret that is missing or ignored also gets a warning of its own.
denial(more) := {found | some found in refusal(more); found.details.severity == "error"}

test_a_refusal_names_its_cause if {
	says(denial({}), "the pod has no pull secret for it")
	says(denial({"secrets": [{"name": "s", "state": "missing"}]}), `Secret "s" does not exist in namespace "ml"`)
	says(denial({"secrets": [{"name": "s", "state": "wrong-type", "type": "Opaque"}]}), "has type Opaque")
	says(denial({"secrets": [{"name": "s", "state": "usable", "flaw": "creds-store"}]}), "credsStore")
	says(denial({"secrets": [{"name": "s", "state": "usable", "hosts": ["reg.test:443"]}]}), "cover reg.test:443, not reg.test")
	says(denial({"secrets": [{"name": "s", "state": "usable", "flaw": "newline"}], "refused": ["s"]}), "line break")
	says(denial({"secrets": [{"name": "x", "state": "missing"}, {"name": "s", "state": "usable"}], "refused": ["s"]}), `refuses Secret "s"`)
}

test_nodes_may_have_a_way_in if {
	every access in ["cloud", "global-secret", "mirror", "short-name"] {
		f.brief(refusal({"nodeAccess": access})) == on_head("warning", "pull-unverified")
	}
	refusal({"nodeAccess": "declared"}) == set()
	every access in ["cloud", "declared"] {
		f.brief(refusal({"nodeAccess": access, "outcome": "not-found"})) == on_head("error", "image-not-found")
	}
}

with_policy(policy) := {"containers": [{"name": "ray", "image": "reg.test/ray:2.52.0", "imagePullPolicy": policy}]}

test_a_held_image_helps_unless_always_pulled if {
	held := f.pulls({"outcome": "not-found", "onNode": true})
	f.brief(judge(plain, held)) == on_head("warning", "pull-unverified")
	f.brief(judge(f.cluster(with_policy("Always"), {}), held)) == on_head("error", "image-not-found")
}

test_containers_that_reuse_a_preloaded_image if {
	world := {"pulls": [{"when": {"pullPolicy": ""}, "answer": {"outcome": "not-found"}}]}
	judge(f.cluster(with_policy("Never"), {"enableInTreeAutoscaling": true}), world) == set()
	{found.severity | some found in f.brief(judge(f.job(with_policy("Never"), {}), world))} == {"warning"}
}

test_an_account_yet_to_come_may_bring_secrets if {
	world := f.pulls({"outcome": "unauthorized", "account": {"state": "missing"}})
	f.brief(judge(f.cluster({"serviceAccountName": "later"}, {}), world)) == on_head("warning", "pull-unverified") | on_account("warning", "account-missing")
	f.brief(judge(f.cluster({}, {"enableInTreeAutoscaling": true}), world)) == on_head("error", "pull-unauthorized")
}

test_a_dry_run_forgives_only_what_another_object_could_mend if {
	dry := object.union(f.create(plain), {"dryRun": true})
	every answer, expected in {
		{"outcome": "unauthorized"}: on_head("warning", "pull-unauthorized"),
		{"outcome": "unauthorized", "refused": ["stale"]}: on_head("warning", "pull-unauthorized"),
		{"outcome": "not-found", "unlisted": true}: on_head("warning", "image-not-found"),
		{"outcome": "not-found"}: on_head("error", "image-not-found"),
		{"outcome": "invalid"}: on_head("error", "image-invalid"),
	} {
		f.brief(run(dry, f.pulls(answer), {})) == expected
	}
	some message in f.messages(run(dry, f.pulls({"outcome": "unauthorized"}), {}))
	contains(message, "as things stand, the real apply would be denied")
}

test_a_secret_that_a_controller_is_to_create_only_warns if {
	every producer, severity in {
		{"kind": "ExternalSecret", "name": "s"}: "warning",
		{"kind": "SealedSecret"}: "warning",
		{"kind": "ExternalSecret", "name": "s", "failing": true}: "error",
	} {
		found := refusal({"secrets": [{"name": "s", "state": "missing", "producer": producer}]})
		f.brief(found) == on_head(severity, "pull-unauthorized") | on_account("warning", "secret-missing")
	}
}

test_a_404_is_no_proof_while_a_login_is_untried if {
	every more in [{"secrets": [{"name": "s", "state": "unknown"}]}, {"unanswered": true}, {"nodeAccess": "cloud"}] {
		listed := object.union({"outcome": "not-found"}, more)
		f.brief(judge(plain, f.pulls(listed))) == on_head("error", "image-not-found")
		f.brief(judge(plain, f.pulls(object.union(listed, {"unlisted": true})))) == on_head("warning", "pull-unverified")
	}
}

test_a_held_image_needs_its_secret_where_kubelets_verify if {
	held := {"outcome": "unauthorized", "onNode": true, "nodesVerify": true, "wouldWork": [{"secret": "team", "account": "default"}]}
	subject := f.cluster({}, {"enableInTreeAutoscaling": true})
	f.brief(judge(subject, f.pulls(held))) == f.only("warning", "secret-not-inherited", "spec.headGroupSpec.template.spec.imagePullSecrets")
	repaired := f.patched(subject, run(f.repairing(f.create(subject)), f.pulls(held), {}))
	repaired.spec.headGroupSpec.template.spec.imagePullSecrets == [{"name": "team"}]
}

test_codeflares_sidecar_excuses_no_invalid_name if {
	head := {"containers": [{"name": "ray", "image": "ray"}, {"name": "oauth-proxy", "image": "registry.redhat.io/Proxy"}]}
	world := {"pulls": [{"when": {"image": "registry.redhat.io/Proxy"}, "answer": {"outcome": "invalid"}}]}
	[found.details.severity | some found in judge(f.cluster(head, {}), world)] == ["error"]
}

test_istios_placeholder_is_not_an_image if {
	world := {"pulls": [{"when": {"image": "auto"}, "answer": {"outcome": "unauthorized"}}]}
	every name, errors in {"istio-proxy": 0, "sidecar": 1} {
		count(judge(f.cluster({"containers": [{"name": "ray", "image": "ray"}, {"name": name, "image": "auto"}]}, {}), world)) == errors
	}
}

test_codeflare_alone_causes_no_denial if {
	head := {"serviceAccountName": "train-oauth-proxy-2dc97135", "containers": [
		{"name": "ray", "image": "reg.test/ray:2.52.0"},
		{"name": "oauth-proxy", "image": "registry.redhat.io/proxy:1"},
	]}
	found := judge(f.cluster(head, {}), f.pulls({"outcome": "unauthorized", "account": {"state": "missing"}}))
	{one.severity | some one in f.brief(found)} == {"warning"}
}

test_a_selected_cluster_gives_the_submitter_its_image if {
	job := f.job({}, {"clusterSelector": {"ray.io/cluster": "shared"}})
	selected := {"state": "present", "image": "reg.test/ray:1", "pull": {"outcome": "not-found"}}
	f.brief(judge(job, {"rayCluster": selected})) == f.only("error", "image-not-found", "spec.clusterSelector")
	f.brief(judge(job, {"rayCluster": {"state": "missing"}})) == f.only("warning", "pull-unverified", "spec.clusterSelector")
}

arm := {"platforms": ["linux/arm64"], "siblings": {"amd64": "2.52.0"}}

requiring(terms) := {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [
{"matchExpressions": [{"key": "kubernetes.io/arch", "operator": term.operator, "values": [term.arch]}]} |
	some term in terms
]}}}}

platform(head, nodes) := f.brief(judge(f.cluster(head, {}), object.union(f.pulls(arm), {"cluster": {"openshift": false, "platforms": nodes}})))

test_platforms if {
	both := ["linux/amd64", "linux/arm64"]
	platform({"nodeSelector": {"kubernetes.io/arch": "amd64"}}, both) == on_head("error", "platform-mismatch")
	platform(requiring([{"operator": "In", "arch": "amd64"}]), both) == on_head("error", "platform-mismatch")
	platform(requiring([{"operator": "NotIn", "arch": "arm64"}]), both) == on_head("error", "platform-mismatch")
	platform(requiring([{"operator": "In", "arch": "amd64"}, {"operator": "In", "arch": "arm64"}]), both) == on_head("warning", "platform-mismatch")
	platform({}, ["linux/amd64"]) == on_head("warning", "platform-mismatch")
	platform({"nodeSelector": {"kubernetes.io/arch": "arm64"}}, both) == set()
	platform({"nodeSelector": {"pool": "graviton"}}, both) == set()
	platform({}, ["linux/arm64"]) == set()
	says(judge(plain, f.pulls(arm)), "Use the tag 2.52.0.")
}

short := f.pulls({"short": true, "repository": "docker.io/team/ray", "digest": "sha256:1"})

test_short_names_under_cri_o if {
	subject := f.cluster(f.running("team/ray:2"), {})
	says(judge(subject, object.union(short, {"cluster": {"openshift": false, "runtimes": ["cri-o://1.34.1"]}})), "Write docker.io/team/ray:2.")
	judge(subject, object.union(short, {"cluster": {"openshift": false, "runtimes": ["cri-o://1.33.9"]}})) == set()
	judge(subject, object.union(short, {"cluster": {"openshift": true, "runtimes": ["cri-o://1.34.1"]}})) == set()
}

test_pinning_is_opt_in_and_unseen_by_gatekeeper if {
	subject := f.cluster(f.running("team/ray:2"), {})
	both := {"pinDigests": true, "qualifyShortNames": true}
	run(f.create(subject), short, both) == set()
	run(f.repairing(f.create(subject)), short, {}) == set()
	f.patched(subject, run(f.repairing(f.create(subject)), short, both)).spec == f.cluster_spec(f.running("docker.io/team/ray:2@sha256:1"), {})
}

lacking(account) := {"pulls": [{
	"when": {"secrets": []},
	"answer": {"outcome": "unauthorized", "wouldWork": [{"secret": "team", "account": account}]},
}]}

test_an_autoscaling_head_gets_the_secret if {
	subject := f.cluster({}, {"enableInTreeAutoscaling": true})
	found := judge(subject, lacking("default"))
	f.brief(found) == f.only("error", "secret-not-inherited", "spec.headGroupSpec.template.spec.imagePullSecrets")
	f.patched(subject, found).spec == f.cluster_spec(f.listing(["team"]), {"enableInTreeAutoscaling": true})
}

test_no_head_secret_is_added_under_a_looping_codeflare if {
	subject := f.cluster({}, {"enableInTreeAutoscaling": true})
	looping := {"cluster": {"openshift": true, "codeflare": {"version": "1.12.0", "oauth": true}}}
	refused := {"outcome": "unauthorized", "swappedBy": "codeflare", "wouldWork": [{"secret": "team"}]}
	unread := {"cluster": {"openshift": true, "detail": "may not list Deployments"}}
	every world in [object.union(f.pulls(refused), looping), object.union(lacking("default"), unread)] {
		[one.details.severity | some one in judge(subject, world); not one.details.patch] == ["error"]
	}
}

test_another_groups_secret_is_suggested_but_not_added if {
	found := judge(f.cluster(f.listing(["team"]), {"workerGroupSpecs": [f.group("a", {})]}), lacking(""))
	[one.details.code | some one in found; not one.details.patch] == ["secret-not-inherited"]
}

job := f.job(f.listing(["team"]), {})

with_submitter := f.patched(job, judge(job, lacking("")))

test_the_default_submitter_is_written_out if {
	spec := with_submitter.spec.submitterPodTemplate.spec
	[spec.containers[0].image, spec.imagePullSecrets, spec.restartPolicy] == ["reg.test/ray:2.52.0", [{"name": "team"}], "Never"]
}

test_a_generated_submitter_follows_the_head if {
	moved := json.patch(with_submitter, [{"op": "add", "path": "/spec/rayClusterSpec/headGroupSpec/template/spec/containers/0/image", "value": "new"}])
	every applied in [moved, f.annotated(moved, {"raygate.io/repair-revision": "2"})] {
		followed := f.patched(applied, run(f.repairing(f.update(with_submitter, applied)), {}, {}))
		followed.spec.submitterPodTemplate.spec.containers[0].image == "new"
	}
}

swapped(by, cluster) := {"cluster": object.union({"openshift": true}, cluster), "pulls": [{
	"when": {"secrets": [], "headAccounts": {"codeflare": [], "openshift-ai": []}},
	"answer": {"outcome": "unauthorized", "swappedBy": by, "account": {"state": "missing"}, "wouldWork": [{"secret": "team"}]},
}]}

test_a_swap_is_predicted_on_the_parent if {
	field := "spec.rayClusterSpec.headGroupSpec.template.spec.imagePullSecrets"
	forked := judge(f.job({}, {}), swapped("openshift-ai", {}))
	f.brief(forked) == f.only("error", "secret-not-inherited", field)
	f.patched(f.job({}, {}), forked).spec == f.job(f.listing(["team"]), {}).spec
	looping := judge(f.job({}, {}), swapped("codeflare", {"codeflare": {"version": "1.12.0", "oauth": true}}))
	f.brief(looping) == f.only("warning", "secret-not-inherited", field)
	says(looping, "oc secrets link '<cluster>-oauth-proxy-<hash>' team --for=pull")
}

test_a_cluster_is_asked_about_under_the_names_that_operators_give if {
	names := {"codeflare": ["raytest-oauth-proxy-2dc97135", "raytest-oauth-proxy"], "openshift-ai": ["raytest-oauth-proxy-sa", "raytest-oidc-proxy-sa"]}
	world := {"pulls": [{"when": {"headAccounts": names}, "answer": {"outcome": "not-found"}}]}
	count(judge(object.union(plain, {"metadata": {"name": "raytest"}}), world)) == 1
	judge(object.union(plain, {"metadata": {"name": "raytest", "uid": "stored"}}), world) == set()
}

test_a_dry_run_forgives_a_name_that_a_stream_may_come_to_have if {
	dry := object.union(f.create(f.cluster(f.running("runtime:stable"), {})), {"dryRun": true})
	world := f.pulls({"outcome": "not-found"})
	f.brief(run(dry, object.union(world, {"cluster": {"openshift": true}}), {})) == on_head("warning", "image-not-found")
	f.brief(run(dry, world, {})) == on_head("error", "image-not-found")
}

test_no_pin_behind_a_tag_mirror if {
	world := object.union(f.pulls({"digest": "sha256:1", "mirrored": true}), {"cluster": {"openshift": true}})
	run(f.repairing(f.create(plain)), world, {"pinDigests": true}) == set()
}

test_a_new_group_gets_the_digest_that_the_others_have if {
	pinned := f.patched(plain, run(f.repairing(f.create(plain)), f.pulls({"digest": "sha256:old"}), {"pinDigests": true}))
	grown := object.union(pinned, {"spec": {"workerGroupSpecs": [f.group("a", {})]}})
	found := run(f.repairing(f.update(pinned, grown)), f.pulls({"digest": "sha256:new"}), {"pinDigests": true})
	f.patched(grown, found).spec.workerGroupSpecs[0].template.spec.containers[0].image == "reg.test/ray:2.52.0@sha256:old"
}

test_a_new_pull_policy_is_judged_but_not_patched if {
	held := f.pulls({"outcome": "unauthorized", "onNode": true, "wouldWork": [{"secret": "team", "account": "default"}]})
	found := run(f.repairing(f.update(plain, f.cluster(with_policy("Always"), {}))), held, {})
	[one.details.severity | some one in found; not one.details.repair] == ["error"]
}

no_data := {"pulls": [{"when": {"image": "data"}, "answer": {"outcome": "not-found"}}]}

mounting(name) := f.cluster(
	{
		"containers": [{"name": "ray", "image": "ray", "volumeMounts": [{"name": name}]}],
		"volumes": [{"name": "v", "image": {"reference": "data"}}],
	},
	{},
)

test_an_image_volume_counts_only_if_mounted if {
	every name, severity in {"v": "error", "other": "warning"} {
		[found.details.severity | some found in judge(mounting(name), no_data)] == [severity]
	}
}

test_the_update_that_mounts_a_bad_volume_is_denied if {
	[found.details.severity | some found in run(f.update(mounting("other"), mounting("v")), no_data, {})] == ["error"]
}

test_a_submitter_template_with_only_metadata_keeps_it if {
	labelled := object.union(job, {"spec": {"submitterPodTemplate": {"metadata": {"labels": {"team": "a"}}}}})
	template := f.patched(labelled, judge(labelled, lacking(""))).spec.submitterPodTemplate
	template == object.union(with_submitter.spec.submitterPodTemplate, labelled.spec.submitterPodTemplate)
}
