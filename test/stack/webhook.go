package stack

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/pki"
)

func rules(group string, resources ...string) []admissionv1.RuleWithOperations {
	return []admissionv1.RuleWithOperations{{
		Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
		Rule:       admissionv1.Rule{APIGroups: []string{group}, APIVersions: []string{"*"}, Resources: resources},
	}}
}

// workloadRules cover every kind that raygate can judge.
func workloadRules() []admissionv1.RuleWithOperations {
	return slices.Concat(rules("ray.io", "*"), rules("workload.codeflare.dev", "appwrappers"), rules("kubeflow.org", "notebooks"))
}

func mutatingWebhook(name, url string, ca []byte, timeout int32) admissionv1.MutatingWebhook {
	return admissionv1.MutatingWebhook{
		Name:                    name,
		ClientConfig:            admissionv1.WebhookClientConfig{URL: &url, CABundle: ca},
		Rules:                   workloadRules(),
		FailurePolicy:           new(admissionv1.Ignore),
		SideEffects:             new(admissionv1.SideEffectClassNone),
		TimeoutSeconds:          &timeout,
		AdmissionReviewVersions: []string{"v1"},
	}
}

// shippedWebhook is the repair webhook as the plain manifests register it.
func shippedWebhook() (admissionv1.MutatingWebhook, error) {
	const file = "deploy/manifests/enforce/raygate.yaml"
	objects, err := Read(file)
	if err != nil {
		return admissionv1.MutatingWebhook{}, err
	}
	for _, object := range objects {
		var configuration admissionv1.MutatingWebhookConfiguration
		if object.GetKind() == "MutatingWebhookConfiguration" &&
			runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &configuration) == nil && len(configuration.Webhooks) == 1 {
			return configuration.Webhooks[0], nil
		}
	}
	return admissionv1.MutatingWebhook{}, fmt.Errorf("%s does not register one mutating webhook", file)
}

// bundle also trusts the CA before the current one, if there was one.
func bundle(current, previous *pki.CA) []byte {
	if previous == nil {
		return current.PEM
	}
	return slices.Concat(current.PEM, previous.PEM)
}

// put creates or replaces an object.
func (c *Cluster) put(ctx context.Context, object client.Object) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored := object.DeepCopyObject().(client.Object)
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), stored); apierrors.IsNotFound(err) {
			return c.Client.Create(ctx, object)
		} else if err != nil {
			return err
		}
		object.SetResourceVersion(stored.GetResourceVersion())
		return c.Client.Update(ctx, object)
	})
}

func get(ctx context.Context, httpClient *http.Client, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s: %s", url, response.Status, body)
	}
	return string(body), err
}
