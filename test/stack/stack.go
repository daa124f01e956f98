// Package stack runs raygate behind a real API server and the real Gatekeeper, with no root and no Docker.
//
// raygate is always installed by its chart. Start gives the whole stack, in which the chart's pods run as processes.
// Against a cluster that has a node, call Connect, then InstallKubeRay, StartGatekeeper and InstallChart.
package stack

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/tools"
)

// Options are the zero value for plain Kubernetes and the chart's defaults.
type Options struct {
	ControlPlane ControlPlaneOptions
	Provider     ProviderOptions
	// GarbageCollector calls StartGarbageCollector.
	GarbageCollector bool
	// Timeouts, if set, replace the patient ones.
	Timeouts Timeouts
	// SpareReviews is the Cluster's.
	SpareReviews bool
	// OpenShift calls InstallOpenShift.
	OpenShift bool
	// Bare installs no raygate. Its namespace exists, and the Provider can install it.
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
			s.Registry, err = registry.Start(registry.New(nil), s.group.Dir)
			if err != nil {
				return err
			}
			s.ControlPlane, err = StartControlPlane(ctx, s.group, options.ControlPlane)
			if err != nil {
				return err
			}
			s.Env = s.Registry.Env()
			return nil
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
			if err != nil {
				return err
			}
			s.Provider, err = newProvider(ctx, s.Gatekeeper, options.Provider)
			return err
		}},
	}
	if options.GarbageCollector {
		steps = append(steps, step{"Starting the garbage collector", func() error { return s.StartGarbageCollector(ctx) }})
	}
	if !options.Bare {
		steps = append(steps, step{"Installing the chart, and running its pods as processes", func() error { return s.Provider.Install(ctx) }})
	}
	return steps
}

// Close stops every program and removes every file.
func (s *Stack) Close() error {
	if s.Provider != nil {
		s.Provider.service.close()
	}
	if s.Registry != nil {
		s.Registry.Close()
	}
	return s.group.Close()
}
