package stack

import (
	"context"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/tools"
)

// StartOperator runs the real KubeRay operator for one namespace, under its own account. There are no nodes, so its pods stay Pending.
func (c *Cluster) StartOperator(ctx context.Context, namespace string) (*process.Process, error) {
	program, err := tools.Path(ctx, tools.RayOperator)
	if err != nil {
		return nil, err
	}
	kubeconfig, err := c.AccountKubeconfig(ctx, OperatorNamespace, OperatorAccount)
	if err != nil {
		return nil, err
	}
	flags := []string{"--enable-leader-election=false", "--metrics-addr=0", "--health-probe-bind-address=0", "--watch-namespace=" + namespace}
	return c.Group.Start("kuberay-"+namespace, program, flags, []string{"KUBECONFIG=" + kubeconfig})
}
