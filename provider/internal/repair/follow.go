package repair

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

// retry is short because constraint kinds appear only once Gatekeeper has read the
// templates, and it denies from that moment what should be repaired.
const retry = time.Second

// objects holds objects by name.
type objects map[string]*unstructured.Unstructured

// follow calls changed with all of a resource's objects whenever they change, until ctx ends.
// A resource that is not served has none.
func follow(ctx context.Context, resource dynamic.ResourceInterface, logger *slog.Logger, changed func(objects)) {
	store := &notifier{changed: changed}
	reflector := cache.NewReflectorWithOptions(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return resource.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return resource.Watch(ctx, options)
		},
	}, &unstructured.Unstructured{}, store, cache.ReflectorOptions{
		Backoff: &wait.Backoff{Duration: retry, Factor: 1, Jitter: 0.5},
	})
	var reported string
	wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		switch err := reflector.ListAndWatchWithContext(ctx); {
		case apierrors.IsNotFound(err):
			changed(nil)
		case err != nil && ctx.Err() == nil && err.Error() != reported:
			reported = err.Error()
			logger.Warn("could not read the policy that repairs follow", "error", err)
		}
	}, retry, 0.5, true)
}

// notifier is a reflector's store. Only that reflector's goroutine uses it.
type notifier struct {
	all     objects
	changed func(objects)
}

func (n *notifier) Replace(items []any, _ string) error {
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

func (n *notifier) Add(item any) error {
	return n.edit(item, func(object *unstructured.Unstructured) { n.all[object.GetName()] = object })
}

func (n *notifier) Update(item any) error { return n.Add(item) }

func (n *notifier) Delete(item any) error {
	return n.edit(item, func(object *unstructured.Unstructured) { delete(n.all, object.GetName()) })
}

func (n *notifier) Resync() error { return nil }

func (n *notifier) edit(item any, change func(*unstructured.Unstructured)) error {
	object, ok := item.(*unstructured.Unstructured)
	if !ok {
		return fmt.Errorf("watched a %T", item)
	}
	change(object)
	n.changed(n.all)
	return nil
}
