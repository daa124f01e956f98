package lib.stuck_pulls_test

import data.fixture as f
import data.stuck_scene as s

failing(role, message) := s.pod(role, s.container({"waiting": "ErrImagePull", "message": message}), {})

pull_failed(subject, role, text, path) := s.only_about_pod(subject, role, s.image, {
	"code": "pull-failed",
	"text": text,
	"path": array.concat(path, ["containers", 0, "image"]),
	"cause": s.image,
	"explained_by": {
		"image-invalid", "image-not-found", "pull-unauthorized", "secret-not-inherited", "secret-undecodable",
		"registry-blocked", "platform-mismatch", "image-incomplete", "image-unusable", "download-refused", "image-not-loaded",
		"imagestream-unresolved", "imagestream-tag-missing", "imagestream-import-failed", "imagestream-pull-forbidden",
		"image-only-cached",
	},
})

head_fails(ending) := pull_failed(s.cluster, "head", sprintf("pod head (head) cannot pull reg.test/ray:2.52.0: %s", [ending]), s.head_path)

test_a_pull_fails if {
	head := failing("head", "rpc error: code = NotFound desc = manifest unknown")
	s.found_in_pods(s.cluster, [head]) == head_fails("manifest unknown. Correct the name or push the image.")
	s.found_in_pods(s.cluster, [s.pod("head", s.container({"waiting": "ContainerCreating"}), {"events": [s.normal("Pulling", 60)]})]) == set()
}

test_during_the_back_off_the_error_is_in_an_event if {
	state := s.container({"waiting": "ImagePullBackOff", "message": sprintf("Back-off pulling image %q", [s.image])})
	events := [s.warning("Failed", `Failed to pull image "other": x509`, 10), s.warning("Failed", sprintf("Failed to pull image %q: toomanyrequests", [s.image]), 20)]
	s.found_in_pods(s.cluster, [s.pod("head", state, {"events": events})]) == head_fails("toomanyrequests. The registry limits pulls: use a pull secret or a mirror.")
}

test_the_kubelet_gives_a_decoding_error_as_the_reason if {
	head := s.pod("head", s.container({"waiting": "illegal base64 data"}), {})
	s.found_in_pods(s.cluster, [head]) == head_fails("illegal base64 data. A pull secret of the pod cannot be decoded: recreate it.")
}

refused_worker(subject, fix) := pull_failed(subject, "worker", sprintf(`pod worker (worker group "gpu") cannot pull reg.test/ray:2.52.0: unauthorized. %s.`, [fix]), s.worker_path)

test_a_worker_is_told_of_the_heads_secret if {
	subject := f.cluster(f.listing(["login"]), {"workerGroupSpecs": [f.group("gpu", {})]})
	pods := [s.ready_head, failing("worker", "unauthorized")]
	s.found_in_pods(subject, pods) == refused_worker(subject, `The head lists "login", and pods do not share pull secrets`)
	s.found_in_pods(s.cluster, pods) == refused_worker(s.cluster, "Check the name, and that the pod has a pull secret for that registry")
}

test_the_default_submitter_lacks_the_heads_secret if {
	job := f.job(f.listing(["login"]), {})
	text := concat(" ", [
		"pod submitter (submitter) cannot pull reg.test/ray:2.52.0: unauthorized.",
		"The default submitter takes the head's image but not its secrets: add a submitterPodTemplate that lists them.",
	])
	path := ["spec", "rayClusterSpec", "headGroupSpec", "template", "spec"]
	s.found_in_pods(job, [s.ready_head, failing("submitter", "unauthorized")]) == pull_failed(job, "submitter", text, path)
}

test_the_spec_names_another_image if {
	subject := f.cluster(f.running("reg.test/ray:new"), {})
	text := concat(" ", [
		"pod head (head) cannot pull reg.test/ray:2.52.0: manifest unknown.",
		"The spec names another image, so a webhook changed it, or the pod is older than the spec and must be deleted.",
	])
	s.found_in_pods(subject, [failing("head", "manifest unknown")]) == pull_failed(subject, "head", text, s.head_path)
}
