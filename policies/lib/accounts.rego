# METADATA
# description: Which ServiceAccount a pod runs as, and who creates it if not the user.
package lib.accounts

import data.lib.layout

# The API server falls back on the deprecated field.
declared(spec) := spec.serviceAccountName if {
	is_string(spec.serviceAccountName)
	spec.serviceAccountName != ""
} else := spec.serviceAccount if {
	is_string(spec.serviceAccount)
	spec.serviceAccount != ""
} else := "default"

# The name is empty where it depends on a cluster name that is not chosen yet.
of_head(ray, cluster, spec) := {"name": _after_cluster(ray, "-oauth-proxy-sa"), "creator": "openshift-ai"} if {
	ray.metadata.annotations["odh.ray.io/secure-trusted-network"] == "true"
} else := {"name": shortened(_after_cluster(ray, "")), "creator": "kuberay"} if {
	cluster.enableInTreeAutoscaling == true
	layout.text(spec, "serviceAccountName") == ""
} else := {"name": name, "creator": ""} if {
	cluster.enableInTreeAutoscaling == true
	name := shortened(spec.serviceAccountName)
	name != spec.serviceAccountName
} else := {"name": spec.serviceAccountName, "creator": "codeflare"} if {
	set_by_codeflare(spec)
} else := {"name": declared(spec), "creator": ""}

set_by_codeflare(spec) if {
	regex.match(`-oauth-proxy(-[0-9a-f]{8})?$`, spec.serviceAccountName)
	some container in spec.containers
	container.name == "oauth-proxy"
}

# KubeRay keeps the last 50 bytes, and turns a leading digit or mark into "r".
shortened(name) := regex.replace(substring(name, max([0, count(name) - 50]), -1), `^[0-9\p{P}]`, "r")

_after_cluster(ray, suffix) := concat("", [ray.metadata.name, suffix]) if {
	ray.kind == "RayCluster"
	layout.text(ray.metadata, "name") != ""
} else := ""

# The accounts that an installed operator would give a head in place of its own. Which is installed only a lookup can tell.
swaps(ray, head) := {"openshift-ai": _names(ray, ["-oauth-proxy-sa", "-oidc-proxy-sa"])} if {
	head.creator == "openshift-ai"
} else := {
	"openshift-ai": _names(ray, ["-oauth-proxy-sa", "-oidc-proxy-sa"]),
	"codeflare": [name | some plain in _names(ray, ["-oauth-proxy"]); some name in [_hashed(plain), plain]],
} if {
	head.creator != "codeflare"
	layout.awaits_webhooks(ray)
} else := {}

# As CodeFlare names it from 1.8 on.
_hashed(name) := concat("-", [name, substring(crypto.sha256(concat("", ["codeflare-raycluster-controller", name])), 0, 8)])

_names(ray, suffixes) := [name | some suffix in suffixes; name := _after_cluster(ray, suffix); name != ""]
