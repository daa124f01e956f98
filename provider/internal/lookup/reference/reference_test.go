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

func service(name, annotations string) string {
	return "\n---\n{apiVersion: v1, kind: Service, metadata: {namespace: ml, name: " + name + ", annotations: {" + annotations + "}}}\n"
}

func certificate(id, conditions string) string {
	return ct.Object("cert-manager.io/v1", "Certificate", id, "spec: {secretName: tls}, status: {conditions: ["+conditions+"]}")
}

var tls = facts.Key{Lookup: facts.LookupReference, Resource: "secrets", Name: "tls", Keys: []string{"tls.crt"}}

func TestASecretThatAControllerIsAskedFor(t *testing.T) {
	const asks, failed = "service.beta.openshift.io/serving-cert-secret-name: tls", `{type: Issuing, status: "False"}`
	by := func(kind string, failing bool) facts.Reference {
		return facts.Reference{State: facts.ReferenceMissing, Producer: &facts.Producer{Kind: kind, Name: "ray", Failing: failing}}
	}
	missing, lacksKey := facts.Reference{State: facts.ReferenceMissing}, facts.Reference{State: facts.ReferencePresent, MissingKeys: tls.Keys}
	for name, c := range map[string]struct {
		manifest string
		want     facts.Reference
	}{
		"a Certificate being issued":   {certificate("ml/ray", `{type: Ready, status: "False"}, {type: Issuing, status: "True"}`), by("Certificate", false)},
		"a Certificate that failed":    {certificate("ml/ray", failed), by("Certificate", true)},
		"another namespace's":          {certificate("web/ray", ""), missing},
		"a Service":                    {service("ray", asks), by("Service", false)},
		"the older annotation":         {service("ray", "service.alpha.openshift.io/serving-cert-secret-name: tls"), by("Service", false)},
		"a Service that failed":        {service("ray", asks+", service.beta.openshift.io/serving-cert-generation-error: bad"), by("Service", true)},
		"a Service of that name":       {service("tls", ""), missing},
		"one that works comes first":   {certificate("ml/ray", failed) + service("ray", asks), by("Service", false)},
		"a blank Secret is filled":     {certificate("ml/ray", "") + ct.Object("v1", "Secret", "ml/tls", "data: {}"), facts.Reference{State: facts.ReferencePresent}},
		"a filled one lacks the key":   {certificate("ml/ray", "") + ct.Object("v1", "Secret", "ml/tls", "stringData: {a: b}"), lacksKey},
		"nothing fills a blank one":    {ct.Object("v1", "Secret", "ml/tls", "data: {}"), lacksKey},
		"an account's token is filled": {ct.Object("v1", "Secret", "ml/tls", "type: kubernetes.io/service-account-token"), facts.Reference{State: facts.ReferencePresent}},
	} {
		lt.Equal(t, name, c.want, lt.Answer[facts.Reference](t, lt.Service(t, ct.NewFakeLive(t, c.manifest)), tls))
	}
}

func TestAKindThatCannotBeListedMayHoldTheProducer(t *testing.T) {
	state := ct.NewFakeLive(t, "")
	state.Fail("list Certificate")
	want := facts.Reference{State: facts.ReferenceMissing, Producer: &facts.Producer{Kind: "Certificate"}}
	lt.Equal(t, "a reference", want, lt.Answer[facts.Reference](t, lt.Service(t, state), tls))

	// It would lower a denial.
	pullSecret := lt.Answer[facts.PullSecret](t, lt.Service(t, state), facts.Key{Lookup: facts.LookupPullSecret, Name: "tls"})
	lt.Equal(t, "a pull secret", facts.PullSecret{Name: "tls", State: facts.SecretMissing}, pullSecret)
}

func TestASecretThatIsThereCostsOneRead(t *testing.T) {
	state := ct.NewFakeLive(t, ct.Object("v1", "Secret", "ml/tls", "stringData: {tls.crt: a}"))
	lt.Answer[facts.Reference](t, lt.Service(t, state), tls)
	lt.Equal(t, "the calls", map[string]int{"get Secret": 1}, state.TakeCalls())
}
