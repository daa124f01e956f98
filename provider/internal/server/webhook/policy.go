package webhook

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"

	configv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/config/v1alpha1"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/wildcard"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/pairs"
)

// ignoreLabel takes a namespace out of Gatekeeper's webhooks.
const ignoreLabel = "admission.gatekeeper.sh/ignore"

// policy keeps an engine's constraints, and Gatekeeper's exclusions, in step with the cluster.
type policy struct {
	engine              *engine.Engine
	client              dynamic.Interface
	gatekeeperNamespace string
	logger              *slog.Logger

	mu sync.RWMutex
	// loaded holds, by kind and name, the constraints that the engine has.
	loaded   map[string]objects
	excluded []wildcard.Wildcard
	// unread names the kinds that have not been listed yet. Nothing is repaired until it is
	// empty, since a repair under only some of the constraints could be a wrong one.
	unread map[string]bool
}

func followPolicy(ctx context.Context, e *engine.Engine, options Options) (*policy, error) {
	config := rest.CopyConfig(options.RESTConfig)
	config.QPS = -1 // The namespace is read on the admission path, which client-go's five a second would stall.
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	kinds, err := engine.Kinds()
	if err != nil {
		return nil, err
	}
	p := &policy{
		engine: e, client: client, gatekeeperNamespace: options.GatekeeperNamespace, logger: options.Logger,
		loaded: map[string]objects{},
		unread: map[string]bool{"Config": true},
	}
	for _, kind := range kinds {
		p.unread[kind] = true
	}
	// A cluster may have one layout's templates only, and a role may cover one layout's kinds only.
	unused := func(err error) bool { return apierrors.IsNotFound(err) || apierrors.IsForbidden(err) }
	for _, kind := range kinds {
		resource := schema.GroupVersionResource{Group: "constraints.gatekeeper.sh", Version: "v1beta1", Resource: strings.ToLower(kind)}
		go watchAll(ctx, client.Resource(resource), unused, p.logger, func(all objects) { p.setConstraints(ctx, kind, all) })
	}
	configs := client.Resource(configv1alpha1.GroupVersion.WithResource("configs")).Namespace(options.GatekeeperNamespace)
	go watchAll(ctx, configs, apierrors.IsNotFound, p.logger, p.setConfig)
	return p, nil
}

func (p *policy) setConstraints(ctx context.Context, kind string, all objects) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.unread, kind)
	loaded := objects{}
	// A dryrun constraint says nothing at admission.
	speaking := slices.DeleteFunc(slices.Collect(maps.Values(all)), func(constraint *unstructured.Unstructured) bool {
		action, _, _ := unstructured.NestedString(constraint.Object, "spec", "enforcementAction")
		return action == "dryrun"
	})
	for _, constraint := range pairs.Join(speaking) {
		if err := p.engine.AddConstraint(ctx, constraint); err != nil {
			p.logger.Warn("no repairs under a constraint that cannot be read", "error", err)
			continue
		}
		loaded[constraint.GetName()] = constraint
	}
	for name, constraint := range p.loaded[kind] {
		if loaded[name] != nil {
			continue
		}
		if err := p.engine.RemoveConstraint(ctx, constraint); err != nil {
			p.logger.Error("could not drop a constraint", "kind", kind, "name", name, "error", err)
		}
	}
	p.loaded[kind] = loaded
}

// setConfig reads the exclusions. Gatekeeper heeds only the Config named "config".
func (p *policy) setConfig(all objects) {
	var config configv1alpha1.Config
	if object := all["config"]; object != nil {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &config); err != nil {
			p.logger.Error("could not read Gatekeeper's Config", "error", err)
			return
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.unread, "Config")
	p.excluded = nil
	for _, entry := range config.Spec.Match {
		if slices.ContainsFunc(entry.Processes, func(process string) bool {
			return process == "*" || process == "webhook" || process == "mutation-webhook"
		}) {
			p.excluded = append(p.excluded, entry.ExcludedNamespaces...)
		}
	}
}

// covers reports whether anything in the namespace could be repaired.
func (p *policy) covers(namespace string) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return len(p.unread) == 0 && namespace != p.gatekeeperNamespace &&
		!slices.ContainsFunc(p.excluded, func(pattern wildcard.Wildcard) bool { return pattern.Matches(namespace) })
}

func (p *policy) selectsNamespaces() bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	for _, constraints := range p.loaded {
		for _, constraint := range constraints {
			if _, found, _ := unstructured.NestedFieldNoCopy(constraint.Object, "spec", "match", "namespaceSelector"); found {
				return true
			}
		}
	}
	return false
}

func (p *policy) namespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	object, err := p.client.Resource(corev1.SchemeGroupVersion.WithResource("namespaces")).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: object.GetLabels()}}, nil
}

func (p *policy) ignored(ctx context.Context, name string) (bool, error) {
	namespace, err := p.namespace(ctx, name)
	if err != nil {
		return false, err
	}
	return metav1.HasLabel(namespace.ObjectMeta, ignoreLabel), nil
}
