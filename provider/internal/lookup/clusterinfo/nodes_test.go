package clusterinfo_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/lookup/clusterinfo"
)

func TestReadNodes(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	nodes, err := clusterinfo.ReadNodes(t.Context(), ct.Files(t, false,
		ct.Object("v1", "Node", "a", "status: {nodeInfo: {architecture: arm64, operatingSystem: linux, containerRuntimeVersion: 'cri-o://1.34.1'}}")+
			ct.Object("v1", "Node", "b", "status: {images: [{names: [docker.io/library/ray:latest, 'r.test/x:1', 'r.test/x"+digest+"']}]}")+
			"---\n{apiVersion: v1, kind: Node, metadata: {name: c, labels: {kubernetes.io/arch: amd64}}}"))
	if diff := cmp.Diff([][]string{{"linux/amd64", "linux/arm64"}, {"cri-o://1.34.1"}}, [][]string{nodes.Platforms, nodes.Runtimes}); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	for image, held := range map[string]bool{"ray": true, "r.test/x:1": true, "r.test/x:2" + digest: true, "ray:2": false, "r.test/x": false, "": false} {
		if got := nodes.Count(image).Holding; (got == 1) != held {
			t.Errorf("%d nodes hold %q", got, image)
		}
	}
}

func TestAListThatMayBeCutShortIsNotWhole(t *testing.T) {
	const one = "{names: [a]},"
	for images, whole := range map[string]bool{one: true, "": false, strings.Repeat(one, 50): false, "{names: [a, b, c, d, e]}": true, "{names: [a, b, c, d, 'ray:1']}": false} {
		manifest := ct.Object("v1", "Node", "a", "status: {images: ["+one+"]}") + ct.Object("v1", "Node", "b", "status: {images: ["+images+"]}")
		for _, complete := range []bool{true, false} {
			if nodes, err := clusterinfo.ReadNodes(t.Context(), ct.Files(t, complete, manifest)); err != nil || nodes.Lack("ray:2") != (whole && complete) {
				t.Errorf("%.40s, complete %t: got %t, %v", images, complete, nodes.Lack("ray:2"), err)
			}
		}
	}
}
