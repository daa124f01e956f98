// Package clustertest writes the cluster state that tests need, as YAML documents that may be joined with "+".
package clustertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/test/stack"
)

// Files is the state that the manifest would make.
func Files(t testing.TB, complete bool, manifest string) *cluster.Files {
	t.Helper()
	objects, err := stack.Decode([]byte(manifest))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, manifest)
	}
	return cluster.NewFiles(objects, complete)
}

// Object is one document. id is "namespace/name" or "name", and fields are in flow style without the braces.
func Object(apiVersion, kind, id, fields string) string {
	namespace, name, namespaced := strings.Cut(id, "/")
	if !namespaced {
		namespace, name = "", id
	}
	return fmt.Sprintf("\n---\n{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %q}, %s}\n", apiVersion, kind, namespace, name, fields)
}

// Deployment has one container, and labels on its pod template only.
func Deployment(id, labels, account, container string) string {
	return Object("apps/v1", "Deployment", id, fmt.Sprintf(
		"spec: {selector: {matchLabels: {%[1]s}}, template: {metadata: {labels: {%[1]s}}, spec: {serviceAccountName: %q, containers: [{name: main, %s}]}}}",
		labels, account, container))
}

// Rule is one RBAC rule, with its trailing comma.
func Rule(verb, group, resource string, names ...string) string {
	return fmt.Sprintf("{verbs: [%q], apiGroups: [%q], resources: [%q], resourceNames: [%s]},", verb, group, resource, strings.Join(names, ","))
}

// Bind binds a subject to a role, written as "ClusterRole/view", in a namespace or with "" in all.
// A subject is an account, written "namespace/name", or else a group.
func Bind(namespace, subject, role string) string {
	roleKind, roleName, _ := strings.Cut(role, "/")
	written := fmt.Sprintf("kind: Group, name: %q", subject)
	if accountNamespace, name, isAccount := strings.Cut(subject, "/"); isAccount {
		written = fmt.Sprintf("kind: ServiceAccount, namespace: %q, name: %q", accountNamespace, name)
	}
	kind, id := "ClusterRoleBinding", strings.ReplaceAll(subject+"-"+roleName, "/", "-")
	if namespace != "" {
		kind, id = "RoleBinding", namespace+"/"+id
	}
	return Object("rbac.authorization.k8s.io/v1", kind, id, fmt.Sprintf(
		"subjects: [{%s}], roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %s, name: %q}", written, roleKind, roleName))
}

// Role is a Role, or with no namespace in id a ClusterRole.
func Role(id, rules string) string {
	kind := "ClusterRole"
	if strings.Contains(id, "/") {
		kind = "Role"
	}
	return Object("rbac.authorization.k8s.io/v1", kind, id, "rules: ["+rules+"]")
}

// Grant gives a subject the rules through a role of its own.
func Grant(namespace, subject, rules string) string {
	name := strings.ReplaceAll(subject, "/", "-")
	if namespace == "" {
		return Role(name, rules) + Bind("", subject, "ClusterRole/"+name)
	}
	return Role(namespace+"/"+name, rules) + Bind(namespace, subject, "Role/"+name)
}
