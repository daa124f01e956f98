package stack

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"

	corev1 "k8s.io/api/core/v1"
)

// CertificateSecret is where raygate keeps the CA and the certificate that it issues itself.
const CertificateSecret = "raygate-tls"

// Secret returns the data of a Secret in raygate's namespace.
func (p *Provider) Secret(ctx context.Context, name string) (map[string][]byte, error) {
	var secret corev1.Secret
	err := p.cluster.Client.Get(ctx, ownKey(name), &secret)
	return secret.Data, err
}

// ServerTLS lets a test's own server pass for a replica.
func (p *Provider) ServerTLS(ctx context.Context) (*tls.Config, error) {
	data, err := p.Secret(ctx, CertificateSecret)
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13}, err
}

// Transport calls a replica with a certificate like Gatekeeper's, and trusts only raygate's current CA.
func (p *Provider) Transport(ctx context.Context) (*http.Transport, error) {
	data, err := p.Secret(ctx, CertificateSecret)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(data["ca.crt"]) {
		return nil, errors.New("raygate has no CA yet")
	}
	pair, err := p.gatekeeper.CA.Issue(GatekeeperService)
	if err != nil {
		return nil, err
	}
	certificate, err := pair.TLS()
	config := &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13}
	return &http.Transport{TLSClientConfig: config}, err
}

// RotateCA empties the certificate's Secret, which makes raygate issue a new CA. It does not wait for that.
func (p *Provider) RotateCA(ctx context.Context) error {
	_, err := p.cluster.Kubectl(ctx, "", "patch", "secret", CertificateSecret, "-n", ProviderNamespace, "--type=merge", "-p", `{"data": null}`)
	return err
}
