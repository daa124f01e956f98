package snapshot_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/cluster/rbac"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

type noObserver struct{}

func (noObserver) Cache(string, bool) {}

// admissions asks about one right, each time as a new admission.
type admissions struct {
	*ct.FakeLive
	t     *testing.T
	store *snapshot.Store
	count int
}

func newAdmissions(t *testing.T, granted bool) *admissions {
	a := &admissions{FakeLive: ct.NewFakeLive(t, ""), t: t}
	a.grant(granted)
	a.store = snapshot.NewStore(a.FakeLive, config.Default(), noObserver{})
	t.Cleanup(a.store.Close)
	return a
}

func (a *admissions) grant(granted bool) {
	a.Become("")
	if granted {
		a.Become(ct.Grant("", "ops/op", ct.Rule("get", "", "pods")))
	}
}

func (a *admissions) allows(namespace string, maxAge snapshot.MaxAge) bool {
	a.t.Helper()
	defer synctest.Wait()
	a.count++
	right := rbac.Right{User: rbac.Account{Namespace: "ops", Name: "op"}.User(), Verb: "get", Resource: "pods", Namespace: namespace}
	allowed, err := a.store.Snapshot(facts.Key{Request: fmt.Sprint(a.count)}).Allows(a.t.Context(), right, maxAge)
	if err != nil {
		a.t.Fatal(err)
	}
	return allowed
}

func TestAReviewIsReusedOnlyWithinMaxAge(t *testing.T) {
	recent := snapshot.MaxAge{Yes: snapshot.RecentYes, No: snapshot.RecentNo}
	for name, c := range map[string]struct {
		first  bool
		pause  time.Duration
		maxAge snapshot.MaxAge
		reused bool
	}{
		"a yes, by default":         {true, 0, snapshot.MaxAge{}, false},
		"a no, by default":          {false, 0, snapshot.MaxAge{}, false},
		"a no, where any yes would": {false, 0, snapshot.MaxAge{Yes: snapshot.AnyAge}, false},
		"a recent yes":              {true, 29 * time.Second, recent, true},
		"an older yes":              {true, 30 * time.Second, recent, false},
		"a recent no":               {false, time.Second, recent, true},
		"an older no":               {false, 2 * time.Second, recent, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			a := newAdmissions(t, c.first)
			lt.Equal(t, name+", at first", c.first, a.allows("ml", c.maxAge))
			a.grant(!c.first)
			time.Sleep(c.pause)
			lt.Equal(t, name+", reused", c.reused, a.allows("ml", c.maxAge) == c.first)
		})
	}
}

func TestAnOldYesIsReviewedBehindTheAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, anyYes := newAdmissions(t, true), snapshot.MaxAge{Yes: snapshot.AnyAge}
		a.allows("", anyYes)
		a.grant(false)
		time.Sleep(time.Hour)
		lt.Equal(t, "answers", []bool{true, false}, []bool{a.allows("", anyYes), a.allows("", anyYes)})
	})
}

func TestOnlyAYesStandsInForASlowReview(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAdmissions(t, false)
		slowly := func(namespace string) []any {
			a.Delay(ct.EveryCall, time.Second)
			defer a.Delay(ct.EveryCall, 0)
			defer time.Sleep(time.Minute)
			began := time.Now()
			return []any{a.allows(namespace, snapshot.MaxAge{}), time.Since(began)}
		}
		a.allows("ml", snapshot.MaxAge{})
		a.grant(true)
		lt.Equal(t, "after a no", []any{true, time.Second}, slowly("ml"))
		a.grant(false)
		lt.Equal(t, "after a yes, in another namespace", []any{true, 50 * time.Millisecond}, slowly("other"))
		lt.Equal(t, "once that review has come back", []any{false, time.Second}, slowly("other"))
	})
}
