package lib.pods_test

import data.fixture as f
import data.lib.fields
import data.lib.kuberay
import data.lib.pods
import data.lib.workloads

pods_of(resource) := workloads.of(resource)[0].pods

outline(ray) := [outlined(pod.role, pod.account, pod.secrets, [image.image | some image in pod.images]) | some pod in pods_of(ray)]

outlined(role, account, secrets, images) := {"role": role, "account": account, "secrets": secrets, "images": images}

ray := "reg.test/ray:2.52.0"

test_each_group_has_its_own_account_and_secrets if {
	workers := {"workerGroupSpecs": [f.group("a", {"serviceAccount": "old"}), f.group("b", f.listing(["s", ""]))]}
	outline(f.cluster({"serviceAccountName": "new", "serviceAccount": "old"}, workers)) == [
		outlined("head", "new", [], [ray]),
		outlined("worker", "old", [], [ray]),
		outlined("worker", "default", ["s", ""], [ray]),
	]
}

test_autoscaling_names_the_account_after_the_cluster if {
	outline(f.cluster({"serviceAccount": "ignored"}, {"enableInTreeAutoscaling": true})) == [outlined("head", "train", [], [ray, ray])]
}

test_autoscaling_shortens_a_given_account if {
	name := "abcde-123456789-123456789-123456789-123456789-123456789"
	pods_of(f.cluster({"serviceAccountName": name}, {"enableInTreeAutoscaling": true}))[0].account == concat("", ["r", "123456789-123456789-123456789-123456789-123456789"])
}

test_autoscaler_image_counts_only_with_autoscaling if {
	options := {"autoscalerOptions": {"image": ""}}
	outline(f.cluster({}, options))[0].images == [ray]
	outline(f.cluster({}, object.union(options, {"enableInTreeAutoscaling": true})))[0].images == [ray, ""]
}

test_default_submitter_takes_only_the_heads_image if {
	outline(f.job({"serviceAccountName": "sa", "imagePullSecrets": [{"name": "s"}]}, {}))[1] == outlined("submitter", "default", [], [ray])
}

test_modes_without_a_submitter_pod if {
	unused := {"submitterPodTemplate": f.template(f.running("unused"))}
	every mode in ["HTTPMode", "InteractiveMode"] {
		outline(f.job({}, object.union(unused, {"submissionMode": mode}))) == [outlined("head", "default", [], [ray])]
	}
	outline(f.job({}, {"submissionMode": "SidecarMode"})) == [outlined("head", "default", [], [ray, ray])]
}

test_selector_leaves_only_the_submitter if {
	job := f.job({}, {"clusterSelector": {"ray.io/cluster": "shared"}})
	[submitter] := pods_of(job)
	[kuberay.selected_cluster(workloads.of(job)[0], submitter), submitter.images] == ["shared", []]
}

test_cron_job_in_both_shapes if {
	job := f.job({}, {}).spec
	paths := [fields.dotted(pods_of(f.ray("RayCronJob", {"jobTemplate": shape}))[1].path) | some shape in [job, {"spec": job}]]
	paths == ["spec.jobTemplate.submitterPodTemplate.spec", "spec.jobTemplate.spec.submitterPodTemplate.spec"]
}

test_init_containers_volumes_and_collector if {
	head := {"initContainers": [{"name": "i", "image": "init"}], "volumes": [{"name": "v", "image": {"reference": "data"}}, {"name": "e"}]}
	outline(f.cluster(head, {"historyServerOptions": {"collectorOptions": {"image": "log"}}}))[0].images == [ray, "init", "data", "log"]
}

test_nulls_in_files_count_as_absent if {
	head := {"imagePullSecrets": null, "serviceAccountName": null, "initContainers": null}
	outline(f.cluster(head, {"workerGroupSpecs": null})) == [outlined("head", "default", [], [ray])]
}

idle(group, more) := reason if {
	subject := f.cluster({}, object.union({"workerGroupSpecs": [object.union(f.group("w", {}), group)]}, more))
	reason := workloads.idle(workloads.of(subject)[0], pods_of(subject)[1])
} else := "runs"

test_idle_groups if {
	idle({"suspend": true}, {}) == "the group is suspended"
	idle({"replicas": 0}, {}) == "the group has no replicas"
	idle({"replicas": 3, "maxReplicas": 0}, {"enableInTreeAutoscaling": true}) == "the group has no replicas"
	idle({"replicas": 0, "minReplicas": 1}, {}) == "runs"
	idle({"replicas": 0}, {"enableInTreeAutoscaling": true}) == "runs"
	idle({}, {"suspend": true}) == "runs"
}

test_default_pull_policy if {
	[pods.pull_policy({"policy": "", "image": image}) | some image in ["ray", "h:5000/ray", "ray:latest", "ray:2", "ray@sha256:0"]] == ["Always", "Always", "Always", "IfNotPresent", "IfNotPresent"]
}
