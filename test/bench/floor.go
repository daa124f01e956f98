package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	k8starget "github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// floorRego reads nothing of the object. On a create it asks what the real template asks about
// the typical workload, so it costs what that would if its own Rego took no time at all.
const floorRego = `package floor

keys := [json.marshal(key) | some key in [
	{"lookup": "cluster", "namespace": %[1]q, "request": uid},
	{"lookup": "finalizerRBAC", "namespace": %[1]q, "request": uid, "resource": "rayclusters", "name": "train"},
	{"lookup": "pull", "namespace": %[1]q, "request": uid, "image": %[2]q, "secrets": [%[3]q]},
]]

uid := input.review.uid

violation contains {"msg": "the floor's pull does not work"} if {
	input.review.operation == "CREATE"
	not works
}

works if external_data({"provider": "raygate", "keys": keys}).responses[_][1].outcome == "works"
`

// standIns returns a copy of the default template that runs floorRego, and copies of the default constraints for it.
func standIns() (templates, constraints []*unstructured.Unstructured, err error) {
	const prefix = "Floor"
	templates, err = stack.Read("templates/raygate.yaml")
	if err != nil {
		return nil, nil, err
	}
	for _, template := range templates {
		kind, _, _ := unstructured.NestedString(template.Object, "spec", "crd", "spec", "names", "kind")
		source := schema.Source{Version: "v1", Rego: fmt.Sprintf(floorRego, namespace, workload.Private, secret)}
		targets := []any{map[string]any{"target": k8starget.Name, "code": []any{map[string]any{"engine": schema.Name, "source": source.ToUnstructured()}}}}
		template.SetName(strings.ToLower(prefix + kind))
		err = errors.Join(err,
			unstructured.SetNestedField(template.Object, prefix+kind, "spec", "crd", "spec", "names", "kind"),
			unstructured.SetNestedSlice(template.Object, targets, "spec", "targets"))
	}
	constraints, constraintsErr := stack.Read(stack.Enforce.Constraints())
	for _, constraint := range constraints {
		constraint.SetKind(prefix + constraint.GetKind())
	}
	return templates, constraints, errors.Join(err, constraintsErr)
}
