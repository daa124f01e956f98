package install

import (
	"errors"
	"testing"

	"github.com/raygate/raygate/test/stack"
)

func TestRedHatsGatekeeper(t *testing.T) {
	s := newSite(t)
	check(t, s.gatekeeper.PoseAsRedHats(t.Context()))
	s.helm(t, combined+"\ngatekeeper: {namespace: "+stack.GatekeeperNamespace+"}")
	s.awaitFinding(t, "failed gatekeeper", "Gatekeeper is in namespace "+stack.RedHatNamespace)

	s.helm(t, combined)
	s.startReplicas(t)
	await(t, "enforcement and repair", func() error { return errors.Join(s.enforcing(t), s.repairing(t)) })
	s.awaitOK(t, "gatekeeper", "client-certificate", "rbac", "canary")

	// The service CA signs a certificate for anyone who creates a Service.
	own := "gatekeeper-webhook-service." + stack.RedHatNamespace + ".svc"
	for _, name := range []string{own, "gatekeeper-webhook-service.tenant.svc", "other." + stack.RedHatNamespace + ".svc", "*." + stack.RedHatNamespace + ".svc"} {
		pair, err := s.gatekeeper.CA.IssueServing(name)
		check(t, err)
		certificate, err := pair.TLS()
		check(t, err)
		err = ping(s.replicas[0], certificate, s.secret(t, "raygate-tls")["ca.crt"])
		check(t, expect((err == nil) == (name == own), "a certificate for %s: %v", name, err))
	}
}
