package installation

import (
	"context"
	"errors"
	"regexp"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
)

// RepairPath is where the API server calls the repair webhook, with the token after it.
const RepairPath = "/v1/repair/"

var tokenInPath = regexp.MustCompile(RepairPath + `[^\s"]+`)

// syncWebhook adds the two things that the chart leaves out of the webhook's
// configuration, so that no manifest holds them: the CA and the token.
func (k *Keeper) syncWebhook(ctx context.Context, spec Webhook) error {
	if spec == (Webhook{}) {
		return nil
	}
	if err := k.syncToken(ctx, spec.TokenSecret); err != nil {
		return wrap("Secret "+spec.TokenSecret, err)
	}
	configurations := k.Client.AdmissionregistrationV1().MutatingWebhookConfigurations()
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		found, err := configurations.Get(ctx, spec.Configuration, metav1.GetOptions{})
		if err != nil {
			return err
		}
		wanted := found.DeepCopy()
		for i := range wanted.Webhooks {
			client := &wanted.Webhooks[i].ClientConfig
			client.CABundle = k.ca.bundle(client.CABundle, k.Now())
			if client.Service != nil && (client.Service.Path == nil || k.token.propagated(k.Now())) {
				client.Service.Path = new(RepairPath + string(k.token.current))
			}
		}
		if equality.Semantic.DeepEqual(found, wanted) {
			return nil
		}
		if _, err = configurations.Update(ctx, wanted, metav1.UpdateOptions{FieldManager: fieldManager}); err == nil {
			k.Logger.Info("registered the repair webhook", "name", spec.Configuration)
		}
		return err
	})
	if err != nil {
		// The API server quotes a path that it refuses, and this error is logged.
		return errors.New(tokenInPath.ReplaceAllString(err.Error(), RepairPath+"<token>"))
	}
	return nil
}
