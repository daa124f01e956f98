package main

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// mode is the action that errors and warnings get.
type mode struct{ name, onError, onWarning string }

func modes() []mode {
	return []mode{{"enforce", "deny", "warn"}, {"warn", "warn", "warn"}, {"audit-only", "dryrun", "dryrun"}}
}

type constraint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              constraintSpec `json:"spec"`
}

type constraintSpec struct {
	EnforcementAction string      `json:"enforcementAction"`
	Match             match.Match `json:"match"`
	Parameters        parameters  `json:"parameters"`
}

type parameters struct {
	Report string `json:"report"`
}

// isCombined tells RayGate, which has every rule, from the five templates of one topic each.
func (p policy) isCombined() bool { return p.Kind == "RayGate" }

// name is that of the policy's files and constraints: raygate, or ray-finalizer-rbac for RayFinalizerRBAC.
func (p policy) name() string {
	if p.isCombined() {
		return "raygate"
	}
	return strings.ToLower(regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(p.Kind, "$1-$2"))
}

// constraintFile keeps the two layouts in separate folders, since a folder is applied whole.
func (p policy) constraintFile(m mode) string {
	if p.isCombined() {
		return path.Join("constraints", p.name(), m.name+".yaml")
	}
	return path.Join("constraints", m.name, p.name()+".yaml")
}

// constraintPair has the same names in every mode, so that applying another mode's file switches modes.
func constraintPair(p policy, m mode, kinds []kind) []any {
	matched := slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return k.OptIn || !p.isCombined() && !k.isKubeRays() })
	build := func(suffix, action, report string) constraint {
		return constraint{
			TypeMeta:   metav1.TypeMeta{APIVersion: "constraints.gatekeeper.sh/v1beta1", Kind: p.Kind},
			ObjectMeta: metav1.ObjectMeta{Name: p.name() + suffix, Labels: partOfRaygate()},
			Spec: constraintSpec{
				EnforcementAction: action,
				Match:             match.Match{Kinds: matchRules(matched)},
				Parameters:        parameters{Report: report},
			},
		}
	}
	return []any{build("", m.onError, "errors"), build("-warnings", m.onWarning, "warnings")}
}
