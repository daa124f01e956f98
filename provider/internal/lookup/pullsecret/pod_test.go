package pullsecret_test

import (
	"testing"
	"testing/synctest"
	"time"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func TestAPodsOwnSecretsDoNotWaitForItsAccount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const roundTrip = 10 * time.Millisecond
		state := ct.NewFakeLive(t, ct.Dockercfg("s", "", "r.test")+ct.Object("v1", "ServiceAccount", "ml/default", ""))
		state.Delay("get ServiceAccount", roundTrip)
		state.Delay("get Secret", roundTrip)
		began := time.Now()
		pull := lt.Answer[facts.Pull](t, lt.Service(t, state), facts.Key{Lookup: facts.LookupPull, Image: "r.test/a", Secrets: []string{"s"}})
		lt.Equal(t, "states", []any{facts.Present, facts.SecretUsable}, []any{pull.Account.State, pull.Secrets[0].State})
		lt.Equal(t, "time", roundTrip, time.Since(began))
	})
}
