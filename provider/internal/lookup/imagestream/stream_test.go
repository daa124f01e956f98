package imagestream_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func streamKey(image string) facts.Key {
	return facts.Key{Lookup: facts.LookupImageStream, Image: image}
}

func TestStreamTags(t *testing.T) {
	service := lt.Service(t, ct.NewFakeLive(t, ct.RayStream("ml")))
	const repository = cluster.DefaultInternalHost + "/ml/ray"
	present := func(digest, pullSpec string) facts.ImageStream {
		return facts.ImageStream{TagState: facts.TagPresent, Digest: digest, PullSpec: pullSpec}
	}
	for image, want := range map[string]facts.ImageStream{
		repository:                        present(ct.StreamDigest, ct.StreamSource),
		"route.test/ml/ray:stale":         present(ct.StreamDigest, ct.StreamSource),
		repository + ":local":             present(ct.StreamDigest, repository+"@"+ct.StreamDigest),
		"ray:local":                       present(ct.StreamDigest, repository+"@"+ct.StreamDigest),
		"ml/ray":                          present(ct.StreamDigest, ct.StreamSource),
		"ray:ref":                         present("", "ray:ref"),
		repository + "@" + ct.OlderDigest: present(ct.OlderDigest, repository+"@"+ct.OlderDigest),
		repository + ":ref":               {TagState: facts.TagNotServed, PullSpec: "ray:ref"},
		"ray:new":                         {TagState: facts.TagPending},
		"ray:retried":                     {TagState: facts.TagPending},
		"ray:alias":                       {TagState: facts.TagPending},
		"ray:failed":                      {TagState: facts.TagImportFailed, ImportError: "not found"},
		"ray:empty":                       {TagState: facts.TagMissing},
		"ray:dangling":                    {TagState: facts.TagMissing},
		"ray:ring":                        {TagState: facts.TagMissing},
		repository + "@sha256:" + strings.Repeat("3", 64): {TagState: facts.TagUnlisted},
	} {
		got := lt.Answer[facts.ImageStream](t, service, streamKey(image))
		lt.Equal(t, image, want, facts.ImageStream{TagState: got.TagState, Digest: got.Digest, PullSpec: got.PullSpec, ImportError: got.ImportError})
	}
	lt.Equal(t, "a bare name in full", facts.ImageStream{
		Namespace: "ml", Name: "ray", Tag: "local", State: facts.Present, TagState: facts.TagPresent, Digest: ct.StreamDigest,
		PullSpec: repository + "@" + ct.StreamDigest, Resolved: facts.PullWorks, Access: facts.AccessAllowed, Identity: "system:serviceaccount:ml:default",
	}, lt.Answer[facts.ImageStream](t, service, streamKey("ray:local")))
	lt.Equal(t, "nearest tag", "local", lt.Answer[facts.ImageStream](t, service, streamKey("ray:locol")).NearTags[0])

	for _, image := range []string{"other", "ray@" + ct.StreamDigest, "docker.io/ml/ray", "ml/ray/x", "Ray", cluster.DefaultInternalHost + "/ray", repository + "/x"} {
		lt.Equal(t, image, facts.Missing, lt.Answer[facts.ImageStream](t, service, streamKey(image)).State)
	}
	plain := lt.Service(t, ct.NewFakeLive(t, ct.RayStream("ml")), func(c *config.Config) { c.Platform = config.PlatformKubernetes })
	lt.Equal(t, "off OpenShift", facts.Missing, lt.Answer[facts.ImageStream](t, plain, streamKey(repository)).State)
}

func TestAStreamsManifestShowsNoTags(t *testing.T) {
	const withTags = "spec: {tags: [{name: a, from: {kind: DockerImage, name: x}}]}"
	for _, c := range []struct {
		fields   string
		complete bool
		want     facts.TagState
	}{
		{withTags, true, facts.TagPending}, {"", false, facts.TagPending}, {"", true, facts.TagMissing},
		{"status: {tags: [{tag: a}]}", false, facts.TagMissing},
	} {
		service := lt.Service(t, ct.Files(t, c.complete, ct.Object("image.openshift.io/v1", "ImageStream", "ml/ray", c.fields)))
		lt.Equal(t, fmt.Sprint(c), c.want, lt.Answer[facts.ImageStream](t, service, streamKey("ray:pushed")).TagState)
	}
}

