package certs

import (
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"time"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
)

const (
	caName          = "raygate-ca"
	caLifetime      = 10 * 365 * 24 * time.Hour
	servingLifetime = 365 * 24 * time.Hour
	renewBefore     = 90 * 24 * time.Hour
	clockSkew       = time.Hour
)

// Issued is a CA and the serving certificate that it signed, in PEM.
type Issued struct {
	CA, CAKey []byte
	Cert, Key []byte
}

// Renew replaces what is missing, broken, for another name or near its end, and says whether it
// changed anything. A good CA is kept, so that clients need no new bundle.
//
// It uses cert-controller's issuer without its controller, which would list and watch
// every Secret in the namespace and every webhook configuration in the cluster.
func (i *Issued) Renew(dnsNames []string, now time.Time) (bool, error) {
	issuer := rotator.CertRotator{
		CAName: caName, CAOrganization: "raygate", DNSName: dnsNames[0], ExtraDNSNames: dnsNames[1:],
		ExtKeyUsages: &[]x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	begin, mustLastUntil := now.Add(-clockSkew), now.Add(renewBefore)

	ca := i.authority(mustLastUntil)
	if ca == nil {
		var err error
		ca, err = issuer.CreateCACert(begin, now.Add(caLifetime))
		if err != nil {
			return false, fmt.Errorf("issuing a CA: %w", err)
		}
	} else if i.serves(dnsNames, mustLastUntil) {
		return false, nil
	}
	cert, key, err := issuer.CreateCertPEM(ca, begin, now.Add(servingLifetime))
	if err != nil {
		return false, fmt.Errorf("issuing a certificate for %s: %w", dnsNames[0], err)
	}
	*i = Issued{CA: ca.CertPEM, CAKey: ca.KeyPEM, Cert: cert, Key: key}
	return true, nil
}

func (i *Issued) serves(dnsNames []string, at time.Time) bool {
	_, pairErr := tls.X509KeyPair(i.Cert, i.Key)
	_, err := VerifyServing(i.Cert, i.CA, dnsNames, at)
	return pairErr == nil && err == nil
}

// authority is nil unless the CA can still sign at the given time.
func (i *Issued) authority(at time.Time) *rotator.KeyPairArtifacts {
	if valid, _ := rotator.ValidCert(i.CA, i.CA, i.CAKey, caName, nil, at); !valid {
		return nil
	}
	pair, err := tls.X509KeyPair(i.CA, i.CAKey)
	key, isRSA := pair.PrivateKey.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return nil
	}
	return &rotator.KeyPairArtifacts{Cert: pair.Leaf, Key: key, CertPEM: i.CA, KeyPEM: i.CAKey}
}
