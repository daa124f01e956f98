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
	count([pod | pod := workloads[_].pods[_]]) > pods
} else := sprintf("more than %d images", [images]) if {
	count([image | image := workloads[_].pods[_].images[_]]) > images
} else := sprintf("a pod with more than %d pull secrets", [secrets_in_a_pod]) if {
	count(workloads[_].pods[_].secrets) > secrets_in_a_pod
}
