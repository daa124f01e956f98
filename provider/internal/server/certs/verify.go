package certs

import (
	"crypto/x509"
	"errors"
	"slices"
	"time"

	"k8s.io/client-go/util/cert"
)

// VerifyServing checks a certificate as a client with caPEM would, and returns when it expires.
func VerifyServing(certPEM, caPEM []byte, hosts []string, at time.Time) (time.Time, error) {
	chain, roots, err := parse(certPEM, caPEM)
	if err != nil {
		return time.Time{}, err
	}
	for _, host := range hosts {
		if err := verify(chain, roots, host, x509.ExtKeyUsageServerAuth, at); err != nil {
			return time.Time{}, err
		}
	}
	return chain[0].NotAfter, nil
}

// VerifyClient checks a certificate as the provider would, and returns when it expires.
func VerifyClient(certPEM, caPEM []byte, name string, at time.Time) (time.Time, error) {
	chain, roots, err := parse(certPEM, caPEM)
	if err != nil {
		return time.Time{}, err
	}
	return chain[0].NotAfter, verifyCaller(chain, roots, name, at)
}

func parse(certPEM, caPEM []byte) ([]*x509.Certificate, *x509.CertPool, error) {
	chain, err := cert.ParseCertsPEM(certPEM)
	if err != nil {
		return nil, nil, err
	}
	roots, err := cert.NewPoolFromBytes(caPEM)
	return chain, roots, err
}

// verifyCaller also accepts a certificate for servers only, which is what Red Hat's Gatekeeper gets from OpenShift's
// service CA. That CA signs for every Service, so such a certificate must list the very name, and no wildcard will do.
func verifyCaller(chain []*x509.Certificate, roots *x509.CertPool, name string, at time.Time) error {
	err := verify(chain, roots, name, x509.ExtKeyUsageClientAuth, at)
	if err != nil && len(chain) > 0 && slices.Contains(chain[0].DNSNames, name) {
		return verify(chain, roots, name, x509.ExtKeyUsageServerAuth, at)
	}
	return err
}

// verify checks that a leaf, followed by any intermediates, is good for name and usage.
func verify(chain []*x509.Certificate, roots *x509.CertPool, name string, usage x509.ExtKeyUsage, at time.Time) error {
	if len(chain) == 0 {
		return errors.New("no certificate")
	}
	intermediates := x509.NewCertPool()
	for _, c := range chain[1:] {
		intermediates.AddCert(c)
	}
	_, err := chain[0].Verify(x509.VerifyOptions{
		DNSName: name, Roots: roots, Intermediates: intermediates, KeyUsages: []x509.ExtKeyUsage{usage}, CurrentTime: at,
	})
	return err
}
