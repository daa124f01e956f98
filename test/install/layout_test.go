package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

const (
	combined = "constraints: {layout: combined}"
	// mixed keeps the pair that denies the missing tag beside RayGate's.
	mixed = "constraints: {layout: combined, overrides: {ray-image-pull: {parameters: {repair: always}}}}"
	// unusable asks for a RayGate constraint that the API server refuses.
	unusable = "constraints: {layout: combined, overrides: {raygate: {parameters: {repair: sometimes}}}}"

	combinedNames = "raygate raygate-warnings"
	mixedNames    = "ray-image-pull ray-image-pull-warnings " + combinedNames
	splitNames    = "ray-finalizer-rbac ray-finalizer-rbac-warnings ray-image-pull ray-image-pull-warnings ray-image-streams " +
		"ray-image-streams-warnings ray-pull-secrets ray-pull-secrets-warnings ray-versions ray-versions-warnings"
)

// TestLayouts runs its steps in order on one cluster. Each starts and ends with the split layout enforcing.
func TestLayouts(t *testing.T) {
	s := newSite(t)
	s.helm(t, "")
	s.startReplicas(t)
	s.awaitLayout(t, splitNames)
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"switching never admits a broken workload", s.testSwitch},
		{"a switch that cannot finish keeps the old constraints", s.testStuckSwitch},
		{"doctor under the combined layout", s.testCombinedDoctor},
		{"repairs go on with no right to RayGate or no such kind", s.testImageOnlyUpgrade},
	} {
		if !t.Run(step.name, step.run) {
			return
		}
	}
}

func (s *site) hasConstraints(t *testing.T, want string) error {
	s.kubectl(t, "api-resources") // refreshes kubectl's cache of the kinds
	listed, err := s.run(t.Context(), tools.Kubectl, "get", "constraints", "-o", "jsonpath={.items[*].metadata.name}")
	names := slices.Sorted(strings.FieldsSeq(listed))
	return errors.Join(err, expect(strings.Join(names, " ") == want, "the constraints are %v", names))
}

// awaitLayout waits until only these constraints exist, a missing tag gets one message, and repairs work.
func (s *site) awaitLayout(t *testing.T, names string) {
	t.Helper()
	await(t, "constraints "+names, func() error { return errors.Join(s.hasConstraints(t, names), s.enforcing(t), s.repairing(t)) })
}

// keepOffering applies a broken workload and a repairable one, over and over. The function that
// it returns stops that, and fails the test if the first was ever admitted or the second denied.
func (s *site) keepOffering(t *testing.T) func() {
	broken, repairable := workloadOf(t, denied), workloadOf(t, repaired)
	offer := func() error {
		bad, badErr := s.Create(t.Context(), broken.DeepCopy(), client.DryRunAll)
		good, goodErr := s.Create(t.Context(), repairable.DeepCopy(), client.DryRunAll)
		return errors.Join(badErr, goodErr,
			expect(bad.Has(stack.Error, "image-not-found"), "a missing tag was %s", bad),
			expect(!good.Denied && len(good.Notes) > 0, "a repairable cluster was %s", good))
	}
	ctx, stop := context.WithCancel(t.Context())
	offers, done := 0, make(chan error, 1)
	go func() {
		var err error
		for ; ctx.Err() == nil && err == nil; offers++ {
			err = offer()
		}
		done <- err
	}()
	return func() {
		t.Helper()
		stop()
		check(t, <-done)
		check(t, expect(offers > 0, "no workload was offered"))
		t.Logf("%d broken workloads were denied, and as many repairable ones repaired", offers)
	}
}

func (s *site) testSwitch(t *testing.T) {
	finish := s.keepOffering(t)
	s.helm(t, combined)
	s.awaitLayout(t, combinedNames)
	table := s.kubectl(t, "get", "constraints")
	check(t, expect(len(lines(table)) == 3, "want one table with two rows:\n%s", table))

	for _, next := range []struct{ values, names string }{{mixed, mixedNames}, {combined, combinedNames}, {"", splitNames}} {
		s.helm(t, next.values)
		s.awaitLayout(t, next.names)
	}
	finish()
}

