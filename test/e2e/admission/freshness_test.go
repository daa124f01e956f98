package admission

import (
	"testing"
	"time"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

func TestMendedSecretIsSeenAtOnce(t *testing.T) {
	t.Parallel()
	ns := e2e.NewTenant(t, s)
	ray := workload.With(workload.Private, "team-registry")
	for round := range 20 {
		if verdict, _ := ns.Create(ray); !verdict.Denied || !verdict.Has(stack.Error, "pull-unauthorized") {
			t.Fatalf("round %d, without the Secret: %s", round, verdict)
		}
		secret := ns.Secret("team-registry", "private.test")
		ns.Delete(ns.Store(ray))
		ns.Delete(secret)
	}
}

func TestMendedPasswordIsSeenAtOnce(t *testing.T) {
	t.Parallel()
	ns := e2e.NewTenant(t, s)
	ray := workload.With("hub.test/team/ray:2.52.0", "login")
	for range 3 {
		ns.Apply(workload.Login(ns.Name, "login", "hub.test", registry.User, "expired"))
		e2e.Expect(t, ns.Judge(ray), e2e.Denial("pull-unauthorized", e2e.HeadImage))
		ns.Secret("login", "hub.test")
		e2e.Expect(t, ns.Judge(ray))
	}
}

func TestMendedAccountIsSeenAtOnce(t *testing.T) {
	t.Parallel()
	ns := e2e.NewTenant(t, s)
	ns.Secret("team-registry", "private.test")
	for range 3 {
		ns.Link("default")
		e2e.Expect(t, ns.Judge(workload.With(workload.Private)), e2e.Denial("pull-unauthorized", e2e.HeadImage))
		ns.Link("default", "team-registry")
		e2e.Expect(t, ns.Judge(workload.With(workload.Private)))
	}
}

func TestPushedTagIsSeenAfterTwoSeconds(t *testing.T) {
	t.Parallel()
	ns := e2e.NewTenant(t, s)
	host := ns.Host(registry.Open)
	ray := workload.With(host + "/open/ray:fresh")
	e2e.Expect(t, ns.Judge(ray), e2e.Denial("image-not-found", e2e.HeadImage))

	s.Registry.SetTag(host, "open/ray", "fresh", s.Registry.Digest("2.52.0"))
	time.Sleep(2 * time.Second)
	e2e.Expect(t, ns.Judge(ray))
}

func TestNoTenantGainsFromAnothersLogin(t *testing.T) {
	t.Parallel()
	owner, other := e2e.NewTenant(t, s), e2e.NewTenant(t, s)
	host := owner.Host(registry.Token)
	ray := workload.With(host+"/team/ray:2.52.0", "login")
	owner.Secret("login", host)
	other.Apply(workload.Login(other.Name, "login", host, registry.User, "a guess"))

	e2e.Expect(t, owner.Judge(ray))
	e2e.Expect(t, other.Judge(ray), e2e.Denial("pull-unauthorized", e2e.HeadImage))
	e2e.Expect(t, owner.Judge(ray))
}

func TestDryRunForgivesASecretThatIsYetToCome(t *testing.T) {
	t.Parallel()
	verdict, _ := e2e.NewTenant(t, s).Try(workload.With(workload.Private, "applied-with-it"))
	if verdict.Denied || !verdict.Has(stack.Warning, "pull-unauthorized") {
		t.Errorf("want a warning, but it was %s", verdict)
	}
}
