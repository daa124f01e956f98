package lookup

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/image"
	"github.com/raygate/raygate/provider/internal/keyring"
	"github.com/raygate/raygate/provider/internal/registry"
)

// puller predicts one pod's pull of one valid image.
type puller struct {
	*scope
	key      facts.Key
	image    image.Reference
	pod      podSecrets
	platform cluster.OpenShift
}

func (s *scope) pull(ctx context.Context, key facts.Key) facts.Pull {
	key, swapper := s.swapAccount(ctx, key)
	pull := s.pullAsWritten(ctx, key)
	pull.SwappedBy = swapper
	s.resolveStream(ctx, key, pull.Stream)
	return pull
}

func (s *scope) pullAsWritten(ctx context.Context, key facts.Key) facts.Pull {
	pod := s.podSecrets(ctx, key)
	pull := facts.Pull{Account: pod.account, Secrets: describeSecrets(pod.secrets)}
	ref, err := image.Parse(key.Image)
	if err != nil {
		pull.Outcome, pull.Detail = facts.PullInvalid, err.Error()
		return pull
	}
	pull.Host, pull.Repository, pull.Tag, pull.Short = ref.Host, ref.Repository(), ref.Tag, ref.Short()

	p := &puller{scope: s, key: key, image: ref, pod: pod, platform: s.openShift(ctx)}
	var streamSecret string
	pull.Stream, streamSecret = s.stream(ctx, key)
	undecodable, spoiled := pod.first(facts.SecretUndecodable)
	switch {
	case key.PullPolicy == string(corev1.PullNever):
		// Only some kubelets decode secrets for an image that they need not pull.
		pull.Outcome = facts.PullSkipped
	case spoiled:
		pull.Outcome, pull.Detail = facts.PullBadSecret, fmt.Sprintf("Secret %q cannot be decoded: %s", undecodable.Name, undecodable.Detail)
	case pull.Stream != nil && pull.Stream.Internal:
		p.fromStream(ctx, &pull, streamSecret)
	default:
		p.fromRegistries(ctx, &pull)
	}
	switch pull.Outcome {
	case facts.PullNotFound, facts.PullUnauthorized, facts.PullBlocked, facts.PullBadSecret:
		pull.OnNode = s.nodes(ctx).Holds(key.Image)
	}
	return pull
}

func (p *puller) fromRegistries(ctx context.Context, pull *facts.Pull) {
	tried := p.resolve(ctx, keyring.Lookup(p.image.Repository(), p.pod.secrets...))
	pull.Outcome, pull.Detail, pull.Refused = tried.Outcome, tried.Detail, tried.refused
	extras, cancel := p.forExtras(ctx)
	defer cancel()
	switch tried.Outcome {
	case facts.PullWorks:
		p.describe(extras, pull, tried)
	case facts.PullUnauthorized:
		pull.NodeAccess = p.nodeAccess(ctx, tried)
		tried = p.explainRefusal(extras, pull, tried)
	}
	if pull.Outcome == facts.PullNotFound {
		pull.NodeAccess = p.otherRoute(ctx, tried)
		if p.image.Digest == "" && !tried.private {
			pull.NearTags = p.service.registry.NearTags(extras, tried.request)
		}
	}
}

// describe fills in what is known of an image that works.
func (p *puller) describe(ctx context.Context, pull *facts.Pull, tried attempt) {
	pull.Digest, pull.Secret = tried.Digest, tried.secret
	if found := tried.name.Repository(); found != pull.Repository {
		pull.FoundIn = found
	}
	pull.Mirrored = tried.request.Image.Repository() != tried.name.Repository()
	pull.Platforms = p.service.registry.Platforms(ctx, tried.request, tried.Manifest)
	if len(pull.Platforms) == 0 || p.image.Digest != "" {
		return
	}
	for _, architecture := range []string{"amd64", "arm64"} {
		platform, tag := "linux/"+architecture, image.Sibling(p.image.Identifier(), architecture)
		if tag == "" || slices.Contains(pull.Platforms, platform) {
			continue
		}
		// Most images are for amd64 alone, and most clusters have no use for the other.
		if architecture == "arm64" && p.key.Architecture != architecture && !slices.Contains(p.nodes(ctx).Platforms, platform) {
			continue
		}
		sibling := tried.request
		if sibling.Image = sibling.Image.WithTag(tag); p.service.registry.HasTag(ctx, sibling) {
			pull.Siblings = map[string]string{architecture: tag}
		}
	}
}

// forExtras ends a little before ctx, so that what only adorns an outcome cannot make it late.
func (s *scope) forExtras(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return ctx, func() {}
	}
	return context.WithDeadline(ctx, deadline.Add(-min(s.service.config.Deadline.Duration/10, time.Second)))
}

func (p *puller) reuse() registry.Reuse {
	return registry.Reuse{Admission: p.key.Request != "", Period: p.key.Period}
}
