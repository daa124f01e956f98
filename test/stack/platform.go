package stack

import (
	"context"
	_ "embed"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/tools"
)

// The KubeRay operator's identity. Its ClusterRole and Deployment have the account's name.
const (
	OperatorNamespace = "ray-system"
	OperatorAccount   = "kuberay-operator"
	OperatorUser      = "system:serviceaccount:" + OperatorNamespace + ":" + OperatorAccount
)

var (
	//go:embed manifests/operator.yaml
	operatorManifest string
	//go:embed manifests/openshift-state.yaml
	openShiftManifest string
)

// InstallKubeRay applies KubeRay's own CRDs and role, and an operator's account and Deployment. It starts no operator.
func (c *Cluster) InstallKubeRay(ctx context.Context) error {
	dir, err := tools.ModuleDir(ctx, tools.KubeRayModule)
	if err != nil {
		return err
	}
	if err := c.InstallCRDs(filepath.Join(dir, "config", "crd", "bases")); err != nil {
		return err
	}
	operator, err := Operator(ctx)
	if err != nil {
		return err
	}
	return c.Apply(ctx, operator...)
}

// Operator returns the objects of an installed operator, KubeRay's own ClusterRole first.
func Operator(ctx context.Context) ([]*unstructured.Unstructured, error) {
	dir, err := tools.ModuleDir(ctx, tools.KubeRayModule)
	if err != nil {
		return nil, err
	}
	role, err := Read(filepath.Join(dir, "config", "rbac", "role.yaml"))
	if err != nil {
		return nil, err
	}
	rest, err := Decode([]byte(operatorManifest))
	return append(role, rest...), err
}

// WithholdFromOperator gives the operator KubeRay's own role but for some resources, such as "rayclusters/finalizers" or "*/finalizers".
// With none, the role is whole again.
func (c *Cluster) WithholdFromOperator(ctx context.Context, resources ...string) error {
	operator, err := Operator(ctx)
	if err != nil {
		return err
	}
	var role rbacv1.ClusterRole
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(operator[0].Object, &role); err != nil {
		return err
	}
	isWithheld := func(resource string) bool {
		return slices.ContainsFunc(resources, func(pattern string) bool {
			matches, _ := path.Match(pattern, resource) // a malformed pattern matches nothing
			return matches
		})
	}
	for i, rule := range role.Rules {
		role.Rules[i].Resources = slices.DeleteFunc(rule.Resources, isWithheld)
	}
	role.Rules = slices.DeleteFunc(role.Rules, func(rule rbacv1.PolicyRule) bool { return len(rule.Resources) == 0 })
	if err := c.put(ctx, &role); err != nil {
		return err
	}
	// The authorizer learns of a role a moment after it is stored.
	return process.Await(ctx, "the operator's role to take effect", func() error {
		for _, owner := range []string{"rayclusters", "rayjobs", "rayservices"} {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				User:               OperatorUser,
				ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "update", Group: "ray.io", Resource: owner, Subresource: "finalizers"},
			}}
			if err := c.Client.Create(ctx, review); err != nil {
				return err
			}
			if review.Status.Allowed == isWithheld(owner+"/finalizers") {
				return fmt.Errorf("%s/finalizers: allowed is %t", owner, review.Status.Allowed)
			}
		}
		return nil
	})
}

// InstallOpenShift makes the cluster pass for OpenShift: ImageStreams, the Image config, AppWrappers and Notebooks,
// the role system:image-puller, and a global pull secret for registry.redhat.io.
func (c *Cluster) InstallOpenShift(ctx context.Context) error {
	root, err := tools.Root()
	if err != nil {
		return err
	}
	for _, file := range []string{"openshift.yaml", "kinds.yaml"} {
		if err := c.InstallCRDs(filepath.Join(root, "test", "stack", "manifests", file)); err != nil {
			return err
		}
	}
	return c.ApplyYAML(ctx, openShiftManifest)
}

// InstallMirrorSets applies OpenShift's own CRDs for them.
func (c *Cluster) InstallMirrorSets(ctx context.Context) error {
	dir, err := tools.ModuleDir(ctx, tools.OpenShiftModule)
	if err != nil {
		return err
	}
	crds, err := Read(filepath.Join(dir, "config", "v1", "zz_generated.crd-manifests", "*mirrorsets.crd.yaml"))
	if err != nil {
		return err
	}
	return c.Apply(ctx, crds...)
}

// InstallCRDs applies a file or folder of them, and returns when they are served.
func (c *Cluster) InstallCRDs(path string) error {
	_, err := envtest.InstallCRDs(c.Config, envtest.CRDInstallOptions{Paths: []string{path}, ErrorIfPathMissing: true, MaxTime: process.Patience})
	return err
}

// AuthorKubeconfig is that of a user who may see only Ray objects, Jobs, pods and events.
func (c *Cluster) AuthorKubeconfig(ctx context.Context) (string, error) {
	objects, err := Read("test/stack/manifests/author.yaml")
	if err == nil {
		err = c.Apply(ctx, objects...)
	}
	if err != nil {
		return "", err
	}
	return c.AccountKubeconfig(ctx, "default", "author")
}
