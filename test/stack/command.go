package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/raygate/raygate/test/tools"
)

// Command prepares a tool, such as kubectl or raygate, to run as the administrator.
func (c *Cluster) Command(ctx context.Context, tool tools.Tool, args ...string) (*exec.Cmd, error) {
	path, err := tools.Path(ctx, tool)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = slices.Concat(os.Environ(), c.Env, []string{"KUBECONFIG=" + c.Kubeconfig, "KUBECACHEDIR=" + c.Group.Path("kubectl-cache")})
	return cmd, nil
}

// Run returns a tool's standard output, even if it fails. A Pod Security warning is a failure too:
// it is all that the API server says about a Deployment whose pods it would refuse.
func (c *Cluster) Run(ctx context.Context, tool tools.Tool, args ...string) (string, error) {
	cmd, err := c.Command(ctx, tool, args...)
	if err != nil {
		return "", err
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil || strings.Contains(stderr.String(), "would violate PodSecurity") {
		return string(output), errors.Join(fmt.Errorf("%s %s: %s", tool, strings.Join(args, " "), &stderr), err)
	}
	return string(output), nil
}

// Kubectl returns all that kubectl printed, warnings and errors included. It runs at the top of the checkout.
func (c *Cluster) Kubectl(ctx context.Context, stdin string, args ...string) (string, error) {
	cmd, err := c.Command(ctx, tools.Kubectl, args...)
	if err != nil {
		return "", err
	}
	cmd.Dir, err = tools.Root()
	if err != nil {
		return "", err
	}
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return string(output), fmt.Errorf("kubectl %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return string(output), nil
}

// writeFile stores text in a new file of the group, and returns its path.
func (c *Cluster) writeFile(text string) (string, error) {
	file, err := os.CreateTemp(c.Group.Dir, "*.yaml")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	return file.Name(), errors.Join(err, file.Close())
}
