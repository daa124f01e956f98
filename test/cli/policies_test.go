package cli_test

import (
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// rego FILE RULE... writes a ConstraintTemplate of kind Own, with these rules and a whole number as the parameter limit.
func rego(ts *testscript.TestScript, _ bool, args []string) {
	const template = `apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: own}
spec:
  crd: {spec: {names: {kind: Own}, validation: {openAPIV3Schema: {type: object, properties: {limit: {type: integer}}}}}}
  targets: [{target: admission.k8s.gatekeeper.sh, rego: %q}]
`
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), fmt.Appendf(nil, template, "package own\n"+strings.Join(args[1:], "\n")), 0o644))
}

// constraint FILE SPEC writes a constraint of kind Own.
func constraint(ts *testscript.TestScript, _ bool, args []string) {
	const template = "apiVersion: constraints.gatekeeper.sh/v1beta1\nkind: Own\nmetadata: {name: ours}\nspec: {%s}\n"
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), fmt.Appendf(nil, template, args[1]), 0o644))
}
