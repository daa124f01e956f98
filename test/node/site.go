//go:build linux

package node

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"path"
	"path/filepath"
	"testing"
	"time"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/pki"
	"github.com/raygate/raygate/test/registry"
)

const hostsFolder = scratch + "/hosts.d"

// siteConfig tells raygate what an administrator would. It leaves out the node's
// login to the cloud registry and its mirror of unreachable.test.
const siteConfig = `version: 1
registries:
- {host: nodes.test, nodeAuthenticated: true}
- {host: mirrored.test, mirrors: [mirror.test]}
- {host: peered.test, mirrors: [spegel.test]}
- {host: retired.test, mirrors: [private.test]}
- {host: "plain.test:5080", plainHTTP: true}
- {host: "own-ca.test:5443", caFile: %s}
`

// serveSite serves the registries, and gives the node its logins, mirrors and CAs for them.
func (c *Cluster) serveSite(t *testing.T) {
	c.Registry = registry.New(standIn(t, 0))
	c.Registry.AddQuirks()
	c.Registry.AddHost("nodes.test", registry.Basic)
	for _, host := range []string{"mirrored.test", "retired.test", "plain.test:5080", "localhost:5080", "own-ca.test:5443"} {
		c.Registry.AddHost(host, registry.Open)
	}
	c.Registry.DeleteTag("mirrored.test", "open/ray", "2.52.0")
	c.Registry.DeleteTag("retired.test", "team/ray", "2.52.0")

	ownCA, err := pki.NewCA("private CA")
	e2e.Must(t, err)
	for port, config := range map[string]*tls.Config{
		"443": registry.TLSConfig(c.CA), "5000": registry.TLSConfig(c.CA), "5443": registry.TLSConfig(ownCA), "5080": nil,
	} {
		listener, err := net.Listen("tcp", ":"+port)
		e2e.Must(t, err)
		if config != nil {
			listener = tls.NewListener(listener, config)
		}
		server := &http.Server{Handler: c.Registry, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
		t.Cleanup(func() { _ = server.Close() })
		go func() { _ = server.Serve(listener) }()
	}

	ownCAFile := write(t, scratch+"/own-ca.crt", string(ownCA.PEM))
	for host, mirror := range map[string]string{"mirrored.test": registry.MirrorHost, "unreachable.test": registry.MirrorHost, "retired.test": "private.test", "peered.test": "spegel.test"} {
		write(t, filepath.Join(hostsFolder, host, "hosts.toml"), fmt.Sprintf("[host.%q]\n", "https://"+mirror))
	}
	for _, url := range []string{"http://plain.test:5080", "http://localhost:5080", "https://own-ca.test:5443"} {
		write(t, filepath.Join(hostsFolder, path.Base(url), "hosts.toml"), fmt.Sprintf("server = %q\nca = %q\n[host]\n", url, ownCAFile))
	}
	login := fmt.Sprintf(`{"username": %q, "password": %q}`, registry.User, registry.Password)
	write(t, kubeletRoot+"/config.json", fmt.Sprintf(`{"auths": {"nodes.test": %s, %q: %[1]s}}`, login, registry.CloudHost))
	c.RaygateConfig = write(t, scratch+"/raygate.yaml", fmt.Sprintf(siteConfig, ownCAFile))
}
