# METADATA
# description: Which ServiceAccount a pod runs as, and which operator creates it if the user does not.
package lib.accounts

import data.lib.fields

# The API server falls back on the deprecated field.
declared(spec) := spec.serviceAccountName if {
	is_string(spec.serviceAccountName)
	spec.serviceAccountName != ""
} else := spec.serviceAccount if {
	is_string(spec.serviceAccount)
	spec.serviceAccount != ""
} else := "default"

# The account is "" where it is named after a cluster whose name is not chosen yet.
of_head(ray, cluster, spec) := {"account": name, "creator": "openshift-ai", "displaced": declared(spec)} if {
	ray.metadata.annotations["odh.ray.io/secure-trusted-network"] == "true"
	name := _named_after_cluster(ray, "-oauth-proxy-sa")
} else := {"account": name, "creator": "kuberay", "displaced": declared(spec)} if {
	cluster.enableInTreeAutoscaling == true
	fields.text(spec, "serviceAccountName") == ""
	name := _shortened(_named_after_cluster(ray, ""))
} else := {"account": name, "creator": ""} if {
	cluster.enableInTreeAutoscaling == true
	name := _shortened(spec.serviceAccountName)
	name != spec.serviceAccountName
} else := {"account": spec.serviceAccountName, "creator": "codeflare", "displaced": "default"} if {
	set_by_codeflare(spec)
} else := {"account": declared(spec), "creator": ""}

set_by_codeflare(spec) if {
	regex.match(`-oauth-proxy(-[0-9a-f]{8})?$`, spec.serviceAccountName)
	some container in spec.containers
	container.name == "oauth-proxy"
}

# With autoscaling KubeRay keeps the last 50 bytes, and turns a leading digit or mark into "r".
_shortened(name) := regex.replace(substring(name, max([0, count(name) - 50]), -1), `^[0-9\p{P}]`, "r")

# A RayJob's or RayService's cluster gets a random name.
_named_after_cluster(ray, suffix) := concat("", [ray.metadata.name, suffix]) if {
	ray.kind == "RayCluster"
	fields.text(ray.metadata, "name") != ""
} else := ""

# Webhooks for RayClusters have yet to see the cluster: a parent creates it later, or the API server has given it no uid so far.
awaits_webhooks(ray) if ray.kind != "RayCluster"

awaits_webhooks(ray) if not ray.metadata.uid

# For each operator that would replace the head's account, the names that it may choose. Only a lookup can tell which is installed.
swaps(ray, creator) := {"openshift-ai": _openshift_ai_names(ray)} if {
	creator == "openshift-ai"
} else := {"openshift-ai": _openshift_ai_names(ray), "codeflare": _codeflare_names(ray)} if {
	creator != "codeflare"
	awaits_webhooks(ray)
} else := {}

_openshift_ai_names(ray) := [name |
	some suffix in ["-oauth-proxy-sa", "-oidc-proxy-sa"]
	name := _named_after_cluster(ray, suffix)
	name != ""
]

# CodeFlare adds the hash from 1.8 on.
_codeflare_names(ray) := [sprintf("%s-%s", [name, substring(hash, 0, 8)]), name] if {
	name := _named_after_cluster(ray, "-oauth-proxy")
	name != ""
	hash := crypto.sha256(concat("", ["codeflare-raycluster-controller", name]))
} else := []
