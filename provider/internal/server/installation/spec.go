// Package installation does the part of installing raygate that manifests cannot: it issues the
// certificate and the webhook's token, and creates the Providers and constraints once Gatekeeper accepts them.
package installation

import (
	"context"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"
)

// The chart writes a Spec under SpecKey in ConfigMap Name. Replicas read it from the API server
// and not from a mount, so that old and new ones agree during an upgrade.
const (
	Name    = "raygate-installation"
	SpecKey = "installation.yaml"
	Version = 1
)

// Spec is what an installation should consist of.
type Spec struct {
	Version int `json:"version"`
	// Owner is the ClusterRole whose deletion takes the Providers with it.
	Owner       string      `json:"owner"`
	Provider    Provider    `json:"provider"`
	Certificate Certificate `json:"certificate"`
	Gatekeeper  Gatekeeper  `json:"gatekeeper"`
	Webhook     Webhook     `json:"webhook,omitzero"`
	Constraints Constraints `json:"constraints,omitzero"`
}

// Provider says how Gatekeeper reaches raygate.
type Provider struct {
	// URL has no path.
	URL            string `json:"url"`
	TimeoutSeconds int    `json:"timeoutSeconds"`
	// Pin adds the Provider that the Assign mutators call.
	Pin bool `json:"pin,omitempty"`
}

// Certificate names the Secret that holds tls.crt, tls.key and ca.crt.
type Certificate struct {
	Secret string `json:"secret"`
	// Issue makes raygate fill and renew the Secret. Otherwise someone else does.
	Issue bool `json:"issue,omitempty"`
	// DNSNames are the Service's name and, if it differs, the provider's host.
	DNSNames []string `json:"dnsNames"`
}

// Gatekeeper says where Gatekeeper is and how to recognise it.
type Gatekeeper struct {
	Namespace string `json:"namespace"`
	// WebhookConfiguration is its validating one. The caBundle there is its CA without
	// the CA's key, which Gatekeeper's Secret also holds, and is in no namespace.
	WebhookConfiguration string `json:"webhookConfiguration"`
	// MTLS says that its CA is needed. CA, in PEM, replaces the webhook's.
	MTLS bool   `json:"mtls"`
	CA   string `json:"ca,omitempty"`
}

// Webhook names the repair webhook's objects; it is zero when repair is off.
type Webhook struct {
	Configuration string `json:"configuration"`
	TokenSecret   string `json:"tokenSecret"`
}

// Constraints are created once their kind exists. One that raygate created, and Items lacks, is deleted.
type Constraints struct {
	Items []unstructured.Unstructured `json:"items,omitempty"`
}

// Read fetches the Spec of the installation in a namespace.
func Read(ctx context.Context, client kubernetes.Interface, namespace string) (Spec, error) {
	configMap, err := client.CoreV1().ConfigMaps(namespace).Get(ctx, Name, metav1.GetOptions{})
	if err != nil {
		return Spec{}, err
	}
	spec, err := Parse([]byte(configMap.Data[SpecKey]))
	if err != nil {
		return Spec{}, fmt.Errorf("ConfigMap %s/%s, %s: %w", namespace, Name, SpecKey, err)
	}
	return spec, nil
}

// Parse ignores unknown fields, since a replica that is being replaced reads its successor's Spec.
func Parse(data []byte) (Spec, error) {
	var spec Spec
	if err := yaml.Unmarshal(data, &spec); err != nil {
		return Spec{}, err
	}
	switch {
	case spec.Version != Version:
		return Spec{}, fmt.Errorf("version is %d; this raygate reads %d", spec.Version, Version)
	case !strings.HasPrefix(spec.Provider.URL, "https://"):
		return Spec{}, fmt.Errorf("provider.url %q is not an https URL", spec.Provider.URL)
	case spec.Provider.TimeoutSeconds < 1:
		return Spec{}, errors.New("provider.timeoutSeconds must be at least 1")
	case spec.Owner == "" || spec.Certificate.Secret == "" || len(spec.Certificate.DNSNames) == 0:
		return Spec{}, errors.New("owner, certificate.secret and certificate.dnsNames are required")
	}
	return spec, nil
}
