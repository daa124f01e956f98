package doctor

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/server/certs"
	"github.com/raygate/raygate/provider/internal/server/installation"
)

const (
	expiryWarning    = 14 * 24 * time.Hour
	gatekeeperSecret = "gatekeeper-webhook-server-cert"
	// redHatSecret is where Red Hat's operator has OpenShift put the certificate instead.
	redHatSecret = gatekeeperSecret + "-ocp"
)

func (c *checker) servingCertificate(ctx context.Context) ([]byte, error) {
	secret, err := c.client.CoreV1().Secrets(c.Namespace).Get(ctx, c.spec.Certificate.Secret, metav1.GetOptions{})
	return secret.Data[corev1.TLSCertKey], err
}

func (c *checker) checkCertificate(ctx context.Context) Result {
	if c.spec == nil {
		return skippedWithoutChart()
	}
	name := "Secret " + c.spec.Certificate.Secret
	create, renew := reinstallRemedy, "raygate issues and publishes it while it runs; its log says what stops it: "+c.logCommand()
	if !c.spec.Certificate.Issue {
		create = "Have it hold tls.key, ca.crt, and a current tls.crt from that CA for " + c.spec.Certificate.DNSNames[0] + "."
		renew = create
	}
	certificate, err := c.servingCertificate(ctx)
	switch {
	case err != nil:
		return missingOrUnreadable(name, err, create)
	case len(certificate) == 0:
		return result(Failed, "%s has no tls.crt", name).withRemedy("%s", renew)
	case c.providerCA == nil:
		return result(Skipped, "there is no Provider whose caBundle to check %s against", name)
	}
	expiry, err := certs.VerifyServing(certificate, c.providerCA, c.spec.Certificate.DNSNames, time.Now())
	if err != nil {
		return result(Failed, "Gatekeeper will refuse the certificate in %s: %v", name, err).withRemedy("%s", renew)
	}
	return expiring(expiry, renew)
}

func expiring(expiry time.Time, remedy string) Result {
	if time.Until(expiry) < expiryWarning {
		return result(Warning, "expires on %s", expiry.Format(time.DateOnly)).withRemedy("%s", remedy)
	}
	return result(OK, "valid until %s", expiry.Format(time.DateOnly))
}

func (c *checker) checkClientCertificate(ctx context.Context) Result {
	if c.spec == nil {
		return skippedWithoutChart()
	}
	if !c.Gatekeeper.MTLS {
		return result(Warning, "whoever can connect may call the provider").withRemedy("Set mtls.enabled=true.")
	}
	ca := []byte(c.Gatekeeper.CA)
	if len(ca) == 0 {
		if c.validating == nil {
			return result(Skipped, "Gatekeeper's webhook, which holds its CA, was not found")
		}
		ca = installation.GatekeeperCA(c.validating)
	}
	secrets := c.client.CoreV1().Secrets(c.Gatekeeper.Namespace)
	secret, err := secrets.Get(ctx, redHatSecret, metav1.GetOptions{})
	if err != nil {
		secret, err = secrets.Get(ctx, gatekeeperSecret, metav1.GetOptions{})
	}
	if apierrors.IsNotFound(err) {
		return result(Skipped, "Gatekeeper keeps its certificate elsewhere than in Secret %s/%s", c.Gatekeeper.Namespace, gatekeeperSecret)
	} else if err != nil {
		return unreadable("Secret "+gatekeeperSecret, err)
	}
	name := cmp.Or(c.clientName, installation.GatekeeperName(c.Gatekeeper.Namespace))
	expiry, err := certs.VerifyClient(secret.Data[corev1.TLSCertKey], ca, name, time.Now())
	if err != nil {
		return result(Failed, "raygate will refuse Gatekeeper's certificate: %v", err).
			withRemedy("It must be for %s (mtls.clientName), from the CA in Gatekeeper's webhook (mtls.clientCA).", name)
	}
	return expiring(expiry, "Have Gatekeeper's certificate renewed.")
}
