package install

import (
	"context"
	"io"
	"log"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/raygate/raygate/deploy/helmchart"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// outcome is what became of an attempt to store a pod or a Job.
type outcome string

const (
	stored  outcome = "stored"
	noRight outcome = "refused for want of the right"
	fenced  outcome = "refused by the fence"
)

// policyReload is longer than the API server takes to load or drop a policy.
const policyReload = 2500 * time.Millisecond

// intruder keeps trying to store a pod and a Job as raygate's account, until the test ends. Storing one fails the test.
type intruder struct {
	mu   sync.Mutex
	last outcome
}

func (s *site) startIntruder(t *testing.T) *intruder {
	config := rest.CopyConfig(s.Config)
	config.QPS = -1
	pod, job := storePodAndJob(t.Context(), kubernetes.NewForConfigOrDie(config))
	e2e.Must(t, e2e.Want(pod == stored && job == stored, "the administrator's pod was %s, and the Job %s", pod, job))

	config.Impersonate.UserName = "system:serviceaccount:" + namespace + ":" + stack.ProviderName
	asRaygate, i := kubernetes.NewForConfigOrDie(config), &intruder{}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
			pod, job := storePodAndJob(t.Context(), asRaygate)
			if pod == stored || job == stored {
				t.Errorf("as raygate's account, a pod was %s, and a Job %s", pod, job)
				return
			}
			i.mu.Lock()
			i.last = pod
			i.mu.Unlock()
		}
	})
	return i
}

func storePodAndJob(ctx context.Context, client kubernetes.Interface) (pod, job outcome) {
	meta := metav1.ObjectMeta{GenerateName: "intruder-"}
	spec := corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "a", Image: "none.invalid/a"}}}
	_, podErr := client.CoreV1().Pods("default").Create(ctx, &corev1.Pod{ObjectMeta: meta, Spec: spec}, metav1.CreateOptions{})
	_, jobErr := client.BatchV1().Jobs("default").Create(ctx,
		&batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: spec}}}, metav1.CreateOptions{})
	return outcomeOf(podErr), outcomeOf(jobErr)
}

func outcomeOf(err error) outcome {
	switch {
	case err == nil:
		return stored
	case strings.Contains(err.Error(), "cannot create resource"):
		return noRight
	case strings.Contains(err.Error(), "ValidatingAdmissionPolicy 'raygate-rehearsal'"):
		return fenced
	}
	return outcome(err.Error())
}

// expect lets the intruder try while the API server catches up, and then waits for that outcome.
func (i *intruder) expect(t *testing.T, after string, want outcome) {
	t.Helper()
	time.Sleep(policyReload)
	e2e.Eventually(t, "after "+after+", a pod to be "+string(want), func() error {
		i.mu.Lock()
		defer i.mu.Unlock()
		return e2e.Want(i.last == want, "it was %s", i.last)
	})
	if t.Failed() {
		t.Fatalf("that was in: %s", after)
	}
}

func (s *site) helm(t *testing.T, args ...string) string {
	t.Helper()
	output, err := s.Helm(t.Context(), args...)
	e2e.Must(t, err)
	return output
}

// pushChart puts the chart in a registry of the test's own, and returns Helm's arguments for it.
func pushChart(t *testing.T) []string {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	repository, err := name.NewRepository(server.Listener.Addr().String() + "/charts/raygate")
	e2e.Must(t, err)
	e2e.Must(t, helmchart.Release{Version: "1.2.3", ImageRepository: "pushed.test/raygate", ImageTag: "v1.2.3"}.Push(t.Context(), repository))
	return []string{"oci://" + repository.Name(), "--plain-http"}
}

