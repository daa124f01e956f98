package cluster_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/raygate/raygate/provider/internal/cluster"
)

func TestWhichKindsAreReadFromFiles(t *testing.T) {
	type answer struct{ read, clusterScoped bool }
	for name, want := range map[string]answer{
		"Secret":                                {read: true},
		"LimitRange":                            {read: true},
		"ImageStreamTag.image.openshift.io":     {read: true},
		"Namespace":                             {read: true, clusterScoped: true},
		"ClusterRole.rbac.authorization.k8s.io": {read: true, clusterScoped: true},
		"Proxy.config.openshift.io":             {read: true, clusterScoped: true},
		"RayGate.constraints.gatekeeper.sh":     {read: true, clusterScoped: true},
		"Pod":                                   {},
		"Service":                               {read: true},
		"Service.serving.knative.dev":           {},
		"Role.iam.aws.upbound.io":               {},
		"Image.kpack.io":                        {},
	} {
		kind := schema.ParseGroupKind(name)
		if got := (answer{cluster.IsReadFromFiles(kind), cluster.IsClusterScoped(kind)}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
