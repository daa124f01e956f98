package openshift

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// injected is a RayCluster as CodeFlare's webhook leaves it: with a sidecar and an init container from a registry
// that only nodes can log in to, and a head account that does not exist yet.
func injected(version, image string, secrets ...string) workload.Ray {
	cert := []corev1.Container{{Name: "create-cert", Image: "registry.redhat.io/team/tools@" + digest()}}
	return workload.Ray{
		Annotations: map[string]string{"ray.openshift.ai/version": version},
		Head: workload.Pod{
			Image: image, Secrets: secrets, Account: "train-oauth-proxy-5f1c9a07", Init: cert,
			Sidecars: []corev1.Container{{Name: "oauth-proxy", Image: "registry.redhat.io/team/tools@" + digest()}},
		},
		Workers: []workload.Pod{{Image: workload.Public, Init: cert}},
	}
}

func TestWhatCodeFlareAddsIsNoCauseForDenial(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"1.12.0", "1.16.0"} {
		p := newProject(t)
		verdict, stored := p.Create(injected(version, p.internal(":local")))
		e2e.Must(t, e2e.Untouched(verdict, stored))
		e2e.Expect(t, p.Patch(stored, e2e.Set("metadata.finalizers", `["ray.openshift.ai/oauth-finalizer"]`)))
		p.Delete(stored)
		e2e.Expect(t, p.Patch(stored, e2e.Set("metadata.finalizers", "[]")))
	}
}

func TestCodeFlaresSidecarIsNoCauseEvenIfRaygateCannotPullIt(t *testing.T) {
	t.Parallel()
	ray := injected("1.16.0", workload.Public)
	ray.Head.Sidecars[0].Image = "eu.corp.test/team/tools:2.52.0"
	if verdict := newProject(t).Judge(ray); verdict.Denied {
		t.Errorf("it was %s", verdict)
	}
}

func TestHeadWithItsOwnSecretsLoopsBefore114(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Secret("team-registry", "private.test")
	verdict := p.Judge(injected("1.13.0", workload.Private, "team-registry"))
	e2e.Expect(t, verdict, e2e.Denial("codeflare-restart-loop", e2e.HeadSecrets))
	e2e.Mentions(t, verdict.String(), "CodeFlare 1.13.0", "oc secrets link")

	// The advice, followed.
	mended := injected("1.13.0", workload.Private)
	p.Link(mended.Head.Account, "team-registry")
	p.Store(mended)
}

func TestRepairNeverStartsTheRestartLoop(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Secret("team-registry", "private.test")
	p.Link("default", stack.GeneratedSecret, "team-registry")
	p.Link(injected("", "").Head.Account, stack.GeneratedSecret)

	p.AwaitRepair(injected("1.14.0", workload.Private))
	p.ExpectRepair(injected("1.14.0", workload.Private), injected("1.14.0", workload.Private, "team-registry"))

	verdict := p.Judge(injected("1.13.0", workload.Private))
	e2e.Expect(t, verdict, e2e.Denial("secret-not-inherited", e2e.HeadSecrets))
	if len(verdict.Notes) > 0 {
		t.Errorf("it was repaired into the loop: %s", verdict)
	}
}