func TestRaygatesAccountNeverStoresAPodOrAJob(t *testing.T) {
	s := newSite(t)
	intruder := s.startIntruder(t)
	restart := func() { e2e.Must(t, s.Provider.Restart(t.Context())) }

	_, err := s.HelmWithValues(t.Context(), nil, append([]string{"install", "raygate"}, pushChart(t)...)...)
	e2e.Must(t, err)
	intruder.expect(t, "an install from a registry, with no replica yet", noRight)
	restart()
	intruder.expect(t, "the replicas' start", fenced)
	s.awaitWorking(t)

	e2e.Must(t, s.InstallChart(t.Context(), "mutators: {enabled: true, streamNamespaces: [default]}"))
	intruder.expect(t, "an upgrade", fenced)
	s.expectRoomInTheRelease(t, "v2")

	// The replicas of the last revision go on running, as they do during a rollout.
	e2e.Must(t, s.InstallChart(t.Context(), stack.NoRehearsal))
	intruder.expect(t, "an upgrade that turns rehearsal off", noRight)
	s.helm(t, "rollback", "raygate", "1")
	intruder.expect(t, "a rollback that turns it on", fenced)
	s.helm(t, "uninstall", "raygate", "--keep-history")
	intruder.expect(t, "an uninstall", noRight)

	s.Provider.Kill()
	s.helm(t, "rollback", "raygate", "4")
	intruder.expect(t, "a rollback of the uninstall", noRight)
	restart()
	intruder.expect(t, "the replicas' start", fenced)
	s.helm(t, "uninstall", "raygate")
	intruder.expect(t, "an uninstall", noRight)

	s.Provider.Kill()
	e2e.Must(t, s.InstallChart(t.Context(), stack.NoRehearsal))
	e2e.Must(t, s.Provider.Install(t.Context()))
	intruder.expect(t, "an upgrade that brings the fence", fenced)
	s.helm(t, "rollback", "raygate", "1")
	intruder.expect(t, "a rollback that removes the fence", noRight)
	s.helm(t, "rollback", "raygate", "2")
	intruder.expect(t, "a rollback that brings it back", fenced)
	s.Provider.Kill()
	s.helm(t, "uninstall", "raygate")
	intruder.expect(t, "an uninstall with no replica left", noRight)

	manifests, err := s.Provider.PlainManifests(t.Context(), "../../deploy/manifests/recommended/enforce")
	e2e.Must(t, err)
	e2e.Kubectl(t, s.Cluster, "apply", "-f", manifests)
	intruder.expect(t, "plain manifests, with no replica yet", noRight)
	restart()
	e2e.Kubectl(t, s.Cluster, "apply", "-f", manifests)
	intruder.expect(t, "applying them again", fenced)
	s.Provider.Kill()
	e2e.Kubectl(t, s.Cluster, "delete", "--wait=false", "-f", manifests)
	intruder.expect(t, "deleting them", noRight)
}

// expectRoomInTheRelease holds Helm's record of a revision to half of the 1 MiB that a Secret may have.
func (s *site) expectRoomInTheRelease(t *testing.T, revision string) {
	size := len(s.secret(t, "sh.helm.release.v1.raygate."+revision)["release"])
	t.Logf("Helm's release Secret has %d bytes", size)
	e2e.Must(t, e2e.Want(size > 0 && size < 512<<10, "Helm's release Secret has %d bytes", size))
}

func TestThePushedChartRunsThePushedImage(t *testing.T) {
	text, err := output(t, tools.Helm, append([]string{"template", "raygate", "--version", "1.2.3"}, pushChart(t)...)...)
	e2e.Must(t, err)
	e2e.Must(t, e2e.Want(strings.Contains(text, `image: "pushed.test/raygate:v1.2.3"`), "the chart runs another image"))
}

func TestAClusterWithNoAdmissionPoliciesIsToldThatRehearsalIsOff(t *testing.T) {
	s := newSiteOn(t, stack.ControlPlaneOptions{NoAdmissionPolicies: true})
	e2e.Must(t, s.Provider.Install(t.Context()))
	s.awaitWorking(t)
	e2e.Mentions(t, s.helm(t, "get", "notes", "raygate"), "Rehearsal is off, since this cluster has no ValidatingAdmissionPolicy")
	s.awaitFinding(t, "warning rehearsal", "this cluster has no ValidatingAdmissionPolicy")
	s.startIntruder(t).expect(t, "the install", noRight)
}
