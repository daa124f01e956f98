package events

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/lookup/progress"
	"github.com/raygate/raygate/provider/internal/redact"
)

// freshFor keeps several replicas from each refreshing an Event.
const freshFor = longInterval - shortInterval

// write creates or refreshes the one Event of a cause. client-go's recorder would name a new one in each replica.
func write(ctx context.Context, events corev1client.EventInterface, object *unstructured.Unstructured, cause engine.Finding) error {
	digest := sha256.Sum256([]byte(string(object.GetUID()) + cause.Code + cause.Field))
	name := fmt.Sprintf("%s.raygate-%x", strings.TrimRight(fmt.Sprintf("%.200s", object.GetName()), ".-"), digest[:6])
	now, message := metav1.Now(), redact.Printable(cause.Message)
	event, err := events.Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		_, err = events.Create(ctx, &corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			InvolvedObject: corev1.ObjectReference{
				APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
			},
			Type: corev1.EventTypeWarning, Reason: reasonFor(cause.Code), Message: message,
			Source: corev1.EventSource{Component: progress.EventSource}, ReportingController: progress.EventSource,
			FirstTimestamp: now, LastTimestamp: now, Count: 1,
		}, metav1.CreateOptions{})
	case err == nil && time.Since(event.LastTimestamp.Time) >= freshFor:
		event.Message, event.LastTimestamp = message, now
		event.Count++
		_, err = events.Update(ctx, event, metav1.UpdateOptions{})
	}
	if apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) {
		return nil // Another replica was first.
	}
	return err
}

// reasonFor spells a code as Events' reasons are: pull-failed becomes PullFailed.
func reasonFor(code string) string {
	var reason strings.Builder
	for word := range strings.SplitSeq(code, "-") {
		reason.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return reason.String()
}
