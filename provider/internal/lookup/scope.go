package lookup

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
)

// scope is the work on one key. It is safe for concurrent use.
type scope struct {
	service   *Service
	namespace string
	audit     bool
	began     time.Time
	// occasion is what it shares reads by; zero shares none.
	occasion occasion

	// reads holds a *pendingRead for each readKey, and consulted a version for each survey.
	reads     sync.Map
	consulted sync.Map
}

// occasion is one admission, or one of audit's periods.
type occasion struct {
	request string
	period  int64
}

func (s *Service) newScope(key facts.Key) *scope {
	return &scope{
		service: s, namespace: key.Namespace, began: time.Now(),
		audit:    key.Request == "" && key.Period != 0,
		occasion: occasion{key.Request, key.Period},
	}
}

func (s *scope) readSecret(ctx context.Context, namespace, name string) cluster.Read[corev1.Secret] {
	if listed := s.service.config.Secrets.Namespaces; len(listed) > 0 && !slices.Contains(listed, namespace) {
		return cluster.Read[corev1.Secret]{State: facts.Unknown, Detail: "raygate is not set to read this namespace's Secrets"}
	}
	return readObject[corev1.Secret](ctx, s, namespace, name)
}

func (s *scope) readAccount(ctx context.Context, namespace, name string) cluster.Read[corev1.ServiceAccount] {
	return readObject[corev1.ServiceAccount](ctx, s, namespace, name)
}

func (s *scope) readRayCluster(ctx context.Context, namespace, name string) cluster.Read[rayv1.RayCluster] {
	return readObject[rayv1.RayCluster](ctx, s, namespace, name)
}

func (s *scope) readStream(ctx context.Context, namespace, name string) cluster.Read[imagev1.ImageStream] {
	return readObject[imagev1.ImageStream](ctx, s, namespace, name)
}

// together runs independent steps at once, and waits for them.
func together(first func(), others ...func()) {
	var group sync.WaitGroup
	for _, step := range others {
		group.Go(step)
	}
	first()
	group.Wait()
}

// objectName is generic so that objects of different kinds are different keys.
type objectName[T any] struct{ namespace, name string }

func readObject[T any, P cluster.Pointer[T]](ctx context.Context, s *scope, namespace, name string) cluster.Read[T] {
	object, err := once(ctx, s, objectName[T]{namespace, name}, func(ctx context.Context) (*T, error) {
		read := cluster.Get[T, P](ctx, s.service.state, namespace, name)
		if read.State == facts.Unknown {
			return nil, errors.New(read.Detail)
		}
		return read.Object, nil
	})
	switch {
	case err != nil:
		return cluster.Read[T]{State: facts.Unknown, Detail: err.Error()}
	case object == nil:
		return cluster.Read[T]{State: facts.Missing}
	}
	return cluster.Read[T]{State: facts.Present, Object: object}
}

// allows reviews a right. Audit first asks for all names, so that its reviews follow namespaces and not objects.
func (s *scope) allows(ctx context.Context, right cluster.Right) (bool, error) {
	if s.audit && right.Name != "" {
		wide := right
		wide.Name = ""
		if allowed, err := s.allows(ctx, wide); allowed || err != nil && !errors.Is(err, cluster.ErrPartial) {
			return allowed, err
		}
	}
	return once(ctx, s, right, func(ctx context.Context) (bool, error) { return s.service.state.Allows(ctx, right) })
}

// vetted is allows for a right that only tells an operator from an impostor, so that an older review will do.
func (s *scope) vetted(ctx context.Context, right cluster.Right, afresh bool) (bool, error) {
	cache := s.service.caches.vetted
	earlier, known := cache.GetIfPresent(right)
	if known && !afresh {
		return earlier, nil
	}
	allowed, err := s.allows(ctx, right)
	// Audit's review may itself be old, and must not prolong an entry.
	if err == nil && (!known || allowed != earlier) {
		cache.Set(right, allowed)
	}
	return allowed, err
}
