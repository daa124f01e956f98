package lookup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
)

const (
	internalHost = cluster.DefaultInternalHost
	streamDigest = "sha256:1111111111111111111111111111111111111111111111111111111111111111"
	olderDigest  = "sha256:2222222222222222222222222222222222222222222222222222222222222222"
	streamSource = "quay.io/up/ray@" + streamDigest
)

func registryConfig(status string) string {
	return ct.Object("config.openshift.io/v1", "Image", "cluster", "status: {"+status+"}")
}

// rayStream has a tag in each state.
func rayStream(namespace string) string {
	from := "from: {kind: DockerImage, name: quay.io/up/ray}"
	items := fmt.Sprintf("items: [{image: %q, dockerImageReference: %q}, {image: %q}]", streamDigest, streamSource, olderDigest)
	failed := `conditions: [{type: ImportSuccess, status: "False", generation: 2, message: "not\nfound\e"}]`
	return registryConfig("internalRegistryHostname: '"+internalHost+"', externalRegistryHostnames: [route.test]") +
		ct.Object("image.openshift.io/v1", "ImageStream", namespace+"/ray", fmt.Sprintf(`spec: {tags: [
			{name: local, %[1]s, referencePolicy: {type: Local}}, {name: ref, %[1]s, reference: true, referencePolicy: {type: Local}},
			{name: new, %[1]s}, {name: failed, %[1]s, generation: 2}, {name: retried, %[1]s, generation: 3}, {name: stale, %[1]s}, {name: empty},
			{name: dangling, from: {kind: ImageStreamTag, name: gone}}, {name: alias, from: {kind: ImageStreamTag, name: "ray:new"}},
			{name: ring, from: {kind: ImageStreamTag, name: ring}}]},
		status: {dockerImageRepository: "%[2]s/%[3]s/ray", tags: [{tag: latest, %[4]s}, {tag: local, %[4]s}, {tag: stale, %[4]s, %[5]s},
			{tag: ref, items: [{dockerImageReference: "ray:ref"}]}, {tag: failed, %[5]s}, {tag: retried, %[5]s}]}`,
			from, internalHost, namespace, items, failed))
}

func streamKey(image string) facts.Key {
	return facts.Key{Lookup: facts.LookupImageStream, Image: image}
}

