package clusterinfo_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/facts"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
)

const held = "r.test/ray:1"

func nodeIn(pool, spec, status string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Node, metadata: {name: %s-1, labels: {pool: %[1]s}}, spec: {%s}, status: {%s}}\n", pool, spec, status)
}

func holder(spec string) string { return nodeIn("warm", spec, "images: [{names: ['"+held+"']}]") }

func placementKey(t *testing.T, podSpec string) facts.Key {
	t.Helper()
	object, err := yaml.YAMLToJSON([]byte("{" + podSpec + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return facts.Key{Lookup: facts.LookupPlacement, Image: held, Object: string(object)}
}

func place(t *testing.T, nodes, podSpec string) facts.Placement {
	t.Helper()
	return lt.Answer[facts.Placement](t, lt.Service(t, ct.Files(t, true, nodes)), placementKey(t, podSpec))
}

func requiring(term string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + term + "]}}}"
}

func TestWhichNodesAreEligible(t *testing.T) {
	taint := func(key, effect string) string { return "taints: [{key: " + key + ", effect: " + effect + "}]" }
	const cordon, gpu = "unschedulable: true", "containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]"
	for name, c := range map[string]struct{ holder, pod, want string }{
		"nothing in the way":          {"", "", "1 of 2"},
		"a selector for the holder":   {"", "nodeSelector: {pool: warm}", "1 of 1"},
		"a selector for another pool": {"", "nodeSelector: {pool: cold}", "0 of 1"},
		"a pool with no node yet":     {"", "nodeSelector: {pool: new}", "0 of 0"},
		"affinity by label":           {"", requiring("{matchExpressions: [{key: pool, operator: NotIn, values: [warm]}]}"), "0 of 1"},
		"affinity by name":            {"", requiring("{matchFields: [{key: metadata.name, operator: In, values: [warm-1]}]}"), "1 of 1"},
		"another node's name":         {"", "nodeName: cold-1", "0 of 1"},
		"a taint":                     {taint("team", "NoSchedule"), "", "0 of 1"},
		"a tolerated taint":           {taint("team", "NoSchedule"), "tolerations: [{key: team, operator: Exists}]", "1 of 2"},
		"a taint that only prefers":   {taint("team", "PreferNoSchedule"), "", "1 of 2"},
		"a name skips NoSchedule":     {cordon + ", " + taint("team", "NoSchedule"), "nodeName: warm-1", "1 of 1"},
		"a name obeys NoExecute":      {taint("team", "NoExecute"), "nodeName: warm-1", "0 of 0"},
		"a GPU's taint":               {taint("nvidia.com/gpu", "NoSchedule"), "", "0 of 1"},
		"a GPU's taint, and a GPU":    {taint("nvidia.com/gpu", "NoSchedule"), gpu, "1 of 2"},
		"unreachable":                 {taint("node.kubernetes.io/unreachable", "NoExecute"), "", "1 of 2"},
		"under pressure":              {taint("node.kubernetes.io/disk-pressure", "NoSchedule"), "", "1 of 2"},
		"starting":                    {taint("startup-taint.cluster-autoscaler.kubernetes.io/driver", "NoSchedule"), "", "1 of 2"},
		"an agent is starting":        {taint("node.cilium.io/agent-not-ready", "NoExecute"), "", "1 of 2"},
		"being scaled away":           {taint("ToBeDeletedByClusterAutoscaler", "NoSchedule"), "", "0 of 1"},
		"a cordon":                    {cordon, "", "0 of 1"},
		"a cordon's taint":            {taint("node.kubernetes.io/unschedulable", "NoSchedule"), "", "0 of 1"},
		"a tolerated cordon":          {cordon, "tolerations: [{operator: Exists}]", "1 of 2"},
		"a cordon on the only node":   {cordon, "nodeSelector: {pool: warm}", "1 of 1"},
	} {
		got := place(t, holder(c.holder)+nodeIn("cold", "", ""), c.pod).Eligible
		lt.Equal(t, name, c.want, fmt.Sprintf("%d of %d", got.Holding, got.Nodes))
	}
}

func TestWhatIsCounted(t *testing.T) {
	nodes := holder("taints: [{key: team, effect: NoSchedule}]") +
		nodeIn("new", "", "nodeInfo: {kubeletVersion: v1.35.0, architecture: arm64}, images: [{names: ['"+held+"']}]") +
		nodeIn("cold", "", "nodeInfo: {kubeletVersion: v1.35.0, architecture: amd64}") +
		nodeIn("full", "", "images: ["+strings.Repeat("{names: [other]},", 50)+"]")
	platforms := []string{"linux/amd64", "linux/arm64"}
	lt.Equal(t, "answer", facts.Placement{
		State:    facts.Present,
		Selected: facts.NodeCount{Nodes: 4, Holding: 2, Verifying: 1, Lacking: 1, Platforms: platforms},
		Eligible: facts.NodeCount{Nodes: 3, Holding: 1, Verifying: 1, Lacking: 1, Platforms: platforms},
	}, place(t, nodes, ""))
}

func TestASpecThatCannotBeReadIsUnknown(t *testing.T) {
	for _, pod := range []string{"nodeSelector: {pool: 7}", requiring("{matchExpressions: [{key: pool, operator: Near}]}")} {
		lt.Equal(t, pod, facts.Unknown, place(t, holder(""), pod).State)
	}
}

func TestALiftedTaintCountsAtOnce(t *testing.T) {
	state := ct.NewFakeLive(t, holder("taints: [{key: team, effect: NoSchedule}]"))
	service, key := lt.Service(t, state), placementKey(t, "")
	lt.Equal(t, "tainted", 0, lt.Answer[facts.Placement](t, service, key).Eligible.Holding)
	state.Become(holder(""))
	lt.Equal(t, "lifted", 1, lt.Answer[facts.Placement](t, service, key).Eligible.Holding)
}
