package field

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/cases"
	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/workload"
)

// Each case in testdata goes through Gatekeeper, `raygate check` and gator. The wanted verdicts are model-labelled.
func TestCases(t *testing.T) {
	all, err := cases.Read(os.DirFS("testdata"))
	e2e.Must(t, err)
	s.Registry.AddQuirks()
	s.Registry.SetTag("registry-1.docker.io", "library/python", "3.11", s.Registry.Digest("2.52.0"))
	e2e.Must(t, s.InstallCRDs("../../stack/manifests/producers.yaml"))

	openShift := false
	for _, c := range all {
		// There is no way back, so the table has these cases last.
		if slices.Contains(c.Flags, "--platform=openshift") && !openShift {
			openShift = true
			e2e.Must(t, errors.Join(s.InstallOpenShift(t.Context()), s.InstallMirrorSets(t.Context())))
			e2e.Must(t, s.Client.Delete(t.Context(), workload.Secret("openshift-config", "pull-secret", "")))
		}
		t.Run(c.Name, func(t *testing.T) { play(t, c) })
	}
}

func play(t *testing.T, c cases.Case) {
	state, ray, err := c.Objects()
	e2e.Must(t, err)
	e2e.Must(t, s.CreateNamespace(t.Context(), ray.GetNamespace()))
	for _, object := range state {
		if object.GetKind() != "Namespace" {
			store(t, object)
		}
	}
	configure(t, c.Name)

	admission, err := s.Create(t.Context(), ray.DeepCopy())
	e2e.Must(t, err)
	e2e.Must(t, client.IgnoreNotFound(s.Client.Delete(t.Context(), ray.DeepCopy())))
	if err := c.Want.Check(admission); err != nil {
		t.Errorf("Gatekeeper: %v", err)
	}

	inFiles := slices.DeleteFunc(append(state, ray), func(o *unstructured.Unstructured) bool { return o.GetLabels()["not-in-files"] != "" })
	offline := e2e.JudgeOfflineWith(t, s, map[string][]byte{c.Name: e2e.Manifest(t, inFiles...)}, c.Flags...)
	if err := c.Want.Check(offline.Checked(ray)); err != nil {
		t.Errorf("raygate check: %v", err)
	}
	if !slices.Contains(c.Flags, "--assume-complete") {
		// The files say less than the cluster does.
		admission = offline.Checked(ray)
	}
	offline.Agrees(t, ray, admission)
}

// configure gives raygate the case's configuration, if it has one, and makes it forget the last case's nodes and mirror sets.
func configure(t *testing.T, name string) {
	config, err := os.ReadFile("testdata/configs/" + name + ".yaml")
	if errors.Is(err, fs.ErrNotExist) {
		e2e.Must(t, s.Provider.Restart(t.Context()))
		return
	}
	folder, folderErr := filepath.Abs("testdata/plugin")
	e2e.Must(t, errors.Join(err, folderErr))
	e2e.WithValues(t, s, "config:\n  "+strings.NewReplacer("\n", "\n  ", " plugin", " "+folder).Replace(string(config)))
}

// store uses create, which unlike apply keeps a Node's status.
func store(t *testing.T, object *unstructured.Unstructured) {
	remove := func() { e2e.Must(t, client.IgnoreNotFound(s.Client.Delete(context.Background(), object.DeepCopy()))) }
	remove()
	t.Cleanup(remove)
	e2e.Must(t, s.Client.Create(t.Context(), object.DeepCopy()))
}