func TestStreamTags(t *testing.T) {
	service := serviceFor(t, liveState(t, rayStream("ml")))
	const repository = internalHost + "/ml/ray"
	present := func(digest, pullSpec string) facts.ImageStream {
		return facts.ImageStream{TagState: facts.TagPresent, Digest: digest, PullSpec: pullSpec}
	}
	for image, want := range map[string]facts.ImageStream{
		repository:                     present(streamDigest, streamSource),
		"route.test/ml/ray:stale":      present(streamDigest, streamSource),
		repository + ":local":          present(streamDigest, repository+"@"+streamDigest),
		"ray:local":                    present(streamDigest, repository+"@"+streamDigest),
		"ml/ray":                       present(streamDigest, streamSource),
		"ray:ref":                      present("", "ray:ref"),
		repository + "@" + olderDigest: present(olderDigest, repository+"@"+olderDigest),
		repository + ":ref":            {TagState: facts.TagNotServed, PullSpec: "ray:ref"},
		"ray:new":                      {TagState: facts.TagPending},
		"ray:retried":                  {TagState: facts.TagPending},
		"ray:alias":                    {TagState: facts.TagPending},
		"ray:failed":                   {TagState: facts.TagImportFailed, ImportError: "not found"},
		"ray:empty":                    {TagState: facts.TagMissing},
		"ray:dangling":                 {TagState: facts.TagMissing},
		"ray:ring":                     {TagState: facts.TagMissing},
		repository + "@sha256:" + strings.Repeat("3", 64): {TagState: facts.TagUnlisted},
	} {
		got := answerOf[facts.ImageStream](t, service, streamKey(image))
		expectSame(t, image, want, facts.ImageStream{TagState: got.TagState, Digest: got.Digest, PullSpec: got.PullSpec, ImportError: got.ImportError})
	}
	expectSame(t, "a bare name in full", facts.ImageStream{
		Namespace: "ml", Name: "ray", Tag: "local", State: facts.Present, TagState: facts.TagPresent, Digest: streamDigest,
		PullSpec: repository + "@" + streamDigest, Resolved: facts.PullWorks, Access: facts.AccessAllowed, Identity: "system:serviceaccount:ml:default",
	}, answerOf[facts.ImageStream](t, service, streamKey("ray:local")))
	expectSame(t, "nearest tag", "local", answerOf[facts.ImageStream](t, service, streamKey("ray:locol")).NearTags[0])

	for _, image := range []string{"other", "ray@" + streamDigest, "docker.io/ml/ray", "ml/ray/x", "Ray", internalHost + "/ray", repository + "/x"} {
		expectSame(t, image, facts.Missing, answerOf[facts.ImageStream](t, service, streamKey(image)).State)
	}
	plain := serviceFor(t, liveState(t, rayStream("ml")), func(c *config.Config) { c.Platform = config.PlatformKubernetes })
	expectSame(t, "off OpenShift", facts.Missing, answerOf[facts.ImageStream](t, plain, streamKey(repository)).State)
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
		service := serviceFor(t, ct.Files(t, c.complete, ct.Object("image.openshift.io/v1", "ImageStream", "ml/ray", c.fields)))
		expectSame(t, fmt.Sprint(c), c.want, answerOf[facts.ImageStream](t, service, streamKey("ray:pushed")).TagState)
	}
}

func dockercfg(name, annotations string, hosts ...string) string {
	var entries []string
	for _, host := range hosts {
		entries = append(entries, fmt.Sprintf(`%q: {"auth": "PHRva2VuPjp0"}`, host))
	}
	return fmt.Sprintf(`
---
{apiVersion: v1, kind: Secret, metadata: {namespace: ml, name: %s, annotations: {%s}}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: '{%s}'}}`,
		name, annotations, strings.Join(entries, ","))
}

