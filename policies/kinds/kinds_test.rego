package kinds_test

import data.fixture as f

judge(review, world) := found if {
	found := data.raygate.violation with input as f.scene(review, world, {}) with external_data as f.provider
}

missing := f.pulls({"outcome": "not-found"})

stream := f.pulls({
	"outcome": "unauthorized",
	"stream": {"namespace": "ml", "name": "ray", "tag": "2", "state": "present", "pullSpec": "reg.test/ray@sha256:1", "resolved": "works"},
})

wrapper(templates) := {
	"apiVersion": "workload.codeflare.dev/v1beta2",
	"kind": "AppWrapper",
	"metadata": {"name": "queued", "namespace": "ml"},
	"spec": {"components": [{"template": template} | some template in templates]},
}

secret := {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "regcred"}}

wrapped_image := sprintf("spec.components[1].template.%s", [f.head_image])

test_a_wrapped_cluster_is_judged_at_its_nested_path if {
	subject := wrapper([secret, f.cluster({}, {})])
	f.brief(judge(f.create(subject), missing)) == f.only("error", "image-not-found", wrapped_image)
	judge(f.create(subject), {}) == set()
}

test_a_wrapped_cluster_is_repaired_at_its_nested_path if {
	subject := wrapper([secret, f.cluster(f.running("ray:2"), {})])
	repaired := f.patched(subject, judge(f.repairing(f.create(subject)), stream))
	repaired.spec == wrapper([secret, f.cluster(f.running("reg.test/ray@sha256:1"), {})]).spec

	# Applying the original again brings the repair back, whatever the stream now holds.
	again := f.patched(subject, judge(f.repairing(f.update(repaired, subject)), missing))
	again.spec == repaired.spec
}

test_a_secret_in_the_same_wrapper_excuses_a_refusal if {
	world := f.pulls({"outcome": "unauthorized", "secrets": [{"name": "regcred", "state": "missing"}]})
	cluster := f.cluster(f.listing(["regcred"]), {})
	f.brief(judge(f.create(wrapper([secret, cluster])), world)) == f.only("warning", "pull-unauthorized", wrapped_image)

	other := object.union(secret, {"metadata": {"name": "other"}})
	{"severity": "error", "code": "pull-unauthorized", "field": wrapped_image} in f.brief(judge(f.create(wrapper([other, cluster])), world))
}

test_a_wrapper_without_ray_asks_nothing if {
	review := f.create(wrapper([secret]))
	data.raygate.violation == set() with input as f.scene(review, {}, {}) with external_data as f.scripted
}

test_a_queue_may_resume_a_broken_wrapper if {
	resumed := wrapper([secret, f.cluster({}, {})])
	judge(f.update(object.union(resumed, {"spec": {"suspend": true}}), resumed), missing) == set()
}

notebook(spec, annotations) := {
	"apiVersion": "kubeflow.org/v1",
	"kind": "Notebook",
	"metadata": {"name": "ray", "namespace": "ml", "annotations": annotations},
	"spec": {"template": f.template(spec)},
}

notebook_image := "spec.template.spec.containers[0].image"

test_a_notebook_gets_the_rules_on_pulls_and_streams if {
	subject := notebook(f.running("ray:2"), {})
	f.brief(judge(f.create(subject), missing)) == f.only("error", "image-not-found", notebook_image)
	f.patched(subject, judge(f.create(subject), stream)) != subject
}

test_a_notebook_needs_no_operator if {
	judge(f.create(notebook({}, {})), {"finalizerRBAC": {"rayclusters": {"discovery": "none"}}}) == set()
}

trigger(field) := {"image.openshift.io/triggers": json.marshal([{"from": {"kind": "ImageStreamTag", "name": "ray:2"}, "fieldPath": field}])}

test_an_image_that_a_trigger_governs_is_never_denied_or_repaired if {
	every field in [`spec.template.spec.containers[?(@.name=="ray")].image`, "spec.template.spec.containers[0].image"] {
		every world in [missing, stream, f.pulls({"outcome": "invalid"})] {
			judge(f.repairing(f.create(notebook(f.running(" "), trigger(field)))), world) == set()
		}
	}
}

test_a_trigger_covers_only_its_own_field if {
	every annotations in [trigger(`spec.template.spec.containers[?(@.name=="other")].image`), {"image.openshift.io/triggers": "["}] {
		f.brief(judge(f.create(notebook({}, annotations)), missing)) == f.only("error", "image-not-found", notebook_image)
	}
}

test_a_stopped_notebook_only_warns if {
	stopped := notebook({}, {"kubeflow-resource-stopped": "2026-01-01T00:00:00Z"})
	f.brief(judge(f.create(stopped), missing)) == f.only("warning", "image-not-found", notebook_image)

	starting := notebook({}, {"kubeflow-resource-stopped": "odh-notebook-controller-lock"})
	f.brief(judge(f.create(starting), missing)) == f.only("error", "image-not-found", notebook_image)
}

test_open_data_hubs_account_lacks_the_default_accounts_secret if {
	containers := [{"name": "ray", "image": "reg.test/ray:2"}, {"name": "kube-rbac-proxy", "image": "reg.test/proxy:1"}]
	subject := notebook({"containers": containers}, {"notebooks.opendatahub.io/inject-auth": "true"})
	world := {"pulls": [{
		"when": {"account": "ray", "newAccount": true, "otherAccounts": ["default"]},
		"answer": {"outcome": "unauthorized", "wouldWork": [{"secret": "regcred", "account": "default"}]},
	}]}
	found := judge(f.create(subject), world)
	f.brief(found) == f.only("error", "secret-not-inherited", "spec.template.spec.imagePullSecrets")
	f.patched(subject, found).spec.template.spec.imagePullSecrets == [{"name": "regcred"}]
}

taking(secret) := {"containers": [{"name": "ray", "image": "reg.test/ray:2", "envFrom": [{"secretRef": {"name": secret}}]}]}

without(secret) := {"reference": {secret: {"state": "missing"}}}

lacking := f.only("warning", "reference-missing", "spec.template.spec.containers[0].envFrom[0]")

test_a_notebook_is_told_what_it_lacks_when_it_is_created_or_edited if {
	subject := notebook(taking("hub"), {})
	f.brief(judge(f.create(subject), without("hub"))) == lacking
	f.brief(judge(f.update(notebook(taking("other"), {}), subject), without("hub"))) == lacking
	judge(f.update(subject, f.annotated(subject, {"kubeflow-resource-stopped": "now"})), without("hub")) == set()
}

test_what_open_data_hub_creates_for_a_notebook_is_not_missing if {
	every secret, annotation in {"ray-tls": "inject-oauth", "ray-oauth-client": "inject-oauth", "ray-kube-rbac-proxy-tls": "inject-auth"} {
		annotations := {sprintf("notebooks.opendatahub.io/%s", [annotation]): "true"}
		judge(f.create(notebook(taking(secret), annotations)), without(secret)) == set()
	}
	judge(f.create(notebook(taking("ds-pipeline-config"), {})), without("ds-pipeline-config")) == set()
	f.brief(judge(f.create(notebook(taking("ray-tls"), {})), without("ray-tls"))) == lacking
}
