package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/test/process"
)

// Series of raygate's metrics.
const (
	// LookupCalls counts Gatekeeper's answered calls.
	LookupCalls = `raygate_provider_requests_total{code="200",endpoint="lookup"}`
	// Fenced says whether pods are rehearsed.
	Fenced = "raygate_rehearsal_fenced"

	installationComplete = "raygate_installation_complete"
)

// Replica is the Deployment's container as a process, under its account and with its arguments.
type Replica struct {
	*process.Process
	// Address is the provider listener's.
	Address string

	webhookAddress, opsAddress string
	rehearses                  bool
}

// startReplica changes only the container's addresses and files, and its delay at shutdown.
func (p *Provider) startReplica(name string) (*Replica, error) {
	r := &Replica{}
	for _, address := range []*string{&r.Address, &r.webhookAddress, &r.opsAddress} {
		var err error
		*address, err = process.FreeAddress()
		if err != nil {
			return nil, err
		}
	}
	container := p.running.Spec.Containers[0]
	r.rehearses = slices.Contains(container.Args, "--rehearse")
	args := slices.Concat(container.Args, []string{
		"--kubeconfig", p.kubeconfig, "--config", p.ConfigFile, "--listen", r.Address, "--ops-listen", r.opsAddress, "--shutdown-delay", "0",
	})
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--webhook-listen=") }) {
		args = append(args, "--webhook-listen", r.webhookAddress)
	}
	if !p.options.Shedding {
		args = append(args, "--shedding=false")
	}
	env, err := environment(container)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(p.logs, name) {
		p.logs = append(p.logs, name)
	}
	r.Process, err = p.cluster.Group.Start(name, p.program, args, slices.Concat(p.cluster.Env, env))
	return r, err
}

// environment is what the kubelet would give the container.
func environment(container corev1.Container) ([]string, error) {
	var env []string
	for _, variable := range container.Env {
		switch from := variable.ValueFrom; {
		case from == nil:
			env = append(env, variable.Name+"="+variable.Value)
		case from.ResourceFieldRef != nil && from.ResourceFieldRef.Resource == "limits.memory":
			env = append(env, fmt.Sprintf("%s=%d", variable.Name, container.Resources.Limits.Memory().Value()))
		default:
			return nil, fmt.Errorf("the stack cannot fill in the container's variable %s", variable.Name)
		}
	}
	return env, nil
}

// URL is the provider listener's, without a path, under the name in its certificate.
func (r *Replica) URL() string {
	_, port, _ := net.SplitHostPort(r.Address)
	return "https://localhost:" + port
}

// awaitReady returns once the replica has completed the installation and, if it rehearses, has seen the fence hold.
func (r *Replica) awaitReady(ctx context.Context) error {
	signs := []string{installationComplete}
	if r.rehearses {
		signs = append(signs, Fenced)
	}
	return r.Await(ctx, "raygate", func() error {
		for _, series := range signs {
			if value, err := r.Metric(ctx, series); value != 1 {
				return errors.Join(fmt.Errorf("%s is not 1", series), err)
			}
		}
		return r.isReady(ctx)
	})
}

// isReady is the pod's readiness probe.
func (r *Replica) isReady(ctx context.Context) error {
	_, err := get(ctx, "http://"+r.opsAddress+"/readyz")
	return err
}

// Metrics returns the replica's metrics as text.
func (r *Replica) Metrics(ctx context.Context) (string, error) {
	return get(ctx, "http://"+r.opsAddress+"/metrics")
}

// Metric returns one series, written as in the metrics' text: `name{a="b"}`.
func (r *Replica) Metric(ctx context.Context, series string) (float64, error) {
	text, err := r.Metrics(ctx)
	if err != nil {
		return 0, err
	}
	for line := range strings.SplitSeq(text, "\n") {
		if value, ok := strings.CutPrefix(line, series+" "); ok {
			return strconv.ParseFloat(value, 64)
		}
	}
	return 0, fmt.Errorf("raygate has no metric %s", series)
}