func (s *site) testStuckSwitch(t *testing.T) {
	finish := s.keepOffering(t)
	s.helm(t, unusable)
	for _, r := range s.replicas {
		await(t, "a replica to keep the old constraints", func() error {
			return expect(strings.Contains(r.Log(), "sometimes"), "its log does not name the refused value")
		})
	}
	s.awaitFinding(t, "failed constraints", "raygate does not exist")
	check(t, s.hasConstraints(t, splitNames+" raygate-warnings"))
	finish()

	s.helm(t, unusable+"\nmode: audit-only")
	await(t, "the old constraints to stop denying", func() error {
		verdict := s.offer(t, denied)
		return expect(!verdict.Denied && len(verdict.Findings) == 0, "a missing tag was %s", verdict)
	})
	s.helm(t, "")
	s.awaitLayout(t, splitNames)
}

// awaitOK waits for doctor to pass these checks.
func (s *site) awaitOK(t *testing.T, checks ...string) {
	t.Helper()
	await(t, fmt.Sprint("doctor to pass ", checks), func() error {
		results := s.doctor(t)
		for _, name := range checks {
			if !slices.ContainsFunc(results, func(r result) bool { return r.Check == name && r.Status == "ok" }) {
				return fmt.Errorf("got %+v", results)
			}
		}
		return nil
	})
}

func (s *site) testCombinedDoctor(t *testing.T) {
	checks := []string{"gatekeeper", "templates", "constraints", "severities", "duplicates", "kinds", "repair-webhook", "rbac", "canary"}
	for _, next := range []struct{ values, names string }{{mixed, mixedNames}, {combined, combinedNames}} {
		s.helm(t, next.values)
		s.awaitLayout(t, next.names)
		s.awaitOK(t, checks...)
	}

	rayClusters := []string{"rayclusters"}
	s.breakEach(t, []breakage{
		{"a severity on one constraint", "raygate raygate", set("/spec/parameters/severities", map[string]string{"image-not-found": "warning"}), "warning severities", "image-not-found"},
		{"the repair webhook lacks a kind", "mutatingwebhookconfiguration raygate", set("/webhooks/0/rules/0/resources", rayClusters), "failed kinds", "rayjobs"},
		{"Gatekeeper lacks a kind", "validatingwebhookconfiguration " + stack.ValidatingWebhook, set("/webhooks/0/rules/0/resources", rayClusters), "failed kinds", "rayjobs"},
	})

	const handMade = "../../constraints/enforce/ray-versions.yaml"
	s.kubectl(t, "apply", "-f", handMade)
	s.awaitFinding(t, "warning duplicates", "version-skew")
	s.kubectl(t, "delete", "-f", handMade)

	s.helm(t, "kinds: [RayJob]\n"+combined)
	s.awaitFinding(t, "skipped canary", "no constraint matches")
	s.awaitFinding(t, "ok kinds", "judged: RayJob")
	s.helm(t, combined)

	s.kubectl(t, "delete", "constrainttemplate", "rayversions")
	s.startReplicas(t)
	s.awaitLayout(t, combinedNames)
	s.awaitOK(t, checks...)
	s.helm(t, "")
	s.awaitLayout(t, splitNames)
}

func (s *site) testImageOnlyUpgrade(t *testing.T) {
	s.stopReplicas(t)
	// This leaves the role and the Spec as a chart from before RayGate wrote them.
	for object, line := range map[string]string{"clusterrole/raygate": "  - raygate\n  - rayimagepull\n", "configmap/raygate-installation": `unusedKinds: ["RayGate"]`} {
		text := s.kubectl(t, "get", object, "-n", namespace, "-o", "yaml")
		check(t, expect(strings.Contains(text, line), "%s lacks %q:\n%s", object, line, text))
		_, rest, _ := strings.Cut(line, "\n")
		s.kubectl(t, "replace", "-f", file(t, strings.Replace(text, line, rest, 1)))
	}
	s.startReplicas(t)
	s.awaitLayout(t, splitNames)

	s.stopReplicas(t)
	s.kubectl(t, "delete", "constrainttemplate", "raygate")
	await(t, "kind RayGate to go", func() error {
		served := s.kubectl(t, "get", "--raw", "/apis/constraints.gatekeeper.sh/v1beta1")
		return expect(!strings.Contains(served, `"RayGate"`), "it is still served")
	})
	s.startReplicas(t)
	s.awaitLayout(t, splitNames)
	s.awaitOK(t, "templates", "constraints", "rbac", "canary")
}