func TestWhoMayPullAStream(t *testing.T) {
	const since416, until415 = "openshift.io/internal-registry-auth-token.service-account: ", "kubernetes.io/service-account.name: "
	manifest := ct.RayStream("ml") + ct.RayStream("shared") + ct.RayStream("open") + ct.RayStream("team") + ct.RayStream("openshift") +
		ct.Bind("shared", "ml/builder", "ClusterRole/system:image-puller") + ct.Bind("open", "system:unauthenticated", "ClusterRole/system:image-puller") +
		ct.Bind("team", "system:serviceaccounts:ml", "ClusterRole/system:image-puller") +
		ct.Object("v1", "ServiceAccount", "ml/default", "imagePullSecrets: [{name: own}]") +
		ct.Object("v1", "ServiceAccount", "ml/builder", "imagePullSecrets: [{name: not-made-yet}]") +
		ct.Dockercfg("own", since416+"default", cluster.DefaultInternalHost, "172.30.0.9:5000") + ct.Dockercfg("old", until415+"builder", cluster.DefaultInternalHost) +
		ct.Dockercfg("unfilled", since416+"builder") + ct.Dockercfg("handmade", "", cluster.DefaultInternalHost) + ct.Dockercfg("quay", "", "quay.io")
	service := lt.Service(t, ct.NewFakeLive(t, manifest))
	const own, builder = "system:serviceaccount:ml:default", "system:serviceaccount:ml:builder"
	for name, c := range map[string]struct {
		host, namespace string
		pod             facts.Key
		access          facts.Access
		identity        string
	}{
		"its own namespace":             {cluster.DefaultInternalHost, "ml", facts.Key{}, facts.AccessAllowed, own},
		"by the Service's address":      {"172.30.0.9:5000", "ml", facts.Key{}, facts.AccessAllowed, own},
		"by a host its secret lacks":    {"route.test", "ml", facts.Key{}, facts.AccessNoCredential, ""},
		"namespace openshift":           {cluster.DefaultInternalHost, "openshift", facts.Key{}, facts.AccessAllowed, own},
		"another namespace":             {cluster.DefaultInternalHost, "shared", facts.Key{}, facts.AccessForbidden, own},
		"the token counts, not the pod": {cluster.DefaultInternalHost, "shared", facts.Key{Account: "builder", Secrets: []string{"own"}}, facts.AccessForbidden, own},
		"every token is tried":          {cluster.DefaultInternalHost, "shared", facts.Key{Secrets: []string{"own", "old"}}, facts.AccessAllowed, builder},
		"a secret not filled yet":       {cluster.DefaultInternalHost, "shared", facts.Key{Secrets: []string{"unfilled"}}, facts.AccessAllowed, builder},
		"a secret not made yet":         {cluster.DefaultInternalHost, "shared", facts.Key{Account: "builder"}, facts.AccessAllowed, builder},
		"an account not made yet":       {cluster.DefaultInternalHost, "ml", facts.Key{Account: "x", NewAccount: true}, facts.AccessAllowed, "system:serviceaccount:ml:x"},
		"an account not named yet":      {cluster.DefaultInternalHost, "team", facts.Key{NewAccount: true}, facts.AccessAllowed, "system:serviceaccounts:ml"},
		"its own list hides the token":  {cluster.DefaultInternalHost, "ml", facts.Key{Secrets: []string{"quay"}}, facts.AccessNoCredential, ""},
		"so does an empty name":         {cluster.DefaultInternalHost, "shared", facts.Key{Secrets: []string{""}}, facts.AccessNoCredential, ""},
		"anyone may":                    {cluster.DefaultInternalHost, "open", facts.Key{Secrets: []string{"quay"}}, facts.AccessAllowed, rbac.Anonymous},
		"a token of unknown owner":      {cluster.DefaultInternalHost, "shared", facts.Key{Secrets: []string{"own", "handmade"}}, facts.AccessUnknown, own},
	} {
		key := c.pod
		key.Lookup, key.Image = facts.LookupImageStream, c.host+"/"+c.namespace+"/ray"
		got := lt.Answer[facts.ImageStream](t, service, key)
		told := c.namespace == "ml" || c.access == facts.AccessAllowed
		lt.Equal(t, name, []any{c.access, c.identity, told}, []any{got.Access, got.Identity, got.Digest != ""})
	}
}

func TestAForbiddenStreamLooksLikeNone(t *testing.T) {
	with, without := lt.Service(t, ct.NewFakeLive(t, ct.RayStream("shared"))), lt.Service(t, ct.NewFakeLive(t, ct.RayStream("ml")))
	for _, image := range []string{cluster.DefaultInternalHost + "/shared/ray", "shared/ray:local", "shared/ray:locol"} {
		for _, kind := range []facts.Lookup{facts.LookupImageStream, facts.LookupPull} {
			key := facts.Key{Lookup: kind, Image: image}
			lt.Equal(t, image, lt.Answer[any](t, without, key), lt.Answer[any](t, with, key))
		}
	}
}

func TestNoInternalRegistry(t *testing.T) {
	service := lt.Service(t, ct.NewFakeLive(t, ct.RayStream("ml")+ct.ImageConfig("")))
	lt.Equal(t, "access", facts.AccessNoRegistry, lt.Answer[facts.ImageStream](t, service, streamKey(cluster.DefaultInternalHost+"/ml/ray")).Access)
	lt.Equal(t, "a source still resolves", ct.StreamSource, lt.Answer[facts.ImageStream](t, service, streamKey("ray")).PullSpec)
}

func TestStreamsUnderFailedReads(t *testing.T) {
	for call, want := range map[string][]any{
		"discover":           {facts.Unknown, facts.Access("")},
		"get ImageStream":    {facts.Unknown, facts.AccessAllowed},
		"review get":         {facts.Present, facts.AccessUnknown},
		"get ServiceAccount": {facts.Present, facts.AccessAllowed},
	} {
		state := ct.NewFakeLive(t, ct.RayStream("ml"))
		state.Fail(call)
		got := lt.Answer[facts.ImageStream](t, lt.Service(t, state), streamKey(cluster.DefaultInternalHost+"/ml/ray"))
		lt.Equal(t, call, want, []any{got.State, got.Access})
	}
}
