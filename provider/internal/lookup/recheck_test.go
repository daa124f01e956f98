package lookup_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func TestAnUnblockedRegistryIsSeenAtOnce(t *testing.T) {
	blocking := func(host string) string {
		return ct.Object("config.openshift.io/v1", "Image", "cluster", "spec: {registrySources: {blockedRegistries: ["+host+"]}}")
	}
	state := ct.NewFakeLive(t, blocking("r.test"))
	service := lt.Service(t, state)
	key := facts.Key{Lookup: facts.LookupPull, Image: "r.test/a"}
	lt.Equal(t, "blocked", facts.PullBlocked, lt.Answer[facts.Pull](t, service, key).Outcome)
	state.Become(blocking("other.test"))
	lt.Equal(t, "left to the registry", facts.PullUnknown, lt.Answer[facts.Pull](t, service, key).Outcome)
}

func TestOnlyAnAnswerThatCouldDenyIsRechecked(t *testing.T) {
	noRegistry := ct.ImageConfig("")
	blocked := ct.Object("config.openshift.io/v1", "Image", "cluster", "spec: {registrySources: {blockedRegistries: [r.test]}}")
	pull := facts.Key{Lookup: facts.LookupPull, Image: "r.test/a"}
	finalizers := facts.Key{Lookup: facts.LookupFinalizerRBAC, Resource: "rayclusters"}
	for name, c := range map[string]struct {
		manifest  string
		key       facts.Key
		enforces  facts.Answer
		call      string
		rechecked bool
	}{
		"a blocked pull":               {blocked, pull, facts.Yes, "discover", true},
		"an unknown pull":              {"", pull, facts.Yes, "discover", false},
		"a stream with no registry":    {noRegistry, facts.Key{Lookup: facts.LookupImageStream, Image: cluster.DefaultInternalHost + "/ml/ray"}, facts.Yes, "discover", true},
		"a name that is no stream":     {"", facts.Key{Lookup: facts.LookupImageStream, Image: "ray"}, facts.Yes, "discover", false},
		"no operator":                  {"", finalizers, facts.Yes, "list Deployment", true},
		"a missing right":              {ct.KubeRay("ops", ""), finalizers, facts.Yes, "list Deployment", true},
		"a right that is not enforced": {ct.KubeRay("ops", ""), finalizers, facts.No, "list Deployment", false},
		"a right that is held":         {ct.KubeRay("ops", ct.FinalizerRule()), finalizers, facts.Yes, "list Deployment", false},
	} {
		synctest.Test(t, func(t *testing.T) {
			state := ct.NewFakeLive(t, c.manifest)
			state.Enforces = c.enforces
			service := lt.Service(t, state)
			readsAfterAPause := func(request string, period int64) int {
				time.Sleep(time.Millisecond)
				c.key.Request, c.key.Period = request, period
				lt.Answer[any](t, service, c.key)
				synctest.Wait()
				return state.TakeCalls()[c.call]
			}
			lt.Equal(t, name+", cold", 1, readsAfterAPause("a", 0))
			lt.Equal(t, name+", at admission", c.rechecked, readsAfterAPause("b", 0) == 1)
			lt.Equal(t, name+", in audit", 0, readsAfterAPause("", 1))
		})
	}
}
