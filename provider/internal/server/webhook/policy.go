package webhook

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	configv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/config/v1alpha1"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/wildcard"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/raygate/raygate/provider/internal/engine"
)

// ignoreLabel takes a namespace out of Gatekeeper's webhooks.
const ignoreLabel = "admission.gatekeeper.sh/ignore"

// policy keeps an engine's constraints, and Gatekeeper's exclusions, in step with the cluster.
type policy struct {
	engine              *engine.Engine
	client              dynamic.Interface
	gatekeeperNamespace string
	logger              *slog.Logger

	mu          sync.RWMutex
	constraints []*unstructured.Unstructured
	excluded    []wildcard.Wildcard
	// Nothing is repaired until both the constraints and Gatekeeper's Config have been listed.
	hasConstraints, hasConfig bool
}

func followPolicy(ctx context.Context, e *engine.Engine, options Options) *policy {
	client := options.Client
	p := &policy{engine: e, client: client, gatekeeperNamespace: options.GatekeeperNamespace, logger: options.Logger}
	go watchAll(ctx, client.Resource(engine.ConstraintResource()), apierrors.IsNotFound, p.logger, func(all []*unstructured.Unstructured) { p.setConstraints(ctx, all) })
	configs := client.Resource(configv1alpha1.GroupVersion.WithResource("configs")).Namespace(options.GatekeeperNamespace)
	go watchAll(ctx, configs, apierrors.IsNotFound, p.logger, p.setConfig)
	return p
}

func (p *policy) setConstraints(ctx context.Context, all []*unstructured.Unstructured) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hasConstraints = true
	// A dryrun constraint says nothing at admission.
	p.constraints = slices.DeleteFunc(all, func(constraint *unstructured.Unstructured) bool {
		action, _, _ := unstructured.NestedString(constraint.Object, "spec", "enforcementAction")
		return action == "dryrun"
	})
	if err := p.engine.SetConstraints(ctx, p.constraints); err != nil {
		p.logger.Warn("no repairs under a constraint that cannot be read", "error", err)
	}
}

// setConfig reads the exclusions. Gatekeeper heeds only the Config named "config".
func (p *policy) setConfig(all []*unstructured.Unstructured) {
	var config configv1alpha1.Config
	if i := slices.IndexFunc(all, func(object *unstructured.Unstructured) bool { return object.GetName() == "config" }); i >= 0 {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(all[i].Object, &config); err != nil {
			p.logger.Error("could not read Gatekeeper's Config", "error", err)
			return
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hasConfig = true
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
	return p.hasConstraints && p.hasConfig && namespace != p.gatekeeperNamespace &&
		!slices.ContainsFunc(p.excluded, func(pattern wildcard.Wildcard) bool { return pattern.Matches(namespace) })
}

func (p *policy) selectsNamespaces() bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.ContainsFunc(p.constraints, func(constraint *unstructured.Unstructured) bool {
		_, found, _ := unstructured.NestedFieldNoCopy(constraint.Object, "spec", "match", "namespaceSelector")
		return found
	})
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
