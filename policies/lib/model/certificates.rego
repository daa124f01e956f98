# METADATA
# description: |
#   The Secrets that cert-manager and OpenShift's service CA will create for an object that is not stored yet.
#   For stored objects and those in the files, the reference lookup finds them.
package lib.certificates

secrets_for(resource) := {resource.spec.secretName} if {
	resource.kind == "Certificate"
} else := named_in(resource.metadata.annotations)

# Takes a Service's annotations.
named_in(annotations) := {secret |
	some name, secret in annotations
	name in {"service.alpha.openshift.io/serving-cert-secret-name", "service.beta.openshift.io/serving-cert-secret-name"}
}
