package admission

import (
	"bytes"
	"slices"
	"testing"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// Every case goes through Gatekeeper, `raygate check` and stock gator, which must agree.
// Those that need no real node must also get their recorded verdict.
func TestCases(t *testing.T) {
	t.Parallel()
	all, err := cases.All()
	e2e.Must(t, err)
	// localhost bypasses the proxy, and here its ports are not ours. The real-node suite runs such a case in its own network.
	all = slices.DeleteFunc(all, func(c cases.Case) bool { return bytes.Contains(c.Manifest, []byte("image: localhost")) })
	manifests := map[string][]byte{}
	for _, c := range all {
		manifests[c.Name] = c.Manifest
	}
	offline := e2e.JudgeOffline(t, s, manifests)

	for _, c := range all {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			state, object, err := c.Objects()
			e2e.Must(t, err)
			e2e.Must(t, s.Apply(t.Context(), state...))
			verdict, err := s.Create(t.Context(), object.DeepCopy())
			e2e.Must(t, err)

			offline.Agrees(t, object, verdict)
			if c.Needs == "" {
				e2e.Must(t, c.Want.Check(verdict))
			}
		})
	}
}

func TestMissingImageInEveryKind(t *testing.T) {
	t.Parallel()
	for _, kind := range workload.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			ns := e2e.NewTenant(t, s)
			verdict, _ := ns.Create(workload.Ray{Kind: kind, Head: workload.Pod{Image: workload.Missing}})
			e2e.Expect(t, verdict, e2e.Denial("image-not-found", kind.ClusterField()+".headGroupSpec.template.spec.containers[0].image"))
			e2e.Mentions(t, verdict.String(), workload.Missing, "2.52.0")

			ns.Store(workload.Ray{Kind: kind, Head: workload.Pod{Image: workload.Public}})
		})
	}
}

func TestOtherWaysToCreate(t *testing.T) {
	t.Parallel()
	for name, set := range map[string]map[string]any{
		"v1alpha1":     {"apiVersion": "ray.io/v1alpha1"},
		"generateName": {"metadata.name": "", "metadata.generateName": "train-"},
	} {
		t.Run(name, func(t *testing.T) {
			ns := e2e.NewTenant(t, s)
			verdict, _ := ns.Create(workload.Ray{Head: workload.Pod{Image: workload.Missing}, Set: set})
			e2e.Expect(t, verdict, e2e.Denial("image-not-found", e2e.HeadImage))
			ns.Store(workload.Ray{Head: workload.Pod{Image: workload.Public}, Set: set})
		})
	}
}

func TestParameters(t *testing.T) {
	warned := []stack.Finding{e2e.Warning("image-not-found", e2e.HeadImage)}
	for name, test := range map[string]struct {
		values string
		want   []stack.Finding
	}{
		"an exempt image is not judged": {`exemptImages: ["public.test/*"]`, nil},
		"audit-only says nothing":       {"mode: audit-only", nil},
		"warn mode admits":              {"mode: warn", warned},
		"a severity can be lowered":     {"severities: {image-not-found: warning}", warned},
	} {
		t.Run(name, func(t *testing.T) {
			e2e.WithValues(t, s, test.values)
			e2e.Expect(t, e2e.NewTenant(t, s).Judge(workload.With(workload.Missing)), test.want...)
		})
	}
}
