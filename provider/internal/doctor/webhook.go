package doctor

import (
	"bytes"
	"context"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/certs"
	"github.com/raygate/raygate/provider/internal/installation"
	"github.com/raygate/raygate/provider/internal/server"
)

func (e *exam) checkRepairWebhook(ctx context.Context) Result {
	if e.spec == nil {
		return notCharted()
	}
	spec := e.spec.Webhook
	if spec == (installation.Webhook{}) {
		return result(OK, "turned off")
	}
	name := "MutatingWebhookConfiguration " + spec.Configuration
	configuration, err := e.client.AdmissionregistrationV1().MutatingWebhookConfigurations().Get(ctx, spec.Configuration, metav1.GetOptions{})
	if err != nil {
		return missing(name, err, reinstall)
	}
	if len(configuration.Webhooks) != 1 || configuration.Webhooks[0].ClientConfig.Service == nil || !receivesRay(configuration.Webhooks[0].Rules) {
		return result(Failed, "%s does not send Ray objects to raygate's Service", name).mend(reinstall)
	}
	webhook := configuration.Webhooks[0]
	secret, err := e.client.CoreV1().Secrets(e.Namespace).Get(ctx, spec.TokenSecret, metav1.GetOptions{})
	if err != nil {
		return missing("Secret "+spec.TokenSecret, err, reinstall)
	}
	register := "raygate writes it while it runs; its log says what stops it: " + e.readLog()
	if path := webhook.ClientConfig.Service.Path; path == nil || *path != server.RepairPath+string(bytes.TrimSpace(secret.Data[installation.TokenKey])) {
		return result(Failed, "the path in %s does not hold the current token", name).mend("%s", register)
	}
	if certificate, err := e.servingCertificate(ctx); err == nil {
		if _, err := certs.VerifyServing(certificate, webhook.ClientConfig.CABundle, e.spec.Certificate.DNSNames, time.Now()); err != nil {
			return result(Failed, "the caBundle in %s does not fit raygate's certificate: %v", name, err).mend("%s", register)
		}
	}
	return e.callWebhook(ctx, webhook.Name)
}

// callWebhook reads the API server's own count of failed calls around a dry run,
// since under failurePolicy Ignore nothing else shows that a call failed.
func (e *exam) callWebhook(ctx context.Context, name string) Result {
	before, err := e.failedCalls(ctx, name)
	if err != nil {
		return unreadable("the API server's metrics, which show whether it reaches the webhook", err)
	}
	_, _ = e.offerCanary(ctx) // The verdict is the canary check's business.
	after, err := e.failedCalls(ctx, name)
	if err != nil {
		return unreadable("the API server's metrics", err)
	}
	if before != after {
		return result(Failed, "the API server's calls to %s fail, so what could be repaired is denied", name).
			mend("Let the control plane reach raygate's pods on port 9443 (firewall, networkPolicy.webhookFrom), and look for errors: %s", e.readLog())
	}
	return result(OK, "registered, and a dry run brought no failed call")
}

func (e *exam) failedCalls(ctx context.Context, name string) (string, error) {
	metrics, err := e.client.Discovery().RESTClient().Get().AbsPath("/metrics").DoRaw(ctx)
	for line := range strings.Lines(string(metrics)) {
		if strings.HasPrefix(line, `apiserver_admission_webhook_fail_open_count{name="`+name+`"`) {
			return line, err
		}
	}
	return "", err
}
