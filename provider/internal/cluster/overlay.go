package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/raygate/raygate/provider/internal/cluster/rbac"
)

// Overlay is the state that applying the files to the live cluster would make.
func Overlay(files *Files, live State) State {
	return overlay{files: files, State: live}
}

type overlay struct {
	files *Files
	State
}

func (o overlay) holds(like Object, namespace, name string) bool {
	return o.files.of(like)[types.NamespacedName{Namespace: namespace, Name: name}] != nil
}

func (o overlay) Get(ctx context.Context, namespace, name string, into Object) error {
	if !o.holds(into, namespace, name) {
		return o.State.Get(ctx, namespace, name, into)
	}
	if err := o.files.Get(ctx, namespace, name, into); err != nil {
		return err
	}
	// Applying a manifest leaves what it does not mention.
	switch object := into.(type) {
	case *imagev1.ImageStream:
		if stored := Get[imagev1.ImageStream](ctx, o.State, namespace, name).Object; stored != nil && len(object.Status.Tags) == 0 {
			object.Status = stored.Status
		}
	case *configv1.Image:
		if stored := Get[configv1.Image](ctx, o.State, namespace, name).Object; stored != nil {
			object.Status = stored.Status
		}
	case *corev1.ServiceAccount:
		if stored := Get[corev1.ServiceAccount](ctx, o.State, namespace, name).Object; stored != nil && object.ImagePullSecrets == nil {
			object.ImagePullSecrets = stored.ImagePullSecrets
		}
	}
	return nil
}

func (o overlay) List(ctx context.Context, namespace string, like Object, visit func(Object)) error {
	fromFiles := o.files.List(ctx, namespace, like, visit)
	if !errors.Is(fromFiles, errUndecided) {
		fromFiles = IgnorePartial(fromFiles)
	}
	fromLive := o.State.List(ctx, namespace, like, func(object Object) {
		if !o.holds(like, object.GetNamespace(), object.GetName()) {
			visit(object)
		}
	})
	return cmp.Or(fromLive, fromFiles)
}

// Allows adds the files' grants to the cluster's. A refusal is unknown if the files hold a binding
// whose role may be in the cluster, or a role that grants the right and may be bound there.
func (o overlay) Allows(ctx context.Context, right rbac.Right) (bool, error) {
	decision, unreadable := o.files.evaluate(right)
	if decision.Granted {
		return true, nil
	}
	allowed, err := o.State.Allows(ctx, right)
	if allowed || err != nil {
		return allowed, err
	}
	if decision.UnknownRole != "" {
		return false, fmt.Errorf("the files bind it to role %q, whose rules they do not hold", decision.UnknownRole)
	}
	if unbound := o.files.policy().UnboundRolesGranting(right); len(unbound) > 0 {
		return false, fmt.Errorf("role %q in the files grants it, but they do not show who is bound to that", slices.Min(unbound))
	}
	return false, unreadable
}
