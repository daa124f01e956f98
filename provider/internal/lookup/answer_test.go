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
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

// synctest runs these tests on a clock of their own, and fails one that leaves a goroutine behind.

func secretKey(request string) facts.Key {
	return facts.Key{Lookup: facts.LookupPullSecret, Name: "s", Request: request}
}

func admissionKeys(t testing.TB, request string) []string {
	var keys []string
	for _, key := range []facts.Key{
		{Lookup: facts.LookupCluster}, {Lookup: facts.LookupFinalizerRBAC, Resource: "rayclusters", Name: "mine"},
		{Lookup: facts.LookupServiceAccount, Name: "default"},
		{Lookup: facts.LookupPull, Image: "r.test/a"}, {Lookup: facts.LookupPull, Image: "r.test/b"}, secretKey(""),
	} {
		key.Request = request
		keys = append(keys, lt.KeyText(t, key))
	}
	return keys
}

func workingCluster() string {
	return ct.KubeRay("ops", ct.FinalizerRule()) + ct.Dockercfg("s", "", "r.test") + ct.Dockercfg("t", "", "r.test") +
		ct.Object("v1", "ServiceAccount", "ml/default", "imagePullSecrets: [{name: s}, {name: t}]")
}

func TestOnlyAMalformedKeyGetsAnError(t *testing.T) {
	keys := []string{"{", lt.KeyText(t, secretKey("")), `{"lookup":"pullSecret","namespace":"ml"}`, lt.KeyText(t, secretKey(""))}
	items := lt.Service(t, ct.NewFakeLive(t, "")).Answer(t.Context(), keys)
	lt.Equal(t, "items", len(keys), len(items))
	for i, item := range items {
		malformed := i%2 == 0
		lt.Equal(t, keys[i], []any{keys[i], malformed, malformed}, []any{item.Key, item.Error != "", item.Value == nil})
	}
}

func TestAWarmAdmissionTakesTwoRoundTrips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const roundTrip = 10 * time.Millisecond
		state := ct.NewFakeLive(t, workingCluster())
		state.Delay(ct.EveryCall, roundTrip)
		service := lt.Service(t, state)
		service.Answer(t.Context(), admissionKeys(t, "first"))
		time.Sleep(10 * roundTrip) // for the reviews in the background
		state.TakeCalls()

		began := time.Now()
		service.Answer(t.Context(), admissionKeys(t, "second"))
		service.Answer(t.Context(), append(admissionKeys(t, "second"), lt.KeyText(t, facts.Key{Lookup: facts.LookupPull, Image: "r.test/c", Request: "second"})))
		lt.Equal(t, "calls", map[string]int{"get ServiceAccount": 1, "get Secret": 2, "review update": 1}, state.TakeCalls())
		lt.Equal(t, "time", 2*roundTrip, time.Since(began))
	})
}

func TestWhatMissesTheDeadlineIsUnknownAndGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, workingCluster())
		state.Delay("get Secret", 2*time.Second)
		service := lt.Service(t, state, lt.DefaultDeadline)
		began := time.Now()
		items := service.Answer(t.Context(), admissionKeys(t, "a"))
		if took := time.Since(began); took > config.Default().Deadline.Duration {
			t.Errorf("the answer took %s", took)
		}
		lt.Equal(t, "the quick key", facts.OperatorFound, items[1].Value.(facts.FinalizerRBAC).Discovery)
		lt.Equal(t, "the part that was read", facts.Present, items[2].Value.(facts.ServiceAccount).State)
		lt.Equal(t, "the slow key", facts.SecretUnknown, items[5].Value.(facts.PullSecret).State)

		time.Sleep(time.Second)
		state.TakeCalls()
		lt.Equal(t, "asked again", facts.SecretUsable, lt.Answer[facts.PullSecret](t, service, secretKey("a")).State)
		lt.Equal(t, "calls", map[string]int{}, state.TakeCalls())
	})
}

func TestAllCallsOfOneReviewFitInGatekeepersTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, workingCluster())
		state.Delay(ct.EveryCall, time.Hour)
		service, began := lt.Service(t, state, lt.DefaultDeadline), time.Now()
		service.Answer(t.Context(), admissionKeys(t, "a"))
		// The rules on failed pulls, on images that are never pulled and on platforms each ask about their own.
		for _, image := range []string{"failed", "unloaded", "unfit"} {
			key := facts.Key{Lookup: facts.LookupPlacement, Image: image, Object: "{}", Request: "a"}
			lt.Equal(t, image, facts.Unknown, lt.Answer[facts.Placement](t, service, key).State)
		}
		key := facts.Key{Lookup: facts.LookupRayCronJob, Name: "nightly", Request: "a"}
		lt.Equal(t, "the cron job", facts.Unknown, lt.Answer[facts.RayCronJob](t, service, key).State)
		if took := time.Since(began); took >= 3*time.Second {
			t.Errorf("the calls took %s", took)
		}
	})
}

func TestACallerWhoLeavesGetsEveryKeyAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, workingCluster())
		state.Delay(ct.EveryCall, time.Hour)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		began := time.Now()
		for i, item := range lt.Service(t, state).Answer(ctx, admissionKeys(t, "a")) {
			want := []string{"Cluster", "FinalizerRBAC", "ServiceAccount", "Pull", "Pull", "PullSecret"}[i]
			lt.Equal(t, item.Key, "facts."+want, fmt.Sprintf("%T", item.Value))
		}
		lt.Equal(t, "time", time.Second, time.Since(began))
	})
}

func BenchmarkAnswer(b *testing.B) {
	b.Run("a repeated key", func(b *testing.B) {
		service, keys := lt.Service(b, ct.NewFakeLive(b, workingCluster())), admissionKeys(b, "a")[3:4]
		b.ReportAllocs()
		for b.Loop() {
			service.Answer(b.Context(), keys)
		}
	})
	b.Run("a new admission", func(b *testing.B) {
		service := lt.Service(b, ct.NewFakeLive(b, workingCluster()))
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			service.Answer(b.Context(), admissionKeys(b, fmt.Sprint(i)))
		}
	})
}
