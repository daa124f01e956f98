package clustertest

import (
	"fmt"
	"strings"

	"github.com/raygate/raygate/provider/internal/cluster"
)

// What the tags of RayStream point to.
const (
	StreamDigest = "sha256:1111111111111111111111111111111111111111111111111111111111111111"
	OlderDigest  = "sha256:2222222222222222222222222222222222222222222222222222222222222222"
	StreamSource = "quay.io/up/ray@" + StreamDigest
)

// ImageConfig is OpenShift's Image config, with the given fields as its status.
func ImageConfig(status string) string {
	return Object("config.openshift.io/v1", "Image", "cluster", "status: {"+status+"}")
}

// RayStream is ImageStream "ray", with a tag in each state, and the Image config of a cluster with an internal registry.
func RayStream(namespace string) string {
	from := "from: {kind: DockerImage, name: quay.io/up/ray}"
	items := fmt.Sprintf("items: [{image: %q, dockerImageReference: %q}, {image: %q}]", StreamDigest, StreamSource, OlderDigest)
	failed := `conditions: [{type: ImportSuccess, status: "False", generation: 2, message: "not\nfound\e"}]`
	return ImageConfig("internalRegistryHostname: '"+cluster.DefaultInternalHost+"', externalRegistryHostnames: [route.test]") +
		Object("image.openshift.io/v1", "ImageStream", namespace+"/ray", fmt.Sprintf(`spec: {tags: [
			{name: local, %[1]s, referencePolicy: {type: Local}}, {name: ref, %[1]s, reference: true, referencePolicy: {type: Local}},
			{name: new, %[1]s}, {name: failed, %[1]s, generation: 2}, {name: retried, %[1]s, generation: 3}, {name: stale, %[1]s}, {name: empty},
			{name: dangling, from: {kind: ImageStreamTag, name: gone}}, {name: alias, from: {kind: ImageStreamTag, name: "ray:new"}},
			{name: ring, from: {kind: ImageStreamTag, name: ring}}]},
		status: {dockerImageRepository: "%[2]s/%[3]s/ray", tags: [{tag: latest, %[4]s}, {tag: local, %[4]s}, {tag: stale, %[4]s, %[5]s},
			{tag: ref, items: [{dockerImageReference: "ray:ref"}]}, {tag: failed, %[5]s}, {tag: retried, %[5]s}]}`,
			from, cluster.DefaultInternalHost, namespace, items, failed))
}

// Dockercfg is a pull secret in namespace ml, of the type that OpenShift generates.
func Dockercfg(name, annotations string, hosts ...string) string {
	var entries []string
	for _, host := range hosts {
		entries = append(entries, fmt.Sprintf(`%q: {"auth": "PHRva2VuPjp0"}`, host))
	}
	return fmt.Sprintf(`
---
{apiVersion: v1, kind: Secret, metadata: {namespace: ml, name: %s, annotations: {%s}}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: '{%s}'}}`,
		name, annotations, strings.Join(entries, ","))
}
