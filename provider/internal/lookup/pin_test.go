package lookup_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/config"
)

func pinInML(c *config.Config) { c.Mutators.StreamNamespaces = []string{"ml"} }

func TestPin(t *testing.T) {
	const repository = internalHost + "/ml/ray"
	want := []externaldata.Item{
		{Key: repository, Value: repository + "@" + streamDigest},
		{Key: "route.test/ml/ray:local", Value: "route.test/ml/ray@" + streamDigest},
	}
	for _, image := range []string{
		"", "{", "ray", "ml/ray", "quay.io/ml/ray", internalHost + "/ml", internalHost + "/ml/other", internalHost + "/shared/ray",
		repository + ":ref", repository + ":new", repository + ":latest@" + olderDigest,
	} {
		want = append(want, externaldata.Item{Key: image, Value: image})
	}
	var images []string
	for _, item := range want {
		images = append(images, item.Key)
	}
	synctest.Test(t, func(t *testing.T) {
		state := liveState(t, rayStream("ml")+rayStream("shared"))
		expectSame(t, "items", want, serviceFor(t, state, pinInML).Pin(t.Context(), images))
		expectSame[any](t, "with no namespace listed", repository, serviceFor(t, state).Pin(t.Context(), images)[0].Value)
	})
}

func TestPinGivesUpInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := liveState(t, rayStream("ml"))
		state.delay("get ImageStream", time.Hour)
		began := time.Now()
		expectSame[any](t, "image", internalHost+"/ml/ray", serviceFor(t, state, pinInML).Pin(t.Context(), []string{internalHost + "/ml/ray"})[0].Value)
		expectSame(t, "time on the test's own clock", 500*time.Millisecond, time.Since(began))
	})
}
