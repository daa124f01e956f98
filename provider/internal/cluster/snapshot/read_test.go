package snapshot_test

import (
	"testing"
	"testing/synctest"
	"time"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func secretKey(request string, period int64) facts.Key {
	return facts.Key{Lookup: facts.LookupPullSecret, Name: "s", Request: request, Period: period}
}

func TestHowLongAReadIsReused(t *testing.T) {
	for name, c := range map[string]struct {
		first, second facts.Key
		pause         time.Duration
		want          facts.SecretState
	}{
		"another request":      {secretKey("a", 0), secretKey("b", 0), 0, facts.SecretUsable},
		"neither":              {secretKey("", 0), secretKey("", 0), 0, facts.SecretUsable},
		"another period":       {secretKey("", 1), secretKey("", 2), 0, facts.SecretUsable},
		"a request in audit's": {secretKey("", 1), secretKey("a", 1), 0, facts.SecretUsable},
		"the same request":     {secretKey("a", 0), secretKey("a", 0), 3 * time.Second, facts.SecretMissing},
		"a replayed request":   {secretKey("a", 0), secretKey("a", 0), 13 * time.Second, facts.SecretUsable},
		"the same period":      {secretKey("", 1), secretKey("", 1), 25 * time.Second, facts.SecretMissing},
		"a period that lasts":  {secretKey("", 1), secretKey("", 1), 30 * time.Second, facts.SecretUsable},
	} {
		synctest.Test(t, func(t *testing.T) {
			state := ct.NewFakeLive(t, "")
			service := lt.Service(t, state)
			lt.Equal(t, name, facts.SecretMissing, lt.Answer[facts.PullSecret](t, service, c.first).State)
			state.Become(ct.Dockercfg("s", "", "r.test"))
			time.Sleep(c.pause)
			lt.Equal(t, name, c.want, lt.Answer[facts.PullSecret](t, service, c.second).State)
		})
	}
}

func TestAuditSoonRetriesAFailedRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, ct.Dockercfg("s", "", "r.test"))
		service := lt.Service(t, state)
		state.Fail(ct.EveryCall)
		lt.Equal(t, "away", facts.SecretUnknown, lt.Answer[facts.PullSecret](t, service, secretKey("", 1)).State)
		state.Fail("")
		time.Sleep(3 * time.Second)
		lt.Equal(t, "back", facts.SecretUsable, lt.Answer[facts.PullSecret](t, service, secretKey("", 1)).State)
	})
}

func TestSecretsOfUnlistedNamespacesAreNotRead(t *testing.T) {
	state := ct.NewFakeLive(t, ct.Dockercfg("s", "", "r.test"))
	service := lt.Service(t, state, func(c *config.Config) { c.Secrets.Namespaces = []string{"other"} })
	lt.Equal(t, "state", facts.SecretUnknown, lt.Answer[facts.PullSecret](t, service, secretKey("", 0)).State)
	lt.Equal(t, "calls", map[string]int{}, state.TakeCalls())
}
