package openshift

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

func TestStreamVerdictsAgreeEverywhere(t *testing.T) {
	t.Parallel()
	p, other := newProject(t), newProject(t)
	p.state = append(p.state, p.Secret("team-registry", "private.test"))
	denied := func(code, field string) []stack.Finding { return []stack.Finding{e2e.Denial(code, field)} }
	tests := map[string]struct {
		ray  workload.Ray
		want []stack.Finding
	}{
		"bare-name":       {workload.With("ray-runtime:local"), denied("imagestream-unresolved", e2e.HeadImage)},
		"full-name":       {workload.With(p.internal(":local")), nil},
		"digest":          {workload.With(p.internal("@" + digest())), nil},
		"missing-tag":     {workload.With(p.internal(":locale")), denied("imagestream-tag-missing", e2e.HeadImage)},
		"missing-stream":  {workload.With(p.internal("s:local")), denied("imagestream-tag-missing", e2e.HeadImage)},
		"failed-import":   {workload.With(p.internal(":failed")), denied("imagestream-import-failed", e2e.HeadImage)},
		"other-project":   {workload.With(other.internal(":local")), denied("imagestream-pull-forbidden", e2e.HeadImage)},
		"own-secret-list": {workload.With(p.internal(":local"), "team-registry"), denied("secret-not-inherited", e2e.HeadSecrets)},
		"global-secret":   {workload.With("registry.redhat.io/team/ray:2.52.0"), nil},
		"codeflare-1-13":  {injected("1.13.0", workload.Private, "team-registry"), denied("codeflare-restart-loop", e2e.HeadSecrets)},
		"codeflare-1-14":  {injected("1.14.0", workload.Private, "team-registry"), nil},
	}
	platform, err := stack.Read("test/stack/manifests/openshift-state.yaml")
	e2e.Must(t, err)
	manifests := map[string][]byte{"state": e2e.Manifest(t, slices.Concat(platform, p.state, other.state)...)}
	for name, test := range tests {
		test.ray.Name = name
		test.ray = unrepaired(test.ray)
		tests[name], manifests[name] = test, e2e.Manifest(t, test.ray.In(p.Name))
	}
	offline := e2e.JudgeOffline(t, s, manifests)

	for name, test := range tests {
		verdict, object := p.Create(test.ray)
		t.Run(name, func(t *testing.T) {
			offline.Agrees(t, object, verdict)
			e2e.Expect(t, verdict, test.want...)
		})
	}
}

func TestMendedStreamIsSeenAtOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	ray, stream := workload.With(p.internal(":local")), p.stream(t, digest())
	for range 3 {
		p.Delete(stream)
		verdict, _ := p.Create(ray)
		e2e.Expect(t, verdict, e2e.Denial("imagestream-tag-missing", e2e.HeadImage))
		p.Apply(stream)
		p.Delete(p.Store(ray))
	}
}

func TestTheAdvisedGrantOpensAnotherProjectsStream(t *testing.T) {
	t.Parallel()
	p, other := newProject(t), newProject(t)
	ray, account := workload.With(other.internal(":local")), "system:serviceaccount:"+p.Name+":default"
	e2e.Mentions(t, p.Judge(ray).String(), "oc policy add-role-to-user system:image-puller "+account+" -n "+other.Name)

	_, err := other.Kubectl(nil, "create", "rolebinding", "guest", "--clusterrole", "system:image-puller", "--user", account)
	e2e.Must(t, err)
	e2e.Eventually(t, "the grant", func() error { return e2e.Is(p.Judge(ray)) })
}

func inHeadAndWorker(kind workload.Kind, image string) workload.Ray {
	return workload.Ray{Kind: kind, Head: workload.Pod{Image: image}, Workers: []workload.Pod{{Image: image}}}
}

func TestStreamTagBecomesItsPullSpec(t *testing.T) {
	t.Parallel()
	for _, kind := range workload.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			ray := inHeadAndWorker(kind, "ray-runtime:local")
			p.AwaitRepair(ray)
			p.ExpectRepair(ray, inHeadAndWorker(kind, p.internal("@"+digest())))

			moved := s.Registry.Image("rebuilt", "amd64")
			p.Apply(p.stream(t, moved))
			_, fresh := p.Try(ray)
			e2e.Must(t, e2e.SameSpec(mustTry(t, p, inHeadAndWorker(kind, p.internal("@"+moved))), fresh))
			p.ExpectSteady(ray.In(p.Name))
		})
	}
}

func mustTry(t *testing.T, p *project, ray workload.Ray) *unstructured.Unstructured {
	t.Helper()
	verdict, object := p.Try(ray)
	e2e.Expect(t, verdict)
	return object
}

func TestSourcePolicyGivesTheSourceIfThePodCanPullIt(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.AwaitRepair(workload.With("ray-runtime:source"))
	p.ExpectRepair(workload.With("ray-runtime:source"), workload.With("public.test/open/ray@"+digest()))

	for _, tag := range []string{"private", "failed", "absent"} {
		e2e.Expect(t, p.Judge(workload.With("ray-runtime:"+tag)), e2e.Denial("imagestream-unresolved", e2e.HeadImage))
	}
}

func TestStreamRepairLeadsToASecretRepair(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Secret("other", "hub.test")
	broken := workload.With("ray-runtime:local", "other")
	p.AwaitRepair(broken)
	p.ExpectRepair(broken, workload.With(p.internal("@"+digest()), "other", stack.GeneratedSecret))
}
