package faults

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/workload"
)

func TestRegistryFaults(t *testing.T) {
	for _, fault := range []registry.Fault{registry.Hang, registry.Dribble, registry.Throttle, registry.Unavailable, registry.Huge} {
		t.Run(string(fault), func(t *testing.T) {
			survive(t, faultPairs,
				func(f *traffic) { s.Registry.SetFault(f.host, fault) },
				func(f *traffic) { s.Registry.SetFault(f.host, registry.Healthy) })
		})
	}
}

// Gatekeeper serves a few requests at a time, so whatever waits in the provider holds up every kind of object.
func TestHangingRegistryCostsOneDeadline(t *testing.T) {
	f, healthy := newTraffic(t), newTraffic(t)
	waits := func() int { return e2e.Metric(t, s, calls) - e2e.Metric(t, s, quickCalls) }
	// The webhook waits in its own process, and would spare Gatekeeper the one wait that this test is about.
	e2e.WithoutWebhook(t, s)
	f.awaitRight()
	before := waits()

	s.Registry.SetFault(f.host, registry.Hang)
	defer s.Registry.SetFault(f.host, registry.Healthy)
	for i := range 5 {
		f.pair()
		healthy.pair()
		f.ns.ApplyYAML(fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: $NS, name: unrelated-%d}", i))
	}
	// On a busy machine the provider may shed, and then not even the first waits that long.
	if got := waits() - before; got > 1 {
		t.Errorf("%d calls waited for the deadline, want the first at most", got)
	}
	if f.warned.Load() != 5 || healthy.warned.Load() != 0 {
		t.Errorf("of 5 bad workloads, %d on the hanging host and %d on a healthy one went unverified, want 5 and 0", f.warned.Load(), healthy.warned.Load())
	}
}

func TestProviderCutOffFromTheAPIServer(t *testing.T) {
	// Few applies, since client-go retries a dropped connection and each therefore waits for the deadline.
	survive(t, 2, func(*traffic) { apiLink.SetCut(true) }, func(*traffic) { apiLink.SetCut(false) })
}

func TestAPIServerAwayAndBack(t *testing.T) {
	f := newTraffic(t)
	f.flow()
	f.apiAway.Store(true)
	e2e.Must(t, s.StopAPIServer())
	e2e.Must(t, s.StartAPIServer())
	f.awaitRight()
	f.apiAway.Store(false)
	f.await(&f.pairs, 4)

	// The repair webhook's watches come back too.
	f.ns.Secret("other", "hub.test")
	ray := workload.With(f.host+"/team/ray:2.52.0", "other")
	f.ns.AwaitRepair(ray)
	e2e.WithValues(t, s, "repair: never")
	e2e.Eventually(t, "the webhook to follow the constraints", func() error {
		return e2e.Is(f.ns.Judge(ray), e2e.Denial("secret-not-inherited", e2e.HeadSecrets))
	})
}

func TestProviderKilledAndRestarted(t *testing.T) {
	f := newTraffic(t)
	f.flow()
	s.Provider.Kill()
	f.await(&f.warned, 4)
	e2e.Must(t, s.Provider.Restart(t.Context()))
	f.awaitRight()
}

func TestCertificatesRotated(t *testing.T) {
	for name, rotate := range map[string]func(context.Context) error{"raygate's": s.Provider.RotateCA, "Gatekeeper's": s.Gatekeeper.RotateCA} {
		t.Run(name, func(t *testing.T) {
			f := newTraffic(t)
			f.flow()
			e2e.Must(t, rotate(t.Context()))
			// A new connection with only the new authorities, as the old ones could live on in connections that are open.
			e2e.Eventually(t, "the new certificates", func() error { return ping(t) })
			s.Provider.HangUp()
			f.awaitRight()
			f.await(&f.pairs, 4)
		})
	}
}

func ping(t *testing.T) error {
	t.Helper()
	transport, err := s.Provider.Transport(t.Context())
	if err != nil {
		return err
	}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(httptest.NewRequestWithContext(t.Context(), http.MethodGet, s.Provider.Replicas[0].URL()+"/v1/ping", nil))
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = errors.New(response.Status)
	}
	return errors.Join(err, response.Body.Close())
}
