package reference_test

import (
	"testing"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func TestDescribe(t *testing.T) {
	manifest := ct.Object("v1", "Secret", "ml/hub", "stringData: {a: x}, data: {b: eA==}") +
		ct.Object("v1", "ConfigMap", "ml/settings", "data: {a: x}, binaryData: {b: eA==}") +
		ct.Object("bitnami.com/v1alpha1", "SealedSecret", "ml/sealed", "spec: {}") + `
---
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: ml, name: cas, labels: {config.openshift.io/inject-trusted-cabundle: "true"}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: ml, name: going, deletionTimestamp: "2026-01-01T00:00:00Z"}}`
	for _, c := range []struct {
		resource, name string
		complete       bool
		want           facts.Reference
	}{
		{"secrets", "hub", false, facts.Reference{State: facts.ReferencePresent, MissingKeys: []string{"c"}}},
		{"secrets", "other", false, facts.Reference{State: facts.ReferenceNotGiven}},
		{"secrets", "other", true, facts.Reference{State: facts.ReferenceMissing}},
		{"secrets", "sealed", true, facts.Reference{State: facts.ReferenceMissing, Producer: &facts.Producer{Kind: "SealedSecret", Name: "sealed"}}},
		{"configmaps", "settings", true, facts.Reference{State: facts.ReferencePresent, MissingKeys: []string{"c"}, BinaryKeys: []string{"b"}}},
		{"configmaps", "cas", true, facts.Reference{State: facts.ReferencePresent}},
		{"configmaps", "kube-root-ca.crt", true, facts.Reference{State: facts.ReferenceNotGiven}},
		{"persistentvolumeclaims", "going", true, facts.Reference{State: facts.ReferenceDeleting}},
	} {
		key := facts.Key{Lookup: facts.LookupReference, Resource: c.resource, Name: c.name, Keys: []string{"a", "b", "c"}}
		lt.Equal(t, c.name, c.want, lt.Answer[facts.Reference](t, lt.Service(t, ct.Files(t, c.complete, manifest)), key))
	}
}
