package main

import (
	"regexp"
	"strings"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// mode is a folder of constraints/, and the action that its errors and warnings get.
type mode struct{ folder, onError, onWarning string }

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

// constraintName turns RayFinalizerRBAC into ray-finalizer-rbac.
func constraintName(kind string) string {
	return strings.ToLower(regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(kind, "$1-$2"))
}

// constraintPair has the same names in every mode, so that applying another folder switches modes.
func constraintPair(p policy, m mode) []any {
	build := func(suffix, action, report string) constraint {
		return constraint{
			TypeMeta:   metav1.TypeMeta{APIVersion: "constraints.gatekeeper.sh/v1beta1", Kind: p.Kind},
			ObjectMeta: metav1.ObjectMeta{Name: constraintName(p.Kind) + suffix, Labels: partOfRaygate()},
			Spec: constraintSpec{
				EnforcementAction: action,
				Match: match.Match{Kinds: []match.Kinds{{
					APIGroups: []string{"ray.io"},
					Kinds:     []string{"RayCluster", "RayJob", "RayService", "RayCronJob"},
				}}},
				Parameters: parameters{Report: report},
			},
		}
	}
	return []any{build("", m.onError, "errors"), build("-warnings", m.onWarning, "warnings")}
}
