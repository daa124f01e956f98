package producer

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
)

func kindsForAnyContent() []kind {
	return []kind{newKind("ExternalSecret", externalSecret), newKind("SealedSecret", sealedSecret)}
}

func kindsForCertificates() []kind {
	return []kind{newKind("Certificate", certificate), newKind("Service", service)}
}

func externalSecret(e *cluster.ExternalSecret) (secret string, failing bool) {
	// With the other policies it only edits a Secret that exists.
	if !slices.Contains([]string{"", "Owner", "Orphan"}, e.Spec.Target.CreationPolicy) {
		return "", false
	}
	return cmp.Or(e.Spec.Target.Name, e.Name), e.Status.IsFalse("Ready")
}

func sealedSecret(s *cluster.SealedSecret) (secret string, failing bool) {
	return s.Name, s.Status.IsFalse("Synced")
}

// certificate does not go by Ready, which is also false while cert-manager is still issuing.
func certificate(c *cluster.Certificate) (secret string, failing bool) {
	return c.Spec.SecretName, c.Status.IsFalse("Issuing")
}

// service reads the annotations of OpenShift's service CA, which takes them under two prefixes.
func service(s *corev1.Service) (secret string, failing bool) {
	annotation := func(name string) string {
		return cmp.Or(s.Annotations["service.beta.openshift.io/"+name], s.Annotations["service.alpha.openshift.io/"+name])
	}
	return annotation("serving-cert-secret-name"), annotation("serving-cert-generation-error") != ""
}
