package events

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/raygate/raygate/provider/internal/cluster"
)

const relistInterval = 15 * time.Second

// follow shows visit every object, and then each one that changes, until ctx ends.
// An informer would hold them all in memory, and nearly all are ready.
func follow(ctx context.Context, resource dynamic.ResourceInterface, visit func(*unstructured.Unstructured), failed func(error)) {
	wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		// An older KubeRay does not serve every kind.
		if err := listAndWatch(ctx, resource, visit); err != nil && !apierrors.IsNotFound(err) && ctx.Err() == nil {
			failed(err)
		}
	}, relistInterval, 0.5, true)
}

func listAndWatch(ctx context.Context, resource dynamic.ResourceInterface, visit func(*unstructured.Unstructured)) error {
	version, err := cluster.EachObject(ctx, resource, visit)
	if err != nil {
		return err
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, version, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return resource.Watch(ctx, options)
		},
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for change := range watcher.ResultChan() {
		if object, ok := change.Object.(*unstructured.Unstructured); ok && (change.Type == watch.Added || change.Type == watch.Modified) {
			visit(object)
		}
	}
	return nil
}
