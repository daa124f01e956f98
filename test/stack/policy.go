package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	statusv1beta1 "github.com/open-policy-agent/gatekeeper/v3/apis/status/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Mode says what the constraints do about a finding.
type Mode string

// The modes that ship.
const (
	Enforce   Mode = "enforce"
	Warn      Mode = "warn"
	AuditOnly Mode = "audit-only"
)

// Layout says which templates the constraints are of.
type Layout string

// Combined is RayGate, and Split the five templates of one topic each.
const (
	Combined Layout = "combined"
	Split    Layout = "split"
)

// Policy says which constraints to apply. The zero value is the recommended installation.
type Policy struct {
	Mode   Mode
	Layout Layout
	// Match is laid over every constraint's own, and Parameters as far as its template declares them.
	// Their values are JSON's types: []any, not []string.
	Parameters, Match map[string]any
}

// Path is the file or folder of the policy's constraints, from the top of the checkout.
func (p Policy) Path() string {
	if p.Layout == Split {
		return "constraints/" + string(cmp.Or(p.Mode, Enforce))
	}
	return "constraints/raygate/" + string(cmp.Or(p.Mode, Enforce)) + ".yaml"
}

// Constraints returns the policy's objects.
func (p Policy) Constraints() ([]*unstructured.Unstructured, error) {
	glob := p.Path()
	if p.Layout == Split {
		glob += "/*.yaml"
	}
	constraints, err := Read(glob)
	if err != nil {
		return nil, err
	}
	templates, err := Read("templates/*.yaml")
	if err != nil {
		return nil, err
	}
	schemas := map[string]map[string]any{}
	for _, template := range templates {
		if schemas[template.GetName()], _, err = unstructured.NestedMap(template.Object, "spec", "crd", "spec", "validation", "openAPIV3Schema"); err != nil {
			return nil, err
		}
	}
	for _, constraint := range constraints {
		parameters := declared(p.Parameters, schemas[strings.ToLower(constraint.GetKind())])
		for field, more := range map[string]map[string]any{"parameters": parameters, "match": p.Match} {
			merged := map[string]any{}
			own, _, err := unstructured.NestedMap(constraint.Object, "spec", field)
			maps.Copy(merged, own)
			maps.Copy(merged, more)
			if err := errors.Join(err, unstructured.SetNestedMap(constraint.Object, merged, "spec", field)); err != nil {
				return nil, err
			}
		}
	}
	return constraints, nil
}

// declared keeps the values that an object's schema has a property for.
func declared(values, schema map[string]any) map[string]any {
	properties, _ := schema["properties"].(map[string]any)
	kept := map[string]any{}
	for name, value := range values {
		property, known := properties[name].(map[string]any)
		if nested, ok := value.(map[string]any); ok {
			value = declared(nested, property)
		}
		if known {
			kept[name] = value
		}
	}
	return kept
}

// InstallTemplates applies templates/.
func (g *Gatekeeper) InstallTemplates(ctx context.Context) error {
	templates, err := Read("templates/*.yaml")
	if err != nil {
		return err
	}
	return g.Load(ctx, templates...)
}

// SetPolicy applies the policy's constraints over those of the same names, and removes those of the other layout.
func (g *Gatekeeper) SetPolicy(ctx context.Context, policy Policy) error {
	other := Policy{Layout: Split}
	if policy.Layout == Split {
		other.Layout = Combined
	}
	wanted, err := policy.Constraints()
	unwanted, otherErr := other.Constraints()
	if err := errors.Join(err, otherErr); err != nil {
		return err
	}
	return errors.Join(g.Unload(ctx, unwanted...), g.Load(ctx, wanted...))
}

// Unload deletes constraints, and returns when Gatekeeper has dropped its status of each, which it does after the constraint itself.
func (g *Gatekeeper) Unload(ctx context.Context, constraints ...*unstructured.Unstructured) error {
	for _, constraint := range constraints {
		if err := g.cluster.Client.Delete(ctx, constraint); IsAbsent(err) {
			continue
		} else if err != nil {
			return err
		}
		name, err := statusv1beta1.KeyForConstraint(webhookPod, constraint)
		if err != nil {
			return err
		}
		status := &unstructured.Unstructured{}
		status.SetGroupVersionKind(statusv1beta1.GroupVersion.WithKind("ConstraintPodStatus"))
		err = g.Await(ctx, "Gatekeeper to drop "+constraint.GetName(), func() error {
			if err := g.cluster.Client.Get(ctx, client.ObjectKey{Namespace: GatekeeperNamespace, Name: name}, status); !IsAbsent(err) {
				return cmp.Or(err, errors.New("its status still exists"))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Load applies templates, constraints or mutators, and returns when Gatekeeper acts on them.
func (g *Gatekeeper) Load(ctx context.Context, objects ...*unstructured.Unstructured) error {
	for _, object := range objects {
		err := g.cluster.Apply(ctx, object)
		if IsAbsent(err) { // a constraint's kind follows its template
			err = g.Await(ctx, "kind "+object.GetKind(), func() error { return g.cluster.Apply(ctx, object) })
		}
		if err != nil {
			return err
		}
	}
	for _, object := range objects {
		if err := g.awaitLoaded(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// loadStatus is what all of Gatekeeper's kinds report.
type loadStatus struct {
	Status struct {
		ByPod []struct {
			ID                 string `json:"id"`
			ObservedGeneration int64  `json:"observedGeneration"`
			Errors             []any  `json:"errors"`
		} `json:"byPod"`
	} `json:"status"`
}

func (g *Gatekeeper) awaitLoaded(ctx context.Context, object *unstructured.Unstructured) error {
	stored := object.DeepCopy()
	return g.Await(ctx, "Gatekeeper to load "+object.GetKind()+" "+object.GetName(), func() error {
		if err := g.cluster.Client.Get(ctx, client.ObjectKeyFromObject(object), stored); err != nil {
			return err
		}
		var report loadStatus
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &report); err != nil {
			return err
		}
		for _, pod := range report.Status.ByPod {
			if pod.ID == webhookPod && pod.ObservedGeneration == stored.GetGeneration() && len(pod.Errors) == 0 {
				return nil
			}
		}
		return fmt.Errorf("generation %d has status %v", stored.GetGeneration(), stored.Object["status"])
	})
}

// IsAbsent reports whether the error says that an object, or its whole kind, does not exist.
func IsAbsent(err error) bool { return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) }
