// Package lookup answers the templates' questions with facts. It never judges them.
package lookup

import (
	"context"
	"errors"
	"time"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/login"
	"github.com/raygate/raygate/provider/internal/netguard"
	"github.com/raygate/raygate/provider/internal/registry"
)

// Options configures a Service.
type Options struct {
	State  cluster.State
	Config config.Config
	// NoRegistry leaves unknown whatever only a registry could tell.
	NoRegistry bool
	// Warm starts reading the cluster-wide facts at once, so that the first admission need not wait.
	Warm bool
	// Observer may be nil.
	Observer Observer
	// Network replaces the machine's resolver, dialer and proxy settings, where its fields are set.
	Network netguard.Network
}

// Observer is told what a Service does. Every string comes from a small fixed set.
type Observer interface {
	Lookup(lookup facts.Lookup, outcome string, took time.Duration)
	Cache(name string, hit bool)
	RegistryError(reason string)
}

type nobody struct{}

func (nobody) Lookup(facts.Lookup, string, time.Duration) {}
func (nobody) Cache(string, bool)                         {}
func (nobody) RegistryError(string)                       {}

// Service answers keys. It is safe for concurrent use.
type Service struct {
	state      cluster.State
	config     config.Config
	noRegistry bool
	observer   Observer
	// files is set if the state is files alone, which never change.
	files *cluster.Files

	background *background
	caches     caches
	surveys    surveys
	// registry and logins are nil with NoRegistry.
	registry *registry.Client
	logins   *login.Logins
}

// New returns a Service that must be closed.
func New(options Options) (*Service, error) {
	if options.State == nil {
		return nil, errors.New("lookups need a cluster state")
	}
	s := &Service{state: options.State, config: options.Config, noRegistry: options.NoRegistry, observer: options.Observer}
	if s.observer == nil {
		s.observer = nobody{}
	}
	if s.config.Deadline.Duration <= 0 {
		s.config.Deadline = config.Default().Deadline
	}
	if !s.noRegistry {
		if err := s.connect(options.Network); err != nil {
			return nil, err
		}
	}
	s.files, _ = options.State.(*cluster.Files)
	s.background, s.caches = newBackground(), newCaches()
	s.surveys = s.newSurveys()
	if options.Warm {
		s.surveys.warm()
	}
	return s, nil
}

func (s *Service) connect(network netguard.Network) (err error) {
	if s.logins, err = login.New(s.config, func() { s.observer.RegistryError("login") }); err != nil {
		return err
	}
	if s.registry, err = registry.New(registry.Options{Config: s.config, Observer: s.observer, Network: network}); err != nil {
		s.logins.Close()
	}
	return err
}

// Close ends the work that is going on in the background, and waits for it.
func (s *Service) Close() {
	s.background.stop()
	s.caches.close()
	if !s.noRegistry {
		s.registry.Close()
		s.logins.Close()
	}
}

// find returns the key's answer, a struct of package facts.
func (s *scope) find(ctx context.Context, key facts.Key) any {
	switch key.Lookup {
	case facts.LookupPull:
		return s.pull(ctx, key)
	case facts.LookupPullSecret:
		return s.pullSecret(ctx, key)
	case facts.LookupServiceAccount:
		return s.serviceAccount(ctx, key)
	case facts.LookupRayCluster:
		return s.rayCluster(ctx, key)
	case facts.LookupCluster:
		return s.cluster(ctx)
	case facts.LookupFinalizerRBAC:
		return s.finalizerRBAC(ctx, key)
	case facts.LookupImageStream:
		return s.imageStream(ctx, key)
	}
	return unknownAnswer(key, "raygate has no such lookup")
}
