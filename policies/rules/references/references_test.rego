package lib.references_test

import data.fixture as f

judge(subject, world) := found if {
	found := data.raygate.violation with input as f.scene(f.create(subject), world, {}) with external_data as f.provider
}

taking(name) := {"containers": [{"name": "ray", "image": "reg.test/ray:2.52.0", "envFrom": [{"secretRef": {"name": name}}]}]}

secret(name, answer) := {"reference": {name: answer}}

missing := {"state": "missing"}

warned := f.only("warning", "reference-missing", sprintf("%s.containers[0].envFrom[0]", [f.head]))

test_what_is_on_its_way_is_not_missing if {
	subject := f.cluster(taking("hub"), {})
	f.brief(judge(subject, secret("hub", missing))) == warned
	f.brief(judge(subject, secret("hub", {"state": "missing", "producer": {"kind": "SealedSecret"}}))) == warned
	f.brief(judge(subject, secret("hub", {"state": "missing", "producer": {"kind": "SealedSecret", "name": "hub", "failing": true}}))) == warned
	judge(subject, secret("hub", {"state": "missing", "producer": {"kind": "SealedSecret", "name": "hub"}})) == set()

	synced := object.union(taking("hub"), {"volumes": [{"name": "vault", "csi": {"driver": "secrets-store.csi.k8s.io"}}]})
	judge(f.cluster(synced, {}), secret("hub", missing)) == set()
}

test_an_absent_secret_is_named_although_a_kind_could_not_be_listed if {
	[message] := sort(f.messages(judge(f.cluster(taking("hub"), {}), secret("hub", {"state": "missing", "producer": {"kind": "Service"}}))))
	startswith(message, `reference-missing: head cannot start: Secret "hub" does not exist`)
	contains(message, "unless one of the Services, which could not be listed, asks for it.")
}

test_the_heads_own_service_may_ask_for_a_certificate if {
	asks := {"service.beta.openshift.io/serving-cert-secret-name": "tls"}
	every spec in [{"headServiceAnnotations": asks}, {"headGroupSpec": {"headService": {"metadata": {"annotations": asks}}}}] {
		judge(f.cluster(taking("tls"), spec), secret("tls", missing)) == set()
		f.brief(judge(f.cluster(taking("hub"), spec), secret("hub", missing))) == warned
	}
}

test_what_an_operator_creates_is_not_missing if {
	judge(f.cluster(taking("train"), {"authOptions": {"mode": "token"}}), secret("train", missing)) == set()
	f.brief(judge(f.cluster(taking("train"), {"authOptions": {"mode": "disabled"}}), secret("train", missing))) == warned
	judge(f.cluster(taking("ca-secret-train"), {}), secret("ca-secret-train", missing)) == set()
	f.brief(judge(f.cluster(taking("ca-secret"), {}), secret("ca-secret", missing))) == warned
}

test_an_appwrapper_may_bring_it if {
	components := [{"template": f.cluster(taking("hub"), {})}, {"template": {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "hub"}}}]
	wrapper := {"apiVersion": "workload.codeflare.dev/v1beta2", "kind": "AppWrapper", "metadata": {"name": "a"}, "spec": {"components": components}}
	judge(wrapper, secret("hub", missing)) == set()
	count(judge(json.remove(wrapper, ["spec/components/1"]), secret("hub", missing))) == 1
}

test_an_appwrapper_may_bring_what_asks_for_it if {
	every producer in [
		{"kind": "Certificate", "metadata": {"name": "a"}, "spec": {"secretName": "tls"}},
		{"kind": "Service", "metadata": {"name": "a", "annotations": {"service.alpha.openshift.io/serving-cert-secret-name": "tls"}}},
	] {
		every name, findings in {"tls": 0, "hub": 1} {
			spec := {"components": [{"template": f.cluster(taking(name), {})}, {"template": producer}]}
			wrapper := {"apiVersion": "workload.codeflare.dev/v1beta2", "kind": "AppWrapper", "metadata": {"name": "a"}, "spec": spec}
			count(judge(wrapper, secret(name, missing))) == findings
		}
	}
}

test_partial_files_are_quiet_and_a_failed_read_is_not if {
	judge(f.cluster(taking("hub"), {}), secret("hub", {"state": "not-given"})) == set()
	f.brief(judge(f.cluster(taking("hub"), {}), secret("hub", {"state": "unknown", "detail": "no right"}))) == f.only("warning", "start-unverified", "metadata")
}

test_options_refer_to_objects_too if {
	options := {"gcsFaultToleranceOptions": {"redisPassword": {"valueFrom": {"secretKeyRef": {"name": "redis", "key": "password"}}}}}
	found := judge(f.cluster({}, options), secret("redis", {"state": "present", "missingKeys": ["password"]}))
	f.brief(found) == f.only("warning", "reference-missing", "spec.gcsFaultToleranceOptions.redisPassword")
}

test_references_past_the_limit_are_not_passed_in_silence if {
	volumes := [{"name": "a", "persistentVolumeClaim": {"claimName": sprintf("c%d", [i])}} | some i in numbers.range(0, data.lib.limits.references)]
	f.brief(judge(f.cluster({"volumes": volumes}, {}), {})) == f.only("warning", "start-unverified", "metadata")
}
