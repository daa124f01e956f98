package field

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// Each case in testdata goes through Gatekeeper, `raygate check` and gator. The wanted verdicts are model-labelled.
func TestCases(t *testing.T) {
	table, err := os.ReadFile("testdata/expected.tsv")
	e2e.Must(t, err)
	reader := csv.NewReader(bytes.NewReader(table))
	reader.Comma, reader.Comment = '\t', '#'
	rows, err := reader.ReadAll()
	e2e.Must(t, err)
	s.Registry.AddQuirks()
	s.Registry.SetTag("registry-1.docker.io", "library/python", "3.11", s.Registry.Digest("2.52.0"))
	e2e.Must(t, s.InstallCRDs("../../stack/manifests/producers.yaml"))

	openShift := false
	for _, row := range rows[1:] {
		name, want, flags := row[0], row[1], strings.Fields(row[2])
		// There is no way back, so the table has these cases last.
		if slices.Contains(flags, "--platform=openshift") && !openShift {
			openShift = true
			e2e.Must(t, errors.Join(s.InstallOpenShift(t.Context()), s.InstallMirrorSets(t.Context())))
			e2e.Must(t, s.Client.Delete(t.Context(), workload.Secret("openshift-config", "pull-secret", "")))
		}
		t.Run(name, func(t *testing.T) { play(t, name, want, flags) })
	}
}

func play(t *testing.T, name, want string, flags []string) {
	manifest, err := os.ReadFile("testdata/" + name + ".yaml")
	e2e.Must(t, err)
	objects, err := stack.Decode(manifest)
	e2e.Must(t, err)
	ray := objects[slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetAPIVersion() == "ray.io/v1" })]
	e2e.Must(t, s.CreateNamespace(t.Context(), ray.GetNamespace()))
	for _, object := range objects {
		if object != ray && object.GetKind() != "Namespace" {
			store(t, object)
		}
	}
	configure(t, name)

	admission, err := s.Create(t.Context(), ray.DeepCopy())
	e2e.Must(t, err)
	e2e.Must(t, client.IgnoreNotFound(s.Client.Delete(t.Context(), ray.DeepCopy())))
	expect(t, "Gatekeeper", admission, want)

	inFiles := slices.DeleteFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetLabels()["not-in-files"] != "" })
	offline := e2e.JudgeOfflineWith(t, s, map[string][]byte{name: e2e.Manifest(t, inFiles...)}, flags...)
	expect(t, "raygate check", offline.Checked(ray), want)
	if !slices.Contains(flags, "--assume-complete") {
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

func expect(t *testing.T, who string, got stack.Verdict, want string) {
	t.Helper()
	severity, code, _ := strings.Cut(want, " ")
	if got.Denied != (severity == "error") || code != "" && !got.Has(stack.Severity(severity), code) ||
		want == "clean" && len(got.Findings) > 0 || got.Has(stack.Warning, "provider-unavailable") {
		t.Errorf("want %s, but by %s it was %s", want, who, got)
	}
}
