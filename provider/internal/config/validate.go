package config

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/raygate/raygate/provider/internal/redact"
)

// problems collects every bad value, so that one run shows them all.
type problems []error

func (p *problems) add(key, format string, args ...any) {
	*p = append(*p, fmt.Errorf("%s: %s", key, fmt.Sprintf(format, args...)))
}

func (c Config) validate() error {
	var p problems
	oneOf(&p, "platform", c.Platform, PlatformAuto, PlatformKubernetes, PlatformOpenShift)
	oneOf(&p, "operator.finalizerEnforcement", c.Operator.FinalizerEnforcement, EnforcementAuto, EnforcementEnabled, EnforcementDisabled)
	if c.Deadline.Duration <= 0 {
		p.add("deadline", "must be more than zero")
	}
	for i, account := range c.Operator.Accounts {
		p.namespace(fmt.Sprintf("operator.accounts[%d].namespace", i), account.Namespace)
		if len(validation.IsDNS1123Subdomain(account.Name)) > 0 {
			p.add(fmt.Sprintf("operator.accounts[%d].name", i), "%q is not a ServiceAccount's name", redact.Name(account.Name))
		}
	}
	for i, registry := range c.Registries {
		p.registry(fmt.Sprintf("registries[%d]", i), registry)
	}
	if (c.Login.CredentialProviderConfig == "") != (c.Login.CredentialProviderBinDir == "") {
		p.add("login", "credentialProviderConfig and credentialProviderBinDir must be set together")
	}
	forEach("network.allowedHosts", c.Network.AllowedHosts, p.host)
	forEach("secrets.namespaces", c.Secrets.Namespaces, p.namespace)
	forEach("mutators.streamNamespaces", c.Mutators.StreamNamespaces, p.namespace)
	return errors.Join(p...)
}

func oneOf[T ~string](p *problems, key string, value T, allowed ...T) {
	if !slices.Contains(allowed, value) {
		p.add(key, "%q is not one of %q", redact.Name(string(value)), allowed)
	}
}

func forEach(key string, values []string, check func(key, value string)) {
	for i, value := range values {
		check(fmt.Sprintf("%s[%d]", key, i), value)
	}
}

func (p *problems) namespace(key, name string) {
	if len(validation.IsDNS1123Label(name)) > 0 {
		p.add(key, "%q is not a namespace's name", redact.Name(name))
	}
}

func (p *problems) host(key, pattern string) {
	// The value is not echoed here, as it may hold a password.
	if strings.Contains(pattern, "@") {
		p.add(key, "must hold neither a login nor a digest")
		return
	}
	parsed, err := url.Parse("https://" + pattern)
	if err == nil {
		_, err = path.Match(parsed.Hostname(), "")
	}
	if err != nil || parsed.Hostname() == "" || strings.Contains(pattern, "://") || strings.ContainsAny(parsed.Path, ":* ") {
		p.add(key, "%q is not host[:port][/path], with no scheme or tag", redact.Name(pattern))
	}
}

func (p *problems) registry(key string, registry Registry) {
	p.host(key+".host", registry.Host)
	if registry.CA != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(registry.CA)) {
		p.add(key+".ca", "holds no PEM certificate; for a path use caFile")
	}
	forEach(key+".mirrors", registry.Mirrors, func(key, mirror string) {
		p.host(key, mirror)
		if strings.Contains(mirror, "*") {
			p.add(key, "a mirror is one place, and cannot hold \"*\"")
		}
	})
}
