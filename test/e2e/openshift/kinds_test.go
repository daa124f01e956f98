package openshift

import (
	"errors"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

const (
	wrappedImage  = "spec.components[0].template." + e2e.HeadImage
	notebookImage = "spec.template.spec.containers[0].image"
)

func (p *project) object(t *testing.T, manifest string) *unstructured.Unstructured {
	t.Helper()
	objects, err := stack.Decode([]byte(manifest))
	e2e.Must(t, err)
	objects[0].SetNamespace(p.Name)
	return objects[0]
}

func (p *project) wrapper(t *testing.T, image string) *unstructured.Unstructured {
	t.Helper()
	inner, err := workload.With(image).In(p.Name).MarshalJSON()
	e2e.Must(t, err)
	return p.object(t, "{apiVersion: workload.codeflare.dev/v1beta2, kind: AppWrapper, metadata: {name: queued}, spec: {components: [{template: "+string(inner)+"}]}}")
}

func (p *project) notebook(t *testing.T, image string) *unstructured.Unstructured {
	t.Helper()
	return p.object(t, `{apiVersion: kubeflow.org/v1, kind: Notebook, metadata: {name: lab}, spec: {template: {spec: {containers: [{name: lab, image: "`+image+`"}]}}}}`)
}

func try(t *testing.T, object *unstructured.Unstructured) stack.Verdict {
	t.Helper()
	verdict, err := s.Create(t.Context(), object, client.DryRunAll)
	e2e.Must(t, err)
	return verdict
}

// create is for an object that a dry run would only warn about.
func create(t *testing.T, object *unstructured.Unstructured) stack.Verdict {
	t.Helper()
	verdict, err := s.Create(t.Context(), object.DeepCopy())
	e2e.Must(t, err)
	return verdict
}

// expectPinned stores a manifest whose image is a stream's bare name, and applies it again after the tag has moved.
func (p *project) expectPinned(t *testing.T, manifest *unstructured.Unstructured, field string) {
	t.Helper()
	e2e.Eventually(t, "a repair", func() error {
		trial := manifest.DeepCopy()
		verdict := try(t, trial)
		return errors.Join(e2e.Is(verdict), e2e.Repaired(verdict, trial))
	})
	p.KubectlApply(manifest)
	e2e.Holds(t, p.Get(manifest), field, `"`+p.internal("@"+digest())+`"`)
	p.Apply(p.stream(t, s.Registry.Image("rebuilt", "amd64")))
	p.ExpectSteady(manifest)
}

func TestWrappedClusterIsJudgedAndRepaired(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	broken := p.wrapper(t, p.internal(":locale"))
	platform, err := stack.Read("test/stack/manifests/openshift-state.yaml")
	e2e.Must(t, err)
	offline := e2e.JudgeOffline(t, s, map[string][]byte{"state": e2e.Manifest(t, slices.Concat(platform, p.state)...), "wrapper": e2e.Manifest(t, broken)})
	verdict := create(t, broken)
	e2e.Expect(t, verdict, e2e.Denial("imagestream-tag-missing", wrappedImage))
	offline.Agrees(t, broken, verdict)

	p.expectPinned(t, p.wrapper(t, "ray-runtime:local"), wrappedImage)
}

func TestNotebookIsJudgedOnlyWhenAskedFor(t *testing.T) {
	p := newProject(t)
	e2e.Expect(t, try(t, p.notebook(t, p.internal(":locale"))))

	e2e.WithValues(t, s, "kinds: [Notebook]")
	e2e.Expect(t, create(t, p.notebook(t, p.internal(":locale"))), e2e.Denial("imagestream-tag-missing", notebookImage))
	p.expectPinned(t, p.notebook(t, "ray-runtime:local"), notebookImage)

	for _, placeholder := range []string{" ", "ray-runtime:local"} {
		triggered := p.notebook(t, placeholder)
		triggered.SetName("triggered")
		triggered.SetAnnotations(map[string]string{"image.openshift.io/triggers": `[{"from": {"kind": "ImageStreamTag", "name": "ray-runtime:local"},
			"fieldPath": "spec.template.spec.containers[?(@.name==\"lab\")].image"}]`})
		e2e.Must(t, e2e.Untouched(try(t, triggered), triggered))
	}
}
