package installation

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/retry"

	"github.com/raygate/raygate/provider/internal/server/certs"
)

// Entries of the Secrets, beside tls.crt and tls.key.
const (
	CAKey    = "ca.crt"
	TokenKey = "token"
	caKeyKey = "ca.key"
)

// fillSecret lets fill edit a Secret's data, stores any change, and returns the data. Of two
// replicas that fill it at once, one gets a conflict and takes what the other wrote.
func (k *Keeper) fillSecret(ctx context.Context, name string, fill func(map[string][]byte) (bool, error)) (map[string][]byte, error) {
	secrets := k.Client.CoreV1().Secrets(k.Namespace)
	var secret *corev1.Secret
	err := retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		secret, err = secrets.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		if changed, err := fill(secret.Data); err != nil || !changed {
			return err
		}
		if _, err = secrets.Update(ctx, secret, metav1.UpdateOptions{FieldManager: fieldManager}); err == nil {
			k.Logger.Info("filled a Secret", "name", name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return secret.Data, nil
}

func (k *Keeper) certificate(ctx context.Context, spec Certificate) (certs.Issued, error) {
	var issued certs.Issued
	_, err := k.fillSecret(ctx, spec.Secret, func(data map[string][]byte) (bool, error) {
		issued = certs.Issued{CA: data[CAKey], CAKey: data[caKeyKey], Cert: data[corev1.TLSCertKey], Key: data[corev1.TLSPrivateKeyKey]}
		if !spec.Issue {
			return false, nil
		}
		changed, err := issued.Renew(spec.DNSNames, k.Now())
		data[CAKey], data[caKeyKey], data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey] = issued.CA, issued.CAKey, issued.Cert, issued.Key
		return changed, err
	})
	if err != nil {
		return certs.Issued{}, err
	}
	// A certificate that callers would refuse must not replace one that works.
	if _, err := tls.X509KeyPair(issued.Cert, issued.Key); err != nil {
		return certs.Issued{}, fmt.Errorf("tls.crt and tls.key: %w", err)
	}
	if _, err := cert.ParseCertsPEM(issued.CA); err != nil {
		return certs.Issued{}, fmt.Errorf("%s: %w", CAKey, err)
	}
	if _, err := certs.VerifyServing(issued.Cert, issued.CA, spec.DNSNames, k.Now()); err != nil {
		return certs.Issued{}, fmt.Errorf("tls.crt: %w", err)
	}
	return issued, nil
}

func (k *Keeper) syncToken(ctx context.Context, name string) error {
	data, err := k.fillSecret(ctx, name, func(data map[string][]byte) (bool, error) {
		if len(data[TokenKey]) > 0 {
			return false, nil
		}
		// The API server allows no capitals in the path of a webhook's Service.
		data[TokenKey] = bytes.ToLower([]byte(rand.Text()))
		return true, nil
	})
	if err != nil {
		return err
	}
	token := bytes.TrimSpace(data[TokenKey])
	if len(validation.IsDNS1123Subdomain(string(token))) > 0 {
		return errors.New("the token may hold only lowercase letters, digits and inner hyphens; remove it to have one generated")
	}
	next := k.token
	next.observe(token, k.Now())
	if err := k.Certs.SetTokens(next.accepted(k.Now())...); err != nil {
		return err
	}
	k.token = next
	return nil
}

func (k *Keeper) syncClientCA(ctx context.Context, source Gatekeeper) error {
	if !source.MTLS {
		return nil
	}
	bundle := []byte(source.CA)
	if len(bundle) == 0 {
		webhook, err := k.Client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(ctx, source.WebhookConfiguration, metav1.GetOptions{})
		if err != nil {
			return err
		}
		bundle = GatekeeperCA(webhook)
		if len(bundle) == 0 {
			return errors.New("ValidatingWebhookConfiguration " + source.WebhookConfiguration + " has no caBundle yet")
		}
	}
	if _, err := cert.ParseCertsPEM(bundle); err != nil {
		return err
	}
	k.clientCA.observe(bundle, k.Now())
	return k.Certs.SetClientCA(bytes.Join(k.clientCA.accepted(k.Now()), []byte("\n")))
}

// GatekeeperName is the name in the certificate of a Gatekeeper in that namespace.
func GatekeeperName(namespace string) string {
	return "gatekeeper-webhook-service." + namespace + ".svc"
}

// GatekeeperCA is the CA that signs Gatekeeper's certificate, which it also shows to providers.
func GatekeeperCA(configuration *admissionv1.ValidatingWebhookConfiguration) []byte {
	for _, webhook := range configuration.Webhooks {
		if len(webhook.ClientConfig.CABundle) > 0 {
			return webhook.ClientConfig.CABundle
		}
	}
	return nil
}
