package install

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
)

const (
	namespace = stack.ProviderNamespace
	chart     = "../../deploy/chart"

	// Cases, by what a working installation does with them.
	denied   = "missing-tag"
	admitted = "account-secret-inherited"
	repaired = "pod-secret-hides-account"
)

// site is a stack on which raygate is yet to be installed, with all that the three cases need.
type site struct{ *stack.Stack }

func newSite(t *testing.T) *site { return newSiteOn(t, stack.ControlPlaneOptions{}) }

func newSiteOn(t *testing.T, controlPlane stack.ControlPlaneOptions) *site {
	s := &site{e2e.Start(t, stack.Options{Bare: true, GarbageCollector: true, ControlPlane: controlPlane})}
	for _, name := range []string{denied, admitted, repaired} {
		state, _ := objectsOf(t, name)
		e2e.Must(t, s.Apply(t.Context(), state...))
	}
	return s
}

func objectsOf(t *testing.T, name string) (state []*unstructured.Unstructured, workload *unstructured.Unstructured) {
	t.Helper()
	c, err := cases.Named(name)
	e2e.Must(t, err)
	state, workload, err = c.Objects()
	e2e.Must(t, err)
	return state, workload
}

func (s *site) offer(t *testing.T, name string) stack.Verdict {
	t.Helper()
	_, workload := objectsOf(t, name)
	verdict, err := s.Create(t.Context(), workload, client.DryRunAll)
	e2e.Must(t, err)
	return verdict
}

func (s *site) enforcing(t *testing.T) error {
	bad, good := s.offer(t, denied), s.offer(t, admitted)
	return errors.Join(
		e2e.Want(bad.Has(stack.Error, "image-not-found") && len(bad.Findings) == 1, "a missing tag was %s", bad),
		e2e.Want(!good.Denied && len(good.Findings) == 0, "a good cluster was %s", good))
}

func (s *site) repairing(t *testing.T) error {
	verdict := s.offer(t, repaired)
	return e2e.Want(!verdict.Denied && len(verdict.Notes) > 0, "a repairable cluster was %s", verdict)
}

func (s *site) awaitWorking(t *testing.T) {
	t.Helper()
	e2e.Eventually(t, "enforcement and repair", func() error { return errors.Join(s.enforcing(t), s.repairing(t)) })
}

// file stores text until the test ends, and returns its path.
func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file.yaml")
	e2e.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
