//go:build node

package node

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	jsonpatch "gomodules.xyz/jsonpatch/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// cause is an entry of testdata/causes.yaml.
type cause struct{ Code, Field, Says string }

// TestCauses holds `raygate why` against workloads that fail for a reason other than their manifest's image, and their sound twins.
func TestCauses(t *testing.T) {
	Run(t, Options{Tools: []tools.Tool{tools.Raygate}}, func(t *testing.T, c *Cluster) {
		var causes map[string]cause
		table, err := os.ReadFile("testdata/causes.yaml")
		check(t, err)
		check(t, yaml.UnmarshalStrict(table, &causes))
		files, err := filepath.Glob("testdata/causes/*.yaml")
		check(t, err)
		c.Registry.SetTag("public.test", "open/ray", "user-name", c.Registry.ImageAs("ray"))
		c.Registry.SetTag("public.test", "open/ray", "user-1000", c.Registry.ImageAs("1000"))
		servePodWebhooks(t, c)
		withholdRoles(t, c)
		author := newAuthor(t, c)

		var running sync.WaitGroup
		slots := make(chan struct{}, atOnce)
		for _, file := range files {
			name := strings.TrimSuffix(filepath.Base(file), ".yaml")
			if !regexp.MustCompile(*only).MatchString(name) {
				continue
			}
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				t.Run(name, func(t *testing.T) { playCause(t, author, name, file, causes[name]) })
			})
		}
		running.Wait()
	})
}

func playCause(t *testing.T, a author, name, file string, want cause) {
	manifest, err := os.ReadFile(file)
	check(t, err)
	state, ray, err := cases.Case{Name: name, Manifest: manifest}.Objects()
	check(t, err)
	check(t, a.Apply(t.Context(), state...))
	a.Await(t, "the namespace to take effect", func(ctx context.Context) error { return a.takesEffect(ctx, name, string(manifest)) })
	check(t, a.Client.Create(t.Context(), ray))
	defer func() { check(t, a.Client.Delete(t.Context(), ray)) }()
	if want == (cause{}) {
		if fates := a.Observe(t, name); !(cases.Case{Pods: fates}).Starts() {
			t.Fatalf("on the node: %v", fates)
		}
		a.expectNothing(t, ray)
		return
	}
	a.await(t, ray, func(report told) bool {
		if strings.Contains(report.String(), "do-not-repeat") {
			t.Errorf("why repeats a container's words: %s", report)
		}
		if want.Code == "" {
			return len(report.Findings) == 0 && strings.Contains(report.String(), want.Says)
		}
		return report.status == 1 && len(report.Findings) == 1 && report.Findings[0].Code == want.Code &&
			report.Findings[0].Field == want.Field && strings.Contains(report.Findings[0].Message, want.Says)
	})
}

// takesEffect fails until the namespace has its account, its quota is counted, and its webhook has been called.
func (c *Cluster) takesEffect(ctx context.Context, namespace, manifest string) error {
	var quotas corev1.ResourceQuotaList
	if err := c.Client.List(ctx, &quotas, client.InNamespace(namespace)); err != nil {
		return err
	}
	if slices.ContainsFunc(quotas.Items, func(quota corev1.ResourceQuota) bool { return len(quota.Status.Hard) == 0 }) {
		return fmt.Errorf("the quota of %s is not counted yet", namespace)
	}
	if !strings.Contains(manifest, "MutatingWebhookConfiguration") {
		return c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "default"}, &corev1.ServiceAccount{})
	}
	probe := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "probe", Image: "probe"}}}}
	probe.Name, probe.Namespace = "probe", namespace
	if err := c.Client.Create(ctx, probe, client.DryRunAll); err != nil {
		return err
	}
	return expect(probe.Spec.Containers[0].Image != "probe" || len(probe.Spec.ImagePullSecrets) > 0, "the webhook is not called yet")
}

// servePodWebhooks stands in for the policy engines that the cases name.
func servePodWebhooks(t *testing.T, c *Cluster) {
	moveTo := func(repository string) func(*corev1.Pod) []jsonpatch.Operation {
		return func(pod *corev1.Pod) (patch []jsonpatch.Operation) {
			for i, container := range pod.Spec.Containers {
				patch = append(patch, jsonpatch.NewOperation("replace", fmt.Sprintf("/spec/containers/%d/image", i), path.Join(repository, path.Base(container.Image))))
			}
			return patch
		}
	}
	mux := http.NewServeMux()
	for route, mutate := range map[string]func(*corev1.Pod) []jsonpatch.Operation{
		"/to-proxy": moveTo("public.test/open"),
		"/to-empty": moveTo("public.test/local"),
		"/add-secret": func(*corev1.Pod) []jsonpatch.Operation {
			return []jsonpatch.Operation{jsonpatch.NewOperation("add", "/spec/imagePullSecrets", []corev1.LocalObjectReference{{Name: "team-registry"}})}
		},
	} {
		mux.Handle(route, &admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
			var pod corev1.Pod
			if err := json.Unmarshal(request.Object.Raw, &pod); err != nil {
				return admission.Errored(http.StatusBadRequest, err)
			}
			return admission.Patched("", mutate(&pod)...)
		})})
	}
	pair, err := c.CA.Issue("127.0.0.1")
	check(t, err)
	folder := t.TempDir()
	check(t, pair.Write(folder))
	server := &http.Server{Addr: "127.0.0.1:8443", Handler: mux, ReadHeaderTimeout: time.Minute, TLSConfig: &tls.Config{MinVersion: tls.VersionTLS12}}
	t.Cleanup(func() { _ = server.Close() })
	go func() { _ = server.ListenAndServeTLS(folder+"/tls.crt", folder+"/tls.key") }()
}

// withholdRoles matters only to a cluster that autoscales.
func withholdRoles(t *testing.T, c *Cluster) {
	var role rbacv1.ClusterRole
	check(t, c.Client.Get(t.Context(), client.ObjectKey{Name: stack.OperatorAccount}, &role))
	role.Rules = slices.DeleteFunc(role.Rules, func(rule rbacv1.PolicyRule) bool { return slices.Contains(rule.APIGroups, rbacv1.GroupName) })
	check(t, c.Client.Update(t.Context(), &role))
}
