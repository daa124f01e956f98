package imagestream_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func pinInML(c *config.Config) { c.Mutators.StreamNamespaces = []string{"ml"} }

func TestPin(t *testing.T) {
	const repository = cluster.DefaultInternalHost + "/ml/ray"
	want := []externaldata.Item{
		{Key: repository, Value: repository + "@" + ct.StreamDigest},
		{Key: "route.test/ml/ray:local", Value: "route.test/ml/ray@" + ct.StreamDigest},
	}
	for _, image := range []string{
		"", "{", "ray", "ml/ray", "quay.io/ml/ray", cluster.DefaultInternalHost + "/ml", cluster.DefaultInternalHost + "/ml/other", cluster.DefaultInternalHost + "/shared/ray",
		repository + ":ref", repository + ":new", repository + ":latest@" + ct.OlderDigest,
	} {
		want = append(want, externaldata.Item{Key: image, Value: image})
	}
	var images []string
	for _, item := range want {
		images = append(images, item.Key)
	}
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, ct.RayStream("ml")+ct.RayStream("shared"))
		lt.Equal(t, "items", want, lt.Service(t, state, pinInML).Pin(t.Context(), images))
		lt.Equal[any](t, "with no namespace listed", repository, lt.Service(t, state).Pin(t.Context(), images)[0].Value)
	})
}

func TestPinGivesUpInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		state := ct.NewFakeLive(t, ct.RayStream("ml"))
		state.Delay("get ImageStream", time.Hour)
		began := time.Now()
		lt.Equal[any](t, "image", cluster.DefaultInternalHost+"/ml/ray", lt.Service(t, state, pinInML).Pin(t.Context(), []string{cluster.DefaultInternalHost + "/ml/ray"})[0].Value)
		lt.Equal(t, "time on the test's own clock", 500*time.Millisecond, time.Since(began))
	})
}
