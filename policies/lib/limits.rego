# METADATA
# description: How large an object raygate judges. Gatekeeper has 3 s, and real workloads have a few dozen pod templates at most.
package lib.limits

pods := 500

images := 2000

secrets_in_a_pod := 100

# Distinct Secrets, ConfigMaps and claims that are read for one object. Further ones are reported as unchecked.
references := 100

# A key names at most this many of the workload's other secrets, and as many accounts, besides the head's.
# If it named them all, the keys would grow with the square of the object.
others := 16

# In words, the limit that the workloads exceed. Undefined if they exceed none.
exceeded(workloads) := sprintf("more than %d pod templates", [pods]) if {
	sum([count(workload.pods) | some workload in workloads]) > pods
} else := sprintf("more than %d images", [images]) if {
	sum([count(pod.images) | some workload in workloads; some pod in workload.pods]) > images
} else := sprintf("a pod with more than %d pull secrets", [secrets_in_a_pod]) if {
	some workload in workloads
	some pod in workload.pods
	count(pod.secrets) > secrets_in_a_pod
}
