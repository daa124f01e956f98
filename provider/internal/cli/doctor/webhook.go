package doctor

import (
	"bytes"
	"context"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/server/certs"
	"github.com/raygate/raygate/provider/internal/server/installation"
)

func (c *checker) checkRepairWebhook(ctx context.Context) Result {
	if c.spec == nil {
		return skippedWithoutChart()
	}
	spec := c.spec.Webhook
	if spec == (installation.Webhook{}) {
		return result(OK, "turned off")
	}
	name := "MutatingWebhookConfiguration " + spec.Configuration
	configuration, err := c.client.AdmissionregistrationV1().MutatingWebhookConfigurations().Get(ctx, spec.Configuration, metav1.GetOptions{})
	if err != nil {
		return missingOrUnreadable(name, err, reinstallRemedy)
	}
	if len(configuration.Webhooks) != 1 || configuration.Webhooks[0].ClientConfig.Service == nil || !receivesRay(configuration.Webhooks[0].Rules) {
		return result(Failed, "%s does not send Ray objects to raygate's Service", name).withRemedy(reinstallRemedy)
	}
	webhook := configuration.Webhooks[0]
	c.repairing = &webhook
	secret, err := c.client.CoreV1().Secrets(c.Namespace).Get(ctx, spec.TokenSecret, metav1.GetOptions{})
	if err != nil {
		return missingOrUnreadable("Secret "+spec.TokenSecret, err, reinstallRemedy)
	}
	register := "raygate writes it while it runs; its log says what stops it: " + c.logCommand()
	if path := webhook.ClientConfig.Service.Path; path == nil || *path != installation.RepairPath+string(bytes.TrimSpace(secret.Data[installation.TokenKey])) {
		return result(Failed, "the path in %s does not hold the current token", name).withRemedy("%s", register)
	}
	if certificate, err := c.servingCertificate(ctx); err == nil {
		if _, err := certs.VerifyServing(certificate, webhook.ClientConfig.CABundle, c.spec.Certificate.DNSNames, time.Now()); err != nil {
			return result(Failed, "the caBundle in %s does not fit raygate's certificate: %v", name, err).withRemedy("%s", register)
		}
	}
	if !receives(webhook.Rules, canaryKind()) {
		return result(Skipped, "registered, but not called: it does not receive RayClusters, and the dry run uses one")
	}
	return c.callWebhook(ctx, webhook.Name)
}

// callWebhook reads the API server's own count of failed calls around a dry run,
// since under failurePolicy Ignore nothing else shows that a call failed.
func (c *checker) callWebhook(ctx context.Context, name string) Result {
	before, err := c.failedCalls(ctx, name)
	if err != nil {
		return unreadable("the API server's metrics, which show whether it reaches the webhook", err)
	}
	_, _ = c.dryRunCanary(ctx) // The verdict is the canary check's business.
	after, err := c.failedCalls(ctx, name)
	if err != nil {
		return unreadable("the API server's metrics", err)
	}
	if before != after {
		return result(Failed, "the API server's calls to %s fail, so what could be repaired is denied", name).
			withRemedy("Let the control plane reach raygate's pods on port 9443 (firewall, networkPolicy.webhookFrom), and look for errors: %s", c.logCommand())
	}
	return result(OK, "registered, and a dry run brought no failed call")
}

func (c *checker) failedCalls(ctx context.Context, name string) (string, error) {
	metrics, err := c.client.Discovery().RESTClient().Get().AbsPath("/metrics").DoRaw(ctx)
	for line := range strings.Lines(string(metrics)) {
		if strings.HasPrefix(line, `apiserver_admission_webhook_fail_open_count{name="`+name+`"`) {
			return line, err
		}
	}
	return "", err
}
