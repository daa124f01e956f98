// Package certs holds what raygate's listeners authenticate with, and keeps it current.
package certs

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"
	"time"

	"k8s.io/client-go/util/cert"
)

// MinTokenLength keeps a webhook token from being guessed.
const MinTokenLength = 16

var tokenPattern = regexp.MustCompile(`^[A-Za-z0-9._~-]+$`)

// Store is the serving certificate, the clients' CAs and the webhook's token.
// Each may be replaced while connections are served; a bad replacement is refused
// and leaves the last good one in use. The zero Store trusts nobody.
type Store struct {
	serving atomic.Pointer[tls.Certificate]
	clients atomic.Pointer[authorities]
	tokens  atomic.Pointer[[][sha256.Size]byte]
}

type authorities struct {
	pool   *x509.CertPool
	expiry time.Time
}

// SetServing replaces the serving certificate.
func (s *Store) SetServing(certPEM, keyPEM []byte) error {
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return fmt.Errorf("serving certificate: %w", err)
	}
	s.serving.Store(&pair)
	return nil
}

// SetClientCA replaces the CAs that a client's certificate must chain to.
func (s *Store) SetClientCA(bundle []byte) error {
	cas, err := cert.ParseCertsPEM(bundle)
	if err != nil {
		return fmt.Errorf("client CA: %w", err)
	}
	next := authorities{pool: x509.NewCertPool()}
	for _, ca := range cas {
		next.pool.AddCert(ca)
		if ca.NotAfter.After(next.expiry) {
			next.expiry = ca.NotAfter
		}
	}
	s.clients.Store(&next)
	return nil
}

// SetTokens replaces the webhook tokens that are accepted: one, or two during a change.
func (s *Store) SetTokens(tokens ...[]byte) error {
	sums := make([][sha256.Size]byte, len(tokens))
	for i, token := range tokens {
		token = bytes.TrimSpace(token)
		if len(token) < MinTokenLength || !tokenPattern.Match(token) {
			return fmt.Errorf("webhook token: want at least %d letters, digits or any of . _ ~ -", MinTokenLength)
		}
		sums[i] = sha256.Sum256(token)
	}
	s.tokens.Store(&sums)
	return nil
}

// ValidToken compares digests, so that its time shows neither a token's bytes nor its length.
func (s *Store) ValidToken(token string) bool {
	sums := s.tokens.Load()
	if sums == nil {
		return false
	}
	given := sha256.Sum256([]byte(token))
	matches := 0
	for _, sum := range *sums {
		matches |= subtle.ConstantTimeCompare(given[:], sum[:])
	}
	return matches == 1
}

// ServingExpiry is zero until there is a serving certificate.
func (s *Store) ServingExpiry() time.Time {
	if pair := s.serving.Load(); pair != nil {
		return pair.Leaf.NotAfter
	}
	return time.Time{}
}

// ClientCAExpiry is when the last client CA expires, and zero until there is one.
func (s *Store) ClientCAExpiry() time.Time {
	if cas := s.clients.Load(); cas != nil {
		return cas.expiry
	}
	return time.Time{}
}

// TLSConfig serves the current certificate over TLS 1.3. Unless clientName is empty,
// a client needs a certificate for that name from a current client CA.
func (s *Store) TLSConfig(clientName string) *tls.Config {
	config := &tls.Config{
		MinVersion: tls.VersionTLS13,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			if pair := s.serving.Load(); pair != nil {
				return pair, nil
			}
			return nil, errors.New("no serving certificate yet")
		},
	}
	if clientName != "" {
		// tls.Config.ClientCAs would not do: it cannot be replaced while serving, and checks no name.
		config.ClientAuth = tls.RequireAnyClientCert
		config.VerifyConnection = func(state tls.ConnectionState) error {
			return s.verifyClient(state.PeerCertificates, clientName)
		}
	}
	return config
}

func (s *Store) verifyClient(chain []*x509.Certificate, name string) error {
	cas := s.clients.Load()
	if cas == nil {
		return errors.New("no client CA yet")
	}
	if err := verifyCaller(chain, cas.pool, name, time.Now()); err != nil {
		return fmt.Errorf("client is not Gatekeeper (%s): %w", name, err)
	}
	return nil
}
