// Package config reads raygate's one configuration file.
package config

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Version is the file format that this release writes and reads.
const Version = 1

// Platform is the kind of cluster.
type Platform string

// With PlatformAuto, a cluster that serves image.openshift.io is OpenShift.
const (
	PlatformAuto       Platform = "auto"
	PlatformKubernetes Platform = "kubernetes"
	PlatformOpenShift  Platform = "openshift"
)

// Enforcement says whether OwnerReferencesPermissionEnforcement is on.
type Enforcement string

// The values avoid "on" and "off", which YAML 1.1 reads as booleans.
const (
	EnforcementAuto     Enforcement = "auto"
	EnforcementEnabled  Enforcement = "enabled"
	EnforcementDisabled Enforcement = "disabled"
)

// Config is the whole file.
type Config struct {
	Version  int      `json:"version"`
	Platform Platform `json:"platform,omitempty"`
	// Deadline bounds the provider's answer; what is unfinished by then is unknown.
	Deadline   metav1.Duration `json:"deadline,omitzero"`
	Operator   Operator        `json:"operator,omitzero"`
	Registries []Registry      `json:"registries,omitempty"`
	Login      Login           `json:"login,omitzero"`
	Network    Network         `json:"network,omitzero"`
	Secrets    Secrets         `json:"secrets,omitzero"`
	Mutators   Mutators        `json:"mutators,omitzero"`
}

// Operator names the KubeRay operator, for clusters where raygate cannot discover it.
type Operator struct {
	Accounts             []Account   `json:"accounts,omitempty"`
	FinalizerEnforcement Enforcement `json:"finalizerEnforcement,omitempty"`
}

// Account is a ServiceAccount.
type Account struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Registry tells raygate what the nodes know about a registry.
type Registry struct {
	// Host is matched like a pull secret's key: "*.corp.example", "registry.corp:5000/team".
	Host              string `json:"host"`
	NodeAuthenticated bool   `json:"nodeAuthenticated,omitempty"`
	PlainHTTP         bool   `json:"plainHTTP,omitempty"`
	// PullThrough says that it is a cache, which may lack an image until a node asks for it.
	PullThrough bool `json:"pullThrough,omitempty"`
	// CA is PEM text and CAFile a path to some; both add to the system's roots for this host.
	CA     string `json:"ca,omitempty"`
	CAFile string `json:"caFile,omitempty"`
	// Mirrors replace Host and are tried first, in order.
	Mirrors []string `json:"mirrors,omitempty"`
}

// Login gives raygate credentials of its own, which prove that an image exists
// and never that a pod may pull it.
type Login struct {
	// CredentialProviderConfig and CredentialProviderBinDir are the kubelet's flags of those names.
	CredentialProviderConfig string `json:"credentialProviderConfig,omitempty"`
	CredentialProviderBinDir string `json:"credentialProviderBinDir,omitempty"`
	// Docker uses the local `docker login`. Only the command line honours it.
	Docker bool `json:"docker,omitempty"`
}

// Network limits where raygate connects to.
type Network struct {
	// AllowedHosts, if not empty, are the only hosts asked; globs as in Registry.Host.
	AllowedHosts []string `json:"allowedHosts,omitempty"`
	// ProxyResolves says that only the proxy can resolve names, so raygate does not try.
	ProxyResolves bool `json:"proxyResolves,omitempty"`
}

// Secrets limits which Secrets raygate reads.
type Secrets struct {
	// Namespaces, if not empty, are the only ones whose Secrets are read. Others' are unknown.
	Namespaces []string `json:"namespaces,omitempty"`
}

// Mutators configures the answers to Gatekeeper's Assign mutators.
type Mutators struct {
	// StreamNamespaces are the only namespaces whose streams get pinned.
	StreamNamespaces []string `json:"streamNamespaces,omitempty"`
}

// Default is the configuration when there is no file.
func Default() Config {
	return Config{
		Version:  Version,
		Platform: PlatformAuto,
		Deadline: metav1.Duration{Duration: 1500 * time.Millisecond},
		Operator: Operator{FinalizerEnforcement: EnforcementAuto},
	}
}
