//go:build node

package node

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/raygate/raygate/test/e2e"
)

// podWebhooks stand in for the policy engines that the cases name. Each changes a pod, or refuses it with an error.
func podWebhooks(c *Cluster) map[string]func(context.Context, *corev1.Pod) error {
	always := func(change func(*corev1.PodSpec)) func(context.Context, *corev1.Pod) error {
		return func(_ context.Context, pod *corev1.Pod) error { change(&pod.Spec); return nil }
	}
	each := func(change func(*corev1.Container)) func(context.Context, *corev1.Pod) error {
		return always(func(spec *corev1.PodSpec) {
			for _, list := range [][]corev1.Container{spec.Containers, spec.InitContainers} {
				for i := range list {
					change(&list[i])
				}
			}
		})
	}
	return map[string]func(context.Context, *corev1.Pod) error{
		"/to-proxy": each(func(c *corev1.Container) { c.Image = path.Join("public.test/open", path.Base(c.Image)) }),
		"/to-empty": each(func(c *corev1.Container) { c.Image = path.Join("public.test/local", path.Base(c.Image)) }),
		"/harden": each(func(c *corev1.Container) {
			c.SecurityContext = &corev1.SecurityContext{
				RunAsNonRoot: new(true), RunAsUser: new(int64(1000)), AllowPrivilegeEscalation: new(false),
				Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			}
		}),
		"/add-secret": always(func(spec *corev1.PodSpec) {
			spec.ImagePullSecrets = []corev1.LocalObjectReference{{Name: "team-registry"}}
		}),
		"/add-volume": always(func(spec *corev1.PodSpec) { spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "data"}) }),
		"/add-sidecar": always(func(spec *corev1.PodSpec) {
			spec.Containers = append(spec.Containers, corev1.Container{Name: "proxy", Image: "public.test/open/tools:gone"})
		}),
		"/refuse": func(_ context.Context, pod *corev1.Pod) error {
			if env := pod.Spec.Containers[0].Env; len(env) > 0 {
				return fmt.Errorf("no secrets in variables, but found %s=%s", env[0].Name, env[0].Value)
			}
			return nil
		},
		"/read-owner": func(ctx context.Context, pod *corev1.Pod) error {
			if owner := metav1.GetControllerOf(pod); owner != nil {
				found := &unstructured.Unstructured{Object: map[string]any{"apiVersion": owner.APIVersion, "kind": owner.Kind}}
				return c.Client.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: owner.Name}, found)
			}
			return nil
		},
	}
}

// servePodWebhooks returns the set of the namespaces for which a webhook has been called.
func servePodWebhooks(t *testing.T, c *Cluster) *sync.Map {
	mux, called := http.NewServeMux(), &sync.Map{}
	for route, change := range podWebhooks(c) {
		mux.Handle(route, &admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
			called.Store(request.Namespace, true)
			var pod corev1.Pod
			if err := json.Unmarshal(request.Object.Raw, &pod); err != nil {
				return admission.Errored(http.StatusBadRequest, err)
			}
			if err := change(ctx, &pod); err != nil {
				return admission.Denied(err.Error())
			}
			changed, err := json.Marshal(pod)
			if err != nil {
				return admission.Errored(http.StatusInternalServerError, err)
			}
			return admission.PatchResponseFromRaw(request.Object.Raw, changed)
		})})
	}
	pair, err := c.CA.Issue("127.0.0.1")
	e2e.Must(t, err)
	folder := t.TempDir()
	e2e.Must(t, pair.Write(folder))
	server := &http.Server{Addr: "127.0.0.1:8443", Handler: mux, ReadHeaderTimeout: time.Minute, TLSConfig: &tls.Config{MinVersion: tls.VersionTLS12}}
	t.Cleanup(func() { _ = server.Close() })
	go func() { _ = server.ListenAndServeTLS(folder+"/tls.crt", folder+"/tls.key") }()
	return called
}
