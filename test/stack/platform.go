package stack

import (
	"context"
	_ "embed"
	"path/filepath"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/tools"
)

// The KubeRay operator's identity. Its ClusterRole and Deployment have the account's name.
const (
	OperatorNamespace = "ray-system"
	OperatorAccount   = "kuberay-operator"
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
	if err := c.installCRDs(filepath.Join(dir, "config", "crd", "bases")); err != nil {
		return err
	}
	role, err := Read(filepath.Join(dir, "config", "rbac", "role.yaml"))
	if err != nil {
		return err
	}
	if err := c.Apply(ctx, role...); err != nil {
		return err
	}
	return c.ApplyYAML(ctx, operatorManifest)
}

// InstallOpenShift makes the cluster pass for OpenShift: ImageStreams, the Image config, the role
// system:image-puller, and a global pull secret for registry.redhat.io.
func (c *Cluster) InstallOpenShift(ctx context.Context) error {
	root, err := tools.Root()
	if err != nil {
		return err
	}
	if err := c.installCRDs(filepath.Join(root, "test", "stack", "manifests", "openshift.yaml")); err != nil {
		return err
	}
	return c.ApplyYAML(ctx, openShiftManifest)
}

func (c *Cluster) installCRDs(path string) error {
	_, err := envtest.InstallCRDs(c.Config, envtest.CRDInstallOptions{Paths: []string{path}, ErrorIfPathMissing: true, MaxTime: process.Patience})
	return err
}
