package property

import (
	"math"
	"slices"
	"strings"
)

// likelihood is how often, in percent, an optional field is set. The fields that decide
// whether a pod starts are common; every other field of the schema turns up now and then.
func likelihood(field string) int {
	switch field {
	case "spec", "image":
		return 95
	case "rayClusterSpec", "rayClusterConfig", "workerGroupSpecs", "name", "reference", "collectorOptions",
		"nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "matchExpressions", "values":
		return 80
	case "imagePullSecrets", "enableInTreeAutoscaling", "replicas", "jobDeploymentStatus":
		return 50
	case "serviceAccountName", "serviceAccount", "autoscalerOptions", "imagePullPolicy", "pullPolicy", "submissionMode",
		"submitterPodTemplate", "minReplicas", "maxReplicas", "rayVersion":
		return 30
	case "initContainers", "volumes", "volumeMounts", "nodeSelector", "affinity", "historyServerOptions", "clusterSelector",
		"suspend", "idleSuspend", "numOfHosts", "status":
		return 15
	case "managedBy":
		return 5
	default:
		return 1
	}
}

// texts are the values of a string field, in a parent field: usual ones, odd ones and extreme ones.
func texts(parent, field string) []string {
	switch {
	case field == "image" || field == "reference":
		return images()
	case field == "name" && parent == "imagePullSecrets":
		return []string{"login", "login", "stale", "other", "", strings.Repeat("s", 253)}
	case field == "name":
		return []string{"ray", "logs", "model", "autoscaler", "oauth-proxy", "ray-job-submitter", ""}
	case parent == "nodeSelector" || field == "values":
		return []string{"amd64", "arm64", "linux", "windows", ""}
	case parent == "clusterSelector":
		return []string{"shared", "shared", ""}
	}
	if known, ok := map[string][]string{
		"serviceAccountName":  accounts(),
		"serviceAccount":      accounts(),
		"groupName":           {"cpu", "gpu", "tpu", "small", "large", "", "a/b~c"},
		"imagePullPolicy":     {"Always", "IfNotPresent", "Never", ""},
		"pullPolicy":          {"Always", "IfNotPresent", "Never", ""},
		"submissionMode":      {"K8sJobMode", "K8sJobMode", "HTTPMode", "InteractiveMode", "SidecarMode", "Unheard"},
		"managedBy":           {"ray.io/kuberay-operator", "kueue.x-k8s.io/multikueue"},
		"rayVersion":          {"2.52.0", "2.9", "nightly", "", "99999999999999999999.0.0"},
		"jobDeploymentStatus": {"Initializing", "Running", "Complete", "Failed"},
		"key":                 keys("nodeSelector"),
		"operator":            {"In", "In", "NotIn", "Exists", "DoesNotExist", "Gt"},
	}[field]; ok {
		return known
	}
	return []string{"", "text", "true", "0", "%s %d", "line\nbreak", "日本語", `"quoted" \ [x]`}
}

// keys are those of a map field.
func keys(field string) []string {
	switch field {
	case "nodeSelector":
		return []string{"kubernetes.io/arch", "kubernetes.io/arch", "beta.kubernetes.io/arch", "kubernetes.io/os", "pool"}
	case "clusterSelector":
		return []string{"ray.io/cluster", "ray.io/cluster", "ray.io/cluster", "team"}
	default:
		return []string{"cpu", "a/b", "spec", "image"}
	}
}

func images() []string {
	digest := "@sha256:" + strings.Repeat("ab", 32)
	valid := []string{
		"private.test/team/ray:2.52.0", "private.test/team/ray:2.52.0", "private.test/team/ray:2.52.0", "public.test/open/tools",
		"rayproject/ray:2.52.0-py311", "rayproject/ray:2.9.0-py39-gpu-aarch64", "rayproject/ray-ml:latest", "stream:stable", "ray",
		"image-registry.openshift-image-registry.svc:5000/ml/stream:stable", "localhost:5000/ray" + digest, "public.test/ray:latest" + digest,
	}
	return append(slices.Repeat(valid, 4),
		"", " ray ", ":", "@", "Upper/Case", "{{ .Values.image }}", "a[b*", "%s", "line\nbreak", "日本語", strings.Repeat("long/", 400)+"ray",
	)
}

func accounts() []string {
	return []string{
		"trainer", "trainer", "default", "", "3d-team", "train-oauth-proxy", "train-oauth-proxy-2dc97135",
		strings.Repeat("a", 50), "x" + strings.Repeat("a", 50), "cut-before-a-dash-" + strings.Repeat("b", 49), "cut.7" + strings.Repeat("c", 49),
	}
}

func objectNames() []string {
	return []string{"train", "train", "7b", strings.Repeat("n", 50), "ab-" + strings.Repeat("n", 50), "abc-" + strings.Repeat("n", 49)}
}

func integers() []int64 { return []int64{0, 0, 1, 1, 1, 2, 5, -1, math.MaxInt32} }
