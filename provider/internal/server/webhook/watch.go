package webhook

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
)

// retryInterval is short because a constraint kind appears only once Gatekeeper has read
// its template. From then until the next retry, Gatekeeper denies what should be repaired.
const retryInterval = time.Second

// objects holds objects by name.
type objects map[string]*unstructured.Unstructured

// watchAll calls changed with all of a resource's objects whenever they change, until ctx ends.
// While listing fails with an error that absent accepts, the resource has none.
func watchAll(ctx context.Context, resource dynamic.ResourceInterface, absent func(error) bool, logger *slog.Logger, changed func(objects)) {
	store := &notifyingStore{changed: changed}
	reflector := cache.NewReflectorWithOptions(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return resource.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return resource.Watch(ctx, options)
		},
	}, &unstructured.Unstructured{}, store, cache.ReflectorOptions{
		Backoff: &wait.Backoff{Duration: retryInterval, Factor: 1, Jitter: 0.5},
	})
	var reported string
	wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		err := reflector.ListAndWatchWithContext(ctx)
		if absent(err) {
			changed(nil)
		}
		if err != nil && !apierrors.IsNotFound(err) && ctx.Err() == nil && err.Error() != reported {
			reported = err.Error()
			logger.Warn("could not read the policy that repairs follow", "error", err)
		}
	}, retryInterval, 0.5, true)
}

// notifyingStore is a reflector's store that calls changed after each change. Only that reflector's goroutine uses it.
type notifyingStore struct {
	all     objects
	changed func(objects)
}

func (n *notifyingStore) Replace(items []any, _ string) error {
	all := objects{}
	for _, item := range items {
		object, ok := item.(*unstructured.Unstructured)
		if !ok {
			return fmt.Errorf("listed a %T", item)
		}
		all[object.GetName()] = object
	}
	n.all = all
	n.changed(all)
	return nil
}

func (n *notifyingStore) Add(item any) error {
	return n.edit(item, func(object *unstructured.Unstructured) { n.all[object.GetName()] = object })
}

func (n *notifyingStore) Update(item any) error { return n.Add(item) }

func (n *notifyingStore) Delete(item any) error {
	return n.edit(item, func(object *unstructured.Unstructured) { delete(n.all, object.GetName()) })
}

func (n *notifyingStore) Resync() error { return nil }

func (n *notifyingStore) edit(item any, change func(*unstructured.Unstructured)) error {
	object, ok := item.(*unstructured.Unstructured)
	if !ok {
		return fmt.Errorf("watched a %T", item)
	}
	change(object)
	n.changed(n.all)
	return nil
}
