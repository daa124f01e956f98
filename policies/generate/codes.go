package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// codesIn returns the codes of the findings that users can see, from the objects with a "code" that the modules build.
// A rule must write its code as a literal, so that none is missed.
func codesIn(modules []module) (codes []string, err error) {
	for _, m := range modules {
		ast.WalkTerms(m.syntax, func(term *ast.Term) bool {
			object, ok := term.Value.(ast.Object)
			if !ok || object.Get(ast.StringTerm("code")) == nil {
				return false
			}
			code, isLiteral := object.Get(ast.StringTerm("code")).Value.(ast.String)
			switch {
			case !isLiteral && m.isRule():
				err = fmt.Errorf("%s: write the finding's code as a string literal", term.Location)
			case isLiteral && !ast.StringTerm("repair").Equal(object.Get(ast.StringTerm("severity"))):
				codes = append(codes, string(code))
			}
			return false
		})
	}
	slices.Sort(codes)
	return slices.Compact(codes), err
}

func (m module) isRule() bool { return strings.HasPrefix(m.name, "rules/") }
