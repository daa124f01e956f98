package webhook

import (
	"encoding/json"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/raygate/raygate/provider/internal/engine"
)

func decode(review *admissionv1.AdmissionRequest) (engine.Request, error) {
	request := engine.Request{Object: &unstructured.Unstructured{}, UID: review.UID, DryRun: ptr.Deref(review.DryRun, false)}
	if err := request.Object.UnmarshalJSON(review.Object.Raw); err != nil {
		return request, fmt.Errorf("object: %w", err)
	}
	request.Object.SetNamespace(review.Namespace)
	if review.Operation == admissionv1.Update {
		request.OldObject = &unstructured.Unstructured{}
		if err := request.OldObject.UnmarshalJSON(review.OldObject.Raw); err != nil {
			return request, fmt.Errorf("oldObject: %w", err)
		}
	}
	if review.Options.Raw != nil {
		// CreateOptions and UpdateOptions spell the field alike.
		var options metav1.CreateOptions
		if err := json.Unmarshal(review.Options.Raw, &options); err != nil {
			return request, fmt.Errorf("options: %w", err)
		}
		request.FieldManager = options.FieldManager
	}
	return request, nil
}
