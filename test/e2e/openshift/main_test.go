// Package openshift tests ImageStreams, CodeFlare and the Assign mutators, on a cluster whose stand-in CRDs make it pass for OpenShift.
package openshift

import (
	"maps"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

var s *stack.Stack

func TestMain(m *testing.M) {
	e2e.Main(m, &s, stack.Options{OpenShift: true})
}

// streams has a tag for each thing that can be true of one.
const streams = `
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata: {namespace: $NS, name: ray-runtime}
spec:
  lookupPolicy: {local: true}
  tags:
  - {name: local, from: {kind: DockerImage, name: "private.test/team/ray:2.52.0"}, referencePolicy: {type: Local}}
  - {name: source, from: {kind: DockerImage, name: "public.test/open/ray:2.52.0"}, referencePolicy: {type: Source}}
  - {name: private, from: {kind: DockerImage, name: "private.test/team/ray:2.52.0"}, referencePolicy: {type: Source}}
  - {name: failed, from: {kind: DockerImage, name: "public.test/open/ray:gone"}, generation: 1}
status:
  dockerImageRepository: $REGISTRY/$NS/ray-runtime
  tags:
  - {tag: local, items: [{image: "$DIGEST", dockerImageReference: "private.test/team/ray@$DIGEST", generation: 1}]}
  - {tag: source, items: [{image: "$DIGEST", dockerImageReference: "public.test/open/ray@$DIGEST", generation: 1}]}
  - {tag: private, items: [{image: "$DIGEST", dockerImageReference: "private.test/team/ray@$DIGEST", generation: 1}]}
  - {tag: failed, conditions: [{type: ImportSuccess, status: "False", generation: 1, message: manifest unknown}]}
`

// project is a tenant with what OpenShift gives every namespace, and the stream ray-runtime.
type project struct {
	*e2e.Tenant
	// state is all that it holds, for the tools that read files.
	state []*unstructured.Unstructured
}

func newProject(t *testing.T) *project {
	t.Helper()
	p := &project{Tenant: e2e.NewTenant(t, s)}
	generated, err := stack.OpenShiftProject(p.Name)
	e2e.Must(t, err)
	p.state = generated
	p.state = append(p.state, p.stream(t, digest()))
	p.Apply(p.state...)
	// The authorizer learns of the role binding a moment later.
	e2e.Eventually(t, "the project to pull its stream", func() error { return e2e.Is(p.Judge(workload.With(p.internal(":local")))) })
	return p
}

func (p *project) stream(t *testing.T, digest string) *unstructured.Unstructured {
	t.Helper()
	objects, err := stack.Decode([]byte(strings.NewReplacer("$NS", p.Name, "$REGISTRY", stack.InternalRegistry, "$DIGEST", digest).Replace(streams)))
	e2e.Must(t, err)
	return objects[0]
}

// internal is the stream's full name, with ":tag" or "@digest".
func (p *project) internal(suffix string) string {
	return stack.InternalRegistry + "/" + p.Name + "/ray-runtime" + suffix
}

func digest() string { return s.Registry.Digest("2.52.0") }

// unrepaired asks for the verdict on a workload as it is written.
func unrepaired(ray workload.Ray) workload.Ray {
	annotations := map[string]string{"raygate.io/repair": "never"}
	maps.Copy(annotations, ray.Annotations)
	ray.Annotations = annotations
	return ray
}
