package openshift_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
)

func imageConfig(fields string) string {
	return ct.Object("config.openshift.io/v1", "Image", "stray/cluster", fields)
}

func TestReadOpenShift(t *testing.T) {
	got, err := openshift.Read(t.Context(), ct.Files(t, false, imageConfig(`
		spec: {additionalTrustedCA: {name: cas}, registrySources: {blockedRegistries: [b], insecureRegistries: [i], containerRuntimeSearchRegistries: [s]}},
		status: {internalRegistryHostname: "in.ns.svc:5000", externalRegistryHostnames: [route.test]}`)+
		ct.Object("v1", "ConfigMap", "openshift-config/cas", "data: {r.test..5000: PEM}")+
		ct.Object("config.openshift.io/v1", "ImageDigestMirrorSet", "d", "spec: {imageDigestMirrors: [{source: a, mirrors: [m], mirrorSourcePolicy: NeverContactSource}]}")+
		ct.Object("config.openshift.io/v1", "ImageTagMirrorSet", "t", "spec: {imageTagMirrors: [{source: b, mirrors: [m]}]}")+
		ct.Object("operator.openshift.io/v1alpha1", "ImageContentSourcePolicy", "p", "spec: {repositoryDigestMirrors: [{source: c, mirrors: [m]}]}")))
	want := openshift.Settings{
		Detected: true, ImageConfig: facts.Present, InternalHost: "in.ns.svc:5000", ExternalHosts: []string{"route.test"},
		Blocked: []string{"b"}, Insecure: []string{"i"}, Search: []string{"s"}, TrustedCAs: map[string]string{"r.test:5000": "PEM"},
		Mirrors: []openshift.Mirror{
			{Source: "a", Mirrors: []string{"m"}, ByDigest: true, NeverContactSource: true},
			{Source: "b", Mirrors: []string{"m"}},
			{Source: "c", Mirrors: []string{"m"}, ByDigest: true},
		},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatalf("%v\n%s", err, diff)
	}
	for host, internal := range map[string]bool{
		"in.ns.svc:5000": true, "in.ns.svc.cluster.local:5000": true, "route.test": true, cluster.DefaultInternalHost: true,
		"in.ns.svc": false, "quay.io": false, "": false,
	} {
		if got.IsInternal(host) != internal {
			t.Errorf("IsInternal(%q) is not %t", host, internal)
		}
	}
}

func TestOnlyAStatusShowsThatThereIsNoRegistry(t *testing.T) {
	for manifest, want := range map[string]bool{"": false, imageConfig("spec: {}"): false, imageConfig("status: {}"): true} {
		got, err := openshift.Read(t.Context(), ct.Files(t, true, manifest))
		if err != nil || got.NoInternalRegistry() != want {
			t.Errorf("%q: got %+v, %v", manifest, got, err)
		}
	}
}

func TestAnUnreadableMirrorSetIsNotTakenForNone(t *testing.T) {
	files := ct.Files(t, true, ct.Object("config.openshift.io/v1", "ImageTagMirrorSet", "t", "spec: {imageTagMirrors: [quay.io]}"))
	if got, err := openshift.Read(t.Context(), files); err == nil || !got.Incomplete {
		t.Errorf("got %+v, %v", got, err)
	}
}
