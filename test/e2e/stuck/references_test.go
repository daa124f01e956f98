package stuck

import (
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/workload"
)

func TestASecretThatAControllerIsAskedForIsNotMissing(t *testing.T) {
	ns := e2e.NewTenant(t, s)
	taking := func(secret string) workload.Ray {
		ray := workload.With(workload.Public)
		ray.Set = map[string]any{"spec.rayVersion": "2.52.0", "spec.authOptions": map[string]any{"mode": "token", "secretName": secret}}
		return ray
	}
	// A cluster without cert-manager has no Certificates, which is no reason for doubt.
	missing := e2e.Warning("reference-missing", "spec.authOptions.secretName")
	e2e.Expect(t, ns.Judge(taking("issued")), missing)

	e2e.Must(t, s.InstallCRDs("../../stack/manifests/producers.yaml"))
	ns.ApplyYAML(`{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: ray, namespace: $NS}, spec: {secretName: issued}}
---
apiVersion: v1
kind: Service
metadata: {name: ray, namespace: $NS, annotations: {service.beta.openshift.io/serving-cert-secret-name: serving}}
spec: {ports: [{port: 443}]}`)
	e2e.Expect(t, ns.Judge(taking("issued")))
	e2e.Expect(t, ns.Judge(taking("serving")))
	e2e.Expect(t, ns.Judge(taking("other")), missing)
}
