package certs

import (
	"crypto/x509"
	"errors"
	"time"

	"k8s.io/client-go/util/cert"
)

// VerifyServing checks a certificate as a client with caPEM would, and returns when it expires.
func VerifyServing(certPEM, caPEM []byte, hosts []string, at time.Time) (time.Time, error) {
	return verifyPEM(certPEM, caPEM, hosts, x509.ExtKeyUsageServerAuth, at)
}

// VerifyClient checks a certificate as the provider would, and returns when it expires.
func VerifyClient(certPEM, caPEM []byte, name string, at time.Time) (time.Time, error) {
	return verifyPEM(certPEM, caPEM, []string{name}, x509.ExtKeyUsageClientAuth, at)
}

func verifyPEM(certPEM, caPEM []byte, hosts []string, usage x509.ExtKeyUsage, at time.Time) (time.Time, error) {
	chain, err := cert.ParseCertsPEM(certPEM)
	if err != nil {
		return time.Time{}, err
	}
	roots, err := cert.NewPoolFromBytes(caPEM)
	if err != nil {
		return time.Time{}, err
	}
	for _, host := range hosts {
		if err := verify(chain, roots, host, usage, at); err != nil {
			return time.Time{}, err
		}
	}
	return chain[0].NotAfter, nil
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
