package clusterinfo_test

import (
	"testing"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

func TestClusterFacts(t *testing.T) {
	key := facts.Key{Lookup: facts.LookupCluster}
	codeFlare := ct.Deployment("odh/cf", "app.kubernetes.io/name: codeflare-operator", "cf", "image: 'cf:v1.13.0'")
	installed := facts.Cluster{CodeFlare: &facts.CodeFlare{Version: "1.13.0", OAuth: true}}
	openShiftAI := ct.Object("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "m", "webhooks: [{name: mraycluster.kb.io, clientConfig: {service: {name: kuberay-webhook-service}}}]")
	for name, c := range map[string]struct {
		manifest string
		want     facts.Cluster
	}{
		"nodes":                     {ct.Object("v1", "Node", "node", "status: {nodeInfo: {architecture: arm64}}"), facts.Cluster{Platforms: []string{"linux/arm64"}}},
		"no registry":               {ct.ImageConfig(""), facts.Cluster{OpenShift: true, NoInternalRegistry: true}},
		"OpenShift AI":              {ct.RayStream("ml") + openShiftAI, facts.Cluster{OpenShift: true, SwapsHeadAccount: true}},
		"its webhook off OpenShift": {openShiftAI, facts.Cluster{}},
		"CodeFlare":                 {codeFlare + ct.Grant("", "odh/cf", ct.Rule("delete", "", "pods")), installed},
		"an impostor":               {codeFlare + ct.Grant("odh", "odh/cf", ct.Rule("delete", "", "pods")), facts.Cluster{}},
	} {
		lt.Equal(t, name, c.want, lt.Answer[facts.Cluster](t, lt.Service(t, ct.NewFakeLive(t, c.manifest)), key))
	}
	lt.Equal(t, "CodeFlare in files", installed, lt.Answer[facts.Cluster](t, lt.Service(t, ct.Files(t, false, codeFlare)), key))
}
