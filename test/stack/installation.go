package stack

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// installation is the part of ConfigMap raygate-installation that says what raygate itself is to create.
type installation struct {
	Provider struct {
		TimeoutSeconds int64 `json:"timeoutSeconds"`
		Pin            bool  `json:"pin"`
	} `json:"provider"`
	Webhook struct {
		Configuration string `json:"configuration"`
	} `json:"webhook"`
	Constraints struct {
		Items []*unstructured.Unstructured `json:"items"`
	} `json:"constraints"`
}

// Installed returns an error until raygate has created what the last release asks for, and Gatekeeper acts on it.
func (g *Gatekeeper) Installed(ctx context.Context) error {
	var stored corev1.ConfigMap
	if err := g.cluster.Client.Get(ctx, ownKey("raygate-installation"), &stored); err != nil {
		return err
	}
	var want installation
	if err := yaml.Unmarshal([]byte(stored.Data["installation.yaml"]), &want); err != nil {
		return err
	}
	return errors.Join(g.hasProviders(ctx, want), g.hasConstraints(ctx, want.Constraints.Items), g.cluster.hasWebhook(ctx, want.Webhook.Configuration))
}

func (g *Gatekeeper) hasProviders(ctx context.Context, want installation) error {
	provider := providerNamed(ProviderName)
	if err := g.hasLoaded(ctx, provider); err != nil {
		return err
	}
	if timeout, _, _ := unstructured.NestedInt64(provider.Object, "spec", "timeout"); timeout != want.Provider.TimeoutSeconds {
		return fmt.Errorf("the Provider's timeout is still %d s", timeout)
	}
	if want.Provider.Pin {
		return g.hasLoaded(ctx, providerNamed(ProviderName+"-pin"))
	}
	return nil
}

func (g *Gatekeeper) hasConstraints(ctx context.Context, wanted []*unstructured.Unstructured) error {
	shipped, err := Read(Enforce.Constraints())
	if err != nil {
		return err
	}
	for _, constraint := range shipped {
		at := slices.IndexFunc(wanted, func(other *unstructured.Unstructured) bool { return other.GetName() == constraint.GetName() })
		if at < 0 {
			err = errors.Join(err, g.hasDropped(ctx, constraint))
		} else {
			err = errors.Join(err, g.hasConstraint(ctx, wanted[at]))
		}
	}
	return err
}

func (g *Gatekeeper) hasConstraint(ctx context.Context, want *unstructured.Unstructured) error {
	stored := want.DeepCopy()
	if err := g.hasLoaded(ctx, stored); err != nil {
		return err
	}
	if diff := cmp.Diff(want.Object["spec"], stored.Object["spec"], cmpopts.EquateEmpty()); diff != "" {
		return fmt.Errorf("constraint %s (-wanted +stored):\n%s", want.GetName(), diff)
	}
	return nil
}

func (c *Cluster) hasWebhook(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	var configuration admissionv1.MutatingWebhookConfiguration
	if err := c.Client.Get(ctx, client.ObjectKey{Name: name}, &configuration); err != nil {
		return err
	}
	for _, webhook := range configuration.Webhooks {
		if len(webhook.ClientConfig.CABundle) == 0 {
			return fmt.Errorf("webhook %s has no caBundle", webhook.Name)
		}
	}
	return nil
}

func providerNamed(name string) *unstructured.Unstructured {
	provider := &unstructured.Unstructured{}
	provider.SetGroupVersionKind(schema.GroupVersionKind{Group: "externaldata.gatekeeper.sh", Version: "v1beta1", Kind: "Provider"})
	provider.SetName(name)
	return provider
}

// ownKey names an object in raygate's namespace.
func ownKey(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: ProviderNamespace, Name: name}
}
