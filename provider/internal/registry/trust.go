package registry

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
	"github.com/raygate/raygate/provider/internal/registry/netguard"
	"github.com/raygate/raygate/provider/internal/textfile"
)

// maxTransports is above any real count of private CAs. It keeps the pools of replaced CAs from piling up.
const maxTransports = 64

// Trust is what the cluster, rather than raygate's config, says about reaching a registry.
type Trust struct {
	// CA is PEM text that adds to the system's roots.
	CA string
	// Insecure is OpenShift's insecureRegistries: any certificate, or else plain HTTP.
	Insecure bool
}

type hostTrust struct {
	pattern   keyring.Pattern
	ca        string
	plainHTTP bool
}

// transports keeps a connection pool for each set of roots, so that a CA vouches for its own hosts only.
type transports struct {
	guard      *netguard.Guard
	configured []hostTrust
	// roots are read on first use, as a run that asks no registry should not pay for them.
	roots func() *x509.CertPool

	mu    sync.Mutex
	built map[Trust]*netguard.Transport
}

func newTransports(cfg config.Config, network netguard.Network) (*transports, error) {
	guard, err := netguard.New(cfg.Network, network)
	if err != nil {
		return nil, err
	}
	certFile := os.Getenv("SSL_CERT_FILE")
	t := &transports{guard: guard, built: map[Trust]*netguard.Transport{}}
	t.roots = sync.OnceValue(func() *x509.CertPool { return systemRoots(certFile) })
	for i, entry := range cfg.Registries {
		pattern, ok := keyring.ParsePattern(entry.Host)
		if !ok {
			return nil, fmt.Errorf("registries[%d].host: %q is not a host", i, entry.Host)
		}
		ca := entry.CA
		if entry.CAFile != "" {
			text, err := textfile.Read(entry.CAFile)
			if err != nil {
				return nil, fmt.Errorf("registries[%d].caFile: %w", i, err)
			}
			ca += "\n" + string(text)
		}
		if ca != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(ca)) {
			return nil, fmt.Errorf("registries[%d]: the CA for %s holds no PEM certificate", i, entry.Host)
		}
		t.configured = append(t.configured, hostTrust{pattern, ca, entry.PlainHTTP})
	}
	return t, nil
}

// systemRoots adds certFile itself, because Go ignores SSL_CERT_FILE on macOS and Windows.
// Roots that cannot be read show as an untrusted certificate.
func systemRoots(certFile string) *x509.CertPool {
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if text, err := textfile.Read(certFile); err == nil {
		pool.AppendCertsFromPEM(text)
	}
	return pool
}

func (t *transports) plainHTTP(host string) bool {
	return slices.ContainsFunc(t.configured, func(h hostTrust) bool { return h.plainHTTP && h.pattern.MatchesHost(host) })
}

// to returns the transport for a request to host on behalf of a registry.
func (t *transports) to(host, registry string, trust Trust) *netguard.Transport {
	cas := []string{trust.CA}
	for _, h := range t.configured {
		if h.ca != "" && (h.pattern.MatchesHost(host) || h.pattern.MatchesHost(registry)) {
			cas = append(cas, h.ca)
		}
	}
	trust.CA = strings.Join(cas, "\n")

	t.mu.Lock()
	defer t.mu.Unlock()
	if transport, ok := t.built[trust]; ok {
		return transport
	}
	if len(t.built) >= maxTransports {
		t.drop()
	}
	roots := t.roots().Clone()
	roots.AppendCertsFromPEM([]byte(trust.CA))
	t.built[trust] = t.guard.Transport(&tls.Config{RootCAs: roots, InsecureSkipVerify: trust.Insecure, MinVersion: tls.VersionTLS12})
	return t.built[trust]
}

func (t *transports) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.drop()
}

func (t *transports) drop() {
	for _, transport := range t.built {
		transport.CloseIdleConnections()
	}
	clear(t.built)
}
