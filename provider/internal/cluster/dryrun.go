package cluster

import (
	"context"
	"path"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DryRun offers a new object, and stores nothing. If it is admitted, object becomes what would be stored.
// Unlike State's errors, this one is the API server's own.
func (l *Live) DryRun(ctx context.Context, object Object) error {
	kind, root := kindOf(object), "/apis"
	if kind.group == "" {
		root = "/api"
	}
	request := l.client.Post().AbsPath(path.Join(root, kind.group, kind.version)).Namespace(object.GetNamespace()).Resource(kind.resource)
	return l.do(ctx, request.Param("dryRun", metav1.DryRunAll).Body(object)).Into(object)
}
