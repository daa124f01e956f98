package lookup_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
)

// synctest runs these tests on a clock of their own, and fails one that leaves a goroutine behind.

func secretKey(request string, period int64) facts.Key {
	return facts.Key{Lookup: facts.LookupPullSecret, Name: "s", Request: request, Period: period}
}

func admissionKeys(t testing.TB, request string) []string {
	var keys []string
	for _, key := range []facts.Key{
		{Lookup: facts.LookupCluster}, finalizerKey("mine"), {Lookup: facts.LookupServiceAccount, Name: "default"},
		{Lookup: facts.LookupPull, Image: "r.test/a"}, {Lookup: facts.LookupPull, Image: "r.test/b"}, secretKey("", 0),
	} {
		key.Request = request
		keys = append(keys, keyText(t, key))
	}
	return keys
}

func workingCluster() string {
	return kubeRay("ops", finalizerRule()) + dockercfg("s", "", "r.test") + dockercfg("t", "", "r.test") +
		ct.Object("v1", "ServiceAccount", "ml/default", "imagePullSecrets: [{name: s}, {name: t}]")
}

func TestOnlyAMalformedKeyGetsAnError(t *testing.T) {
	keys := []string{"{", keyText(t, secretKey("", 0)), `{"lookup":"pullSecret","namespace":"ml"}`, keyText(t, secretKey("", 0))}
	items := serviceFor(t, liveState(t, "")).Answer(t.Context(), keys)
	expectSame(t, "items", len(keys), len(items))
	for i, item := range items {
		malformed := i%2 == 0
		expectSame(t, keys[i], []any{keys[i], malformed, malformed}, []any{item.Key, item.Error != "", item.Value == nil})
	}
}

func TestAWarmAdmissionTakesTwoRoundTrips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const roundTrip = 10 * time.Millisecond
		state := liveState(t, workingCluster())
		state.delay(everyCall, roundTrip)
		service := serviceFor(t, state)
		service.Answer(t.Context(), admissionKeys(t, "first"))
		state.drain()

		began := time.Now()
		service.Answer(t.Context(), admissionKeys(t, "second"))
		service.Answer(t.Context(), append(admissionKeys(t, "second"), keyText(t, facts.Key{Lookup: facts.LookupPull, Image: "r.test/c", Request: "second"})))
		expectSame(t, "calls", map[string]int{"get ServiceAccount": 1, "get Secret": 2, "review update": 1}, state.drain())
		expectSame(t, "time", 2*roundTrip, time.Since(began))
	})
}

func TestAPodsOwnSecretsDoNotWaitForItsAccount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const roundTrip = 10 * time.Millisecond
		state := liveState(t, dockercfg("s", "", "r.test")+ct.Object("v1", "ServiceAccount", "ml/default", ""))
		state.delay("get ServiceAccount", roundTrip)
		state.delay("get Secret", roundTrip)
		began := time.Now()
		pull := answerOf[facts.Pull](t, serviceFor(t, state), facts.Key{Lookup: facts.LookupPull, Image: "r.test/a", Secrets: []string{"s"}})
		expectSame(t, "states", []any{facts.Present, facts.SecretUsable}, []any{pull.Account.State, pull.Secrets[0].State})
		expectSame(t, "time", roundTrip, time.Since(began))
	})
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
			state := liveState(t, "")
			service := serviceFor(t, state)
			expectSame(t, name, facts.SecretMissing, answerOf[facts.PullSecret](t, service, c.first).State)
			state.become(workingCluster())
			time.Sleep(c.pause)
			expectSame(t, name, c.want, answerOf[facts.PullSecret](t, service, c.second).State)
		})
	}
}

func TestAuditSoonRetriesAFailedRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := liveState(t, workingCluster())
		service := serviceFor(t, state)
		state.fail(everyCall)
		expectSame(t, "away", facts.SecretUnknown, answerOf[facts.PullSecret](t, service, secretKey("", 1)).State)
		state.fail("")
		time.Sleep(3 * time.Second)
		expectSame(t, "back", facts.SecretUsable, answerOf[facts.PullSecret](t, service, secretKey("", 1)).State)
	})
}

func TestWhatMissesTheDeadlineIsUnknownAndGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := liveState(t, workingCluster())
		state.delay("get Secret", 2*time.Second)
		service := serviceFor(t, state, usualDeadline)
		began := time.Now()
		items := service.Answer(t.Context(), admissionKeys(t, "a"))
		if took := time.Since(began); took > config.Default().Deadline.Duration {
			t.Errorf("the answer took %s", took)
		}
		expectSame(t, "the quick key", facts.OperatorFound, items[1].Value.(facts.FinalizerRBAC).Discovery)
		expectSame(t, "the part that was read", facts.Present, items[2].Value.(facts.ServiceAccount).State)
		expectSame(t, "the slow key", facts.SecretUnknown, items[5].Value.(facts.PullSecret).State)

		time.Sleep(time.Second)
		state.drain()
		expectSame(t, "asked again", facts.SecretUsable, answerOf[facts.PullSecret](t, service, secretKey("a", 0)).State)
		expectSame(t, "calls", map[string]int{}, state.drain())
	})
}

func TestACallerWhoLeavesGetsEveryKeyAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := liveState(t, workingCluster())
		state.delay(everyCall, time.Hour)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		began := time.Now()
		for i, item := range serviceFor(t, state).Answer(ctx, admissionKeys(t, "a")) {
			want := []string{"Cluster", "FinalizerRBAC", "ServiceAccount", "Pull", "Pull", "PullSecret"}[i]
			expectSame(t, item.Key, "facts."+want, fmt.Sprintf("%T", item.Value))
		}
		expectSame(t, "time", time.Second, time.Since(began))
	})
}

func TestSecretsOfUnlistedNamespacesAreNotRead(t *testing.T) {
	state := liveState(t, workingCluster())
	service := serviceFor(t, state, func(c *config.Config) { c.Secrets.Namespaces = []string{"other"} })
	expectSame(t, "state", facts.SecretUnknown, answerOf[facts.PullSecret](t, service, secretKey("", 0)).State)
	expectSame(t, "calls", map[string]int{}, state.drain())
}

func TestAnUnblockedRegistryIsSeenAtOnce(t *testing.T) {
	blocking := func(host string) string {
		return ct.Object("config.openshift.io/v1", "Image", "cluster", "spec: {registrySources: {blockedRegistries: ["+host+"]}}")
	}
	state := liveState(t, blocking("r.test"))
	service := serviceFor(t, state)
	key := facts.Key{Lookup: facts.LookupPull, Image: "r.test/a"}
	expectSame(t, "blocked", facts.PullBlocked, answerOf[facts.Pull](t, service, key).Outcome)
	state.become(blocking("other.test"))
	expectSame(t, "left to the registry", facts.PullUnknown, answerOf[facts.Pull](t, service, key).Outcome)
}

func BenchmarkAnswer(b *testing.B) {
	b.Run("a repeated key", func(b *testing.B) {
		service, keys := serviceFor(b, liveState(b, workingCluster())), admissionKeys(b, "a")[3:4]
		b.ReportAllocs()
		for b.Loop() {
			service.Answer(b.Context(), keys)
		}
	})
	b.Run("a new admission", func(b *testing.B) {
		service := serviceFor(b, liveState(b, workingCluster()))
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			service.Answer(b.Context(), admissionKeys(b, fmt.Sprint(i)))
		}
	})
}
