package registry

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/raygate/raygate/test/pki"
)

// TLSConfig presents, for whichever host a client asks for, a certificate that ca signed.
func TLSConfig(ca *pki.CA) *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			pair, err := ca.Issue("localhost", "127.0.0.1", cmp.Or(hello.ServerName, "localhost"))
			if err != nil {
				return nil, err
			}
			cert, err := pair.TLS()
			return &cert, err
		},
	}
}

// Server is a Registry on loopback, behind a CONNECT proxy that lets its host names work without DNS.
type Server struct {
	*Registry
	CA *pki.CA
	// CAFile holds CA.PEM.
	CAFile string
	// Proxy tunnels to this registry and nowhere else, and refuses a host that it does not serve with 502.
	Proxy *url.URL

	address string
	servers []*http.Server
	// forwarded maps a host to the address that the proxy connects it to.
	forwarded sync.Map
}

// Start serves r, and writes its CA's certificate into dir.
func Start(r *Registry, dir string) (*Server, error) {
	ca, err := pki.NewCA("test registry")
	if err != nil {
		return nil, err
	}
	s := &Server{Registry: r, CA: ca, CAFile: filepath.Join(dir, "registry-ca.crt")}
	if err := os.WriteFile(s.CAFile, ca.PEM, 0o644); err != nil {
		return nil, err
	}
	direct, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.address = direct.Addr().String()
	s.serve(tls.NewListener(direct, TLSConfig(ca)), r)
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		s.Close()
		return nil, err
	}
	s.Proxy = &url.URL{Scheme: "http", Host: proxy.Addr().String()}
	s.serve(proxy, http.HandlerFunc(s.tunnel))
	return s, nil
}

// Env sends a program's registry traffic here, when appended to its environment.
// raygate also needs network.proxyResolves in its configuration, or it would look the names up first.
func (s *Server) Env() []string {
	return []string{
		"SSL_CERT_FILE=" + s.CAFile,
		"HTTPS_PROXY=" + s.Proxy.String(), "https_proxy=" + s.Proxy.String(),
		"HTTP_PROXY=" + s.Proxy.String(), "http_proxy=" + s.Proxy.String(),
		"NO_PROXY=", "no_proxy=",
	}
}

// Transport reaches the registry from this process.
func (s *Server) Transport() *http.Transport {
	return &http.Transport{
		Proxy:           http.ProxyURL(s.Proxy),
		TLSClientConfig: &tls.Config{RootCAs: s.CA.Pool(), MinVersion: tls.VersionTLS12},
	}
}

// Forward has the proxy connect a host to another server on loopback.
func (s *Server) Forward(host, address string) {
	s.AddHost(host, Open)
	s.forwarded.Store(host, address)
}

// Close stops the registry and the proxy.
func (s *Server) Close() {
	for _, server := range s.servers {
		_ = server.Close()
	}
}

func (s *Server) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	s.servers = append(s.servers, server)
	go func() { _ = server.Serve(listener) }()
}

func (s *Server) tunnel(w http.ResponseWriter, req *http.Request) {
	name := strings.TrimSuffix(req.Host, ":443")
	if req.Method != http.MethodConnect || !slices.Contains(s.Hosts(), name) {
		http.Error(w, "this proxy reaches only the test registry", http.StatusBadGateway)
		return
	}
	var latency time.Duration
	s.change(name, func(h *host) { latency = h.latency })
	sleep(req, 2*latency) // the handshakes of TCP and TLS
	address := s.address
	if other, ok := s.forwarded.Load(name); ok {
		address = fmt.Sprint(other)
	}
	upstream, err := net.Dial("tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = upstream.Close() }()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = client.Close() }()
	if _, err := io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(upstream, buffered)
		_ = upstream.Close()
	}()
	_, _ = io.Copy(client, upstream)
}
