// Package stack runs raygate behind a real API server and the real Gatekeeper, with no root and no Docker.
//
// Start gives the whole of it. To use the parts against another API server, call Connect, then InstallKubeRay,
// StartGatekeeper, InstallTemplates, StartProvider and SetPolicy.
package stack

import (
	"cmp"
	"context"
	"errors"
	"os/exec"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/tools"
)

// Options are the zero value for plain Kubernetes, the enforcing constraints, and no repair webhook.
type Options struct {
	ControlPlane ControlPlaneOptions
	Provider     ProviderOptions
	Policy       Policy
	// Timeouts, if set, replace the patient ones.
	Timeouts Timeouts
	// SpareReviews is the Cluster's.
	SpareReviews bool
	// OpenShift calls InstallOpenShift.
	OpenShift bool
	// Bare stops once Gatekeeper runs: there are no templates, constraints or Provider.
	Bare bool
	// Progress, if set, hears of each step as it begins.
	Progress func(step string)
}

// Stack is everything, running.
type Stack struct {
	*ControlPlane
	Registry   *registry.Server
	Gatekeeper *Gatekeeper
	Provider   *Provider

	group *process.Group
}

// Start brings a stack up. If our process dies before Close, the stack's programs and files still go.
func Start(ctx context.Context, options Options) (*Stack, error) {
	log.SetLogger(logr.Discard())
	group, err := process.NewGroup()
	if err != nil {
		return nil, err
	}
	s := &Stack{group: group}
	for _, step := range s.steps(ctx, options) {
		if options.Progress != nil {
			options.Progress(step.name)
		}
		if err := step.run(); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

type step struct {
	name string
	run  func() error
}

func (s *Stack) steps(ctx context.Context, options Options) []step {
	build := func(tool tools.Tool) func() error {
		return func() error { _, err := tools.Path(ctx, tool); return err }
	}
	steps := []step{
		{"Building raygate", build(tools.Raygate)},
		{"Building Gatekeeper (minutes, the first time)", build(tools.Gatekeeper)},
		{"Starting a registry, etcd and kube-apiserver", func() (err error) {
			if s.Registry, err = registry.Start(registry.New(nil), s.group.Dir); err != nil {
				return err
			}
			s.ControlPlane, err = StartControlPlane(ctx, s.group, options.ControlPlane)
			return err
		}},
		{"Installing KubeRay's CRDs and role", func() error {
			if err := s.InstallKubeRay(ctx); err != nil || !options.OpenShift {
				return err
			}
			return s.InstallOpenShift(ctx)
		}},
		{"Starting Gatekeeper", func() (err error) {
			s.Timeouts, s.SpareReviews = cmp.Or(options.Timeouts, s.Timeouts), options.SpareReviews
			s.Gatekeeper, err = s.StartGatekeeper(ctx)
			return err
		}},
	}
	if options.Bare {
		return steps
	}
	return append(steps, []step{
		{"Loading the templates and constraints", func() error {
			if err := s.Gatekeeper.InstallTemplates(ctx); err != nil {
				return err
			}
			return s.Gatekeeper.SetPolicy(ctx, options.Policy)
		}},
		{"Starting raygate", func() (err error) {
			options.Provider.Env = append(s.Registry.Env(), options.Provider.Env...)
			s.Provider, err = s.Gatekeeper.StartProvider(ctx, options.Provider)
			return err
		}},
	}...)
}

// Command prepares a tool to run as the administrator, with the stack's registry as its only way out.
func (s *Stack) Command(ctx context.Context, tool tools.Tool, args ...string) (*exec.Cmd, error) {
	cmd, err := s.Cluster.Command(ctx, tool, args...)
	if err == nil {
		cmd.Env = append(cmd.Env, s.Registry.Env()...)
	}
	return cmd, err
}

// Close stops every program and removes every file.
func (s *Stack) Close() error {
	if s.Registry != nil {
		s.Registry.Close()
	}
	return s.group.Close()
}
