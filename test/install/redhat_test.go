package install

import (
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
)

func TestRedHatsGatekeeper(t *testing.T) {
	s := newSite(t)
	e2e.Must(t, s.Gatekeeper.PoseAsRedHats(t.Context()))
	e2e.Must(t, s.InstallChart(t.Context(), "gatekeeper: {namespace: "+stack.GatekeeperNamespace+"}"))
	s.awaitFinding(t, "failed gatekeeper", "Gatekeeper is in namespace "+stack.RedHatNamespace)

	e2e.Must(t, s.Provider.Install(t.Context()))
	s.awaitWorking(t)
	s.awaitOK(t, "gatekeeper", "client-certificate", "rbac", "canary")

	// The service CA signs a certificate for anyone who creates a Service.
	own := "gatekeeper-webhook-service." + stack.RedHatNamespace + ".svc"
	for _, name := range []string{own, "gatekeeper-webhook-service.tenant.svc", "other." + stack.RedHatNamespace + ".svc", "*." + stack.RedHatNamespace + ".svc"} {
		pair, err := s.Gatekeeper.CA.IssueServing(name)
		e2e.Must(t, err)
		certificate, err := pair.TLS()
		e2e.Must(t, err)
		err = ping(s.Provider.Replicas[0], certificate, s.secret(t, "raygate-tls")["ca.crt"])
		e2e.Must(t, e2e.Want((err == nil) == (name == own), "a certificate for %s: %v", name, err))
	}
}