func TestWhoMayPullAStream(t *testing.T) {
	const since416, until415 = "openshift.io/internal-registry-auth-token.service-account: ", "kubernetes.io/service-account.name: "
	manifest := rayStream("ml") + rayStream("shared") + rayStream("open") + rayStream("team") + rayStream("openshift") +
		ct.Bind("shared", "ml/builder", "ClusterRole/system:image-puller") + ct.Bind("open", "system:unauthenticated", "ClusterRole/system:image-puller") +
		ct.Bind("team", "system:serviceaccounts:ml", "ClusterRole/system:image-puller") +
		ct.Object("v1", "ServiceAccount", "ml/default", "imagePullSecrets: [{name: own}]") +
		ct.Object("v1", "ServiceAccount", "ml/builder", "imagePullSecrets: [{name: not-made-yet}]") +
		dockercfg("own", since416+"default", internalHost, "172.30.0.9:5000") + dockercfg("old", until415+"builder", internalHost) +
		dockercfg("unfilled", since416+"builder") + dockercfg("handmade", "", internalHost) + dockercfg("quay", "", "quay.io")
	service := serviceFor(t, liveState(t, manifest))
	const own, builder = "system:serviceaccount:ml:default", "system:serviceaccount:ml:builder"
	for name, c := range map[string]struct {
		host, namespace string
		pod             facts.Key
		access          facts.Access
		identity        string
	}{
		"its own namespace":             {internalHost, "ml", facts.Key{}, facts.AccessAllowed, own},
		"by the Service's address":      {"172.30.0.9:5000", "ml", facts.Key{}, facts.AccessAllowed, own},
		"by a host its secret lacks":    {"route.test", "ml", facts.Key{}, facts.AccessNoCredential, ""},
		"namespace openshift":           {internalHost, "openshift", facts.Key{}, facts.AccessAllowed, own},
		"another namespace":             {internalHost, "shared", facts.Key{}, facts.AccessForbidden, own},
		"the token counts, not the pod": {internalHost, "shared", facts.Key{Account: "builder", Secrets: []string{"own"}}, facts.AccessForbidden, own},
		"every token is tried":          {internalHost, "shared", facts.Key{Secrets: []string{"own", "old"}}, facts.AccessAllowed, builder},
		"a secret not filled yet":       {internalHost, "shared", facts.Key{Secrets: []string{"unfilled"}}, facts.AccessAllowed, builder},
		"a secret not made yet":         {internalHost, "shared", facts.Key{Account: "builder"}, facts.AccessAllowed, builder},
		"an account not made yet":       {internalHost, "ml", facts.Key{Account: "x", NewAccount: true}, facts.AccessAllowed, "system:serviceaccount:ml:x"},
		"an account not named yet":      {internalHost, "team", facts.Key{NewAccount: true}, facts.AccessAllowed, "system:serviceaccounts:ml"},
		"its own list hides the token":  {internalHost, "ml", facts.Key{Secrets: []string{"quay"}}, facts.AccessNoCredential, ""},
		"so does an empty name":         {internalHost, "shared", facts.Key{Secrets: []string{""}}, facts.AccessNoCredential, ""},
		"anyone may":                    {internalHost, "open", facts.Key{Secrets: []string{"quay"}}, facts.AccessAllowed, cluster.Anonymous},
		"a token of unknown owner":      {internalHost, "shared", facts.Key{Secrets: []string{"own", "handmade"}}, facts.AccessUnknown, own},
	} {
		key := c.pod
		key.Lookup, key.Image = facts.LookupImageStream, c.host+"/"+c.namespace+"/ray"
		got := answerOf[facts.ImageStream](t, service, key)
		told := c.namespace == "ml" || c.access == facts.AccessAllowed
		expectSame(t, name, []any{c.access, c.identity, told}, []any{got.Access, got.Identity, got.Digest != ""})
	}
}

func TestAForbiddenStreamLooksLikeNone(t *testing.T) {
	with, without := serviceFor(t, liveState(t, rayStream("shared"))), serviceFor(t, liveState(t, rayStream("ml")))
	for _, image := range []string{internalHost + "/shared/ray", "shared/ray:local", "shared/ray:locol"} {
		for _, kind := range []facts.Lookup{facts.LookupImageStream, facts.LookupPull} {
			key := facts.Key{Lookup: kind, Image: image}
			expectSame(t, image, answerOf[any](t, without, key), answerOf[any](t, with, key))
		}
	}
}

func TestNoInternalRegistry(t *testing.T) {
	service := serviceFor(t, liveState(t, rayStream("ml")+registryConfig("")))
	expectSame(t, "access", facts.AccessNoRegistry, answerOf[facts.ImageStream](t, service, streamKey(internalHost+"/ml/ray")).Access)
	expectSame(t, "a source still resolves", streamSource, answerOf[facts.ImageStream](t, service, streamKey("ray")).PullSpec)
}

func TestStreamsUnderFailedReads(t *testing.T) {
	for call, want := range map[string][]any{
		"discover":           {facts.Unknown, facts.Access("")},
		"get ImageStream":    {facts.Unknown, facts.AccessAllowed},
		"review get":         {facts.Present, facts.AccessUnknown},
		"get ServiceAccount": {facts.Present, facts.AccessAllowed},
	} {
		state := liveState(t, rayStream("ml"))
		state.fail(call)
		got := answerOf[facts.ImageStream](t, serviceFor(t, state), streamKey(internalHost+"/ml/ray"))
		expectSame(t, call, want, []any{got.State, got.Access})
	}
}
