package lookup

import (
	"cmp"
	"context"
	"slices"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/image"
	"github.com/raygate/raygate/provider/internal/keyring"
	"github.com/raygate/raygate/provider/internal/registry"
)

// redHatRegistry comes first in OpenShift's default search list. It has no logins.
const redHatRegistry = "registry.access.redhat.com"

// attempt is the result of following a node's route to an image.
type attempt struct {
	registry.Manifest
	// name is the image after short-name resolution, and request is what gave the outcome, at a mirror perhaps.
	name    image.Reference
	request registry.Request
	// secret and refused are the pod's secrets that worked and that were turned down.
	secret  string
	refused []string
	// unseen is a part of the route that could not be checked.
	unseen facts.NodeAccess
	// private says that request holds raygate's own login, whose view the pod may not share.
	private bool
}

func verdict(outcome facts.Outcome, detail string) attempt {
	return attempt{Manifest: registry.Manifest{Outcome: outcome, Detail: detail}}
}

// resolve follows the route with the credentials that the kubelet found in the pod's secrets.
func (p *puller) resolve(ctx context.Context, matches []keyring.Match) attempt {
	if !p.image.Short() || !p.platform.Detected {
		return p.tryName(ctx, p.image, matches)
	}
	search := p.platform.Search
	if len(search) == 0 {
		search = []string{redHatRegistry, image.DockerHub}
	}
	var result, unknown attempt
	var unseen facts.NodeAccess
	for _, host := range search {
		name, err := p.image.In(host + "/" + p.image.ShortName)
		if err != nil {
			continue
		}
		sendable := p.alsoFor(name, matches)
		tried := p.tryName(ctx, name, sendable)
		switch {
		case tried.Outcome == facts.PullWorks:
			return tried
		case tried.Outcome == facts.PullUnknown && unknown.Outcome == "":
			unknown = tried
		case tried.Outcome == facts.PullUnauthorized && name.Host != image.DockerHub && name.Host != redHatRegistry:
			// A node may get in with a login of its own, or with the pod's for Docker Hub.
			if len(sendable) < len(matches) || p.nodeLogin(ctx, name) != "" {
				unseen = facts.NodeShortName
			}
		}
		unseen = cmp.Or(unseen, tried.unseen)
		if result.Outcome == "" || result.Outcome == facts.PullBlocked && result.name.Host != image.DockerHub || name.Host == image.DockerHub {
			result = tried
		}
	}
	switch {
	case unknown.Outcome != "":
		return unknown
	case result.Outcome == "":
		return verdict(facts.PullUnknown, "containerRuntimeSearchRegistries holds no valid host")
	}
	result.unseen = unseen
	return result
}

// alsoFor keeps the credentials that the pod also holds for another name. The kubelet
// looks a short name up as Docker Hub's, and raygate sends a credential only where it matches.
func (p *puller) alsoFor(name image.Reference, matches []keyring.Match) []keyring.Match {
	if name.Repository() == p.image.Repository() {
		return matches
	}
	own := keyring.Lookup(name.Repository(), p.pod.secrets...)
	return slices.DeleteFunc(slices.Clone(matches), func(m keyring.Match) bool {
		return !slices.ContainsFunc(own, func(o keyring.Match) bool { return o.Credential.ID() == m.Credential.ID() })
	})
}

// tryName asks a full name's mirrors, and then its own registry.
func (p *puller) tryName(ctx context.Context, name image.Reference, matches []keyring.Match) (result attempt) {
	defer func() { result.name = name }()
	mirrors, onlyMirrors := p.mirrors(name)
	if reason := p.forbidden(name); reason != "" {
		if len(mirrors) > 0 || p.platform.Incomplete {
			return verdict(facts.PullUnknown, reason+", but nodes may pull it from a mirror")
		}
		return verdict(facts.PullBlocked, reason)
	}
	if p.service.noRegistry {
		return verdict(facts.PullUnknown, "registries were not asked")
	}

	unseen := p.platform.Incomplete
	atMirrors := verdict(facts.PullBlocked, "")
	for _, mirror := range mirrors {
		var passed []keyring.Match
		if mirror.Host == name.Host {
			passed = matches
		}
		tried := p.tryRepository(ctx, mirror, passed)
		if tried.Outcome == facts.PullWorks {
			return tried
		}
		// Only on OpenShift can raygate know the nodes' login to a mirror.
		unseen = unseen || tried.Outcome == facts.PullUnknown ||
			tried.Outcome == facts.PullUnauthorized && (!p.platform.Detected || p.nodeLogin(ctx, mirror) != "")
		if atMirrors.Outcome != facts.PullUnknown {
			atMirrors = tried
		}
	}
	switch {
	case !onlyMirrors:
		result = p.tryRepository(ctx, name, matches)
	case len(mirrors) == 0:
		result = verdict(facts.PullBlocked, name.Host+" may be pulled from mirrors only, and all of them are in blockedRegistries")
	default:
		result = atMirrors
	}
	if unseen {
		result.unseen = facts.NodeMirror
	}
	return result
}

// tryRepository does as the kubelet: every match in turn, the pod's before the node's, and
// no credential only if nothing matched.
func (p *puller) tryRepository(ctx context.Context, ref image.Reference, matches []keyring.Match) attempt {
	var best attempt
	var refused []string
	works := func(match keyring.Match) bool {
		request := p.request(ref, match.Credential)
		manifest := p.service.registry.Manifest(ctx, request)
		if manifest.Outcome == facts.PullUnauthorized {
			refused = append(refused, match.Secret)
		}
		if weight(manifest.Outcome) > weight(best.Outcome) {
			best = attempt{Manifest: manifest, request: request, secret: match.Secret}
		}
		return manifest.Outcome == facts.PullWorks
	}
	if !slices.ContainsFunc(matches, works) {
		ofNode := keyring.Lookup(ref.Repository(), p.globalSecret(ctx))
		if len(matches)+len(ofNode) == 0 {
			ofNode = []keyring.Match{{}}
		}
		for _, match := range ofNode {
			if works(keyring.Match{Credential: match.Credential}) {
				break
			}
		}
	}
	// A secret with several matching keys is turned down only if all of them are.
	best.refused = slices.DeleteFunc(distinctNames(refused), func(name string) bool {
		return name == best.secret && best.Outcome != facts.PullUnauthorized
	})
	return best
}

// weight orders what several credentials came to: a 404 shows that one was let in, and a
// refusal is final only if nothing else happened.
func weight(outcome facts.Outcome) int {
	return slices.Index([]facts.Outcome{facts.PullUnauthorized, facts.PullUnknown, facts.PullNotFound, facts.PullWorks}, outcome)
}

func (p *puller) request(ref image.Reference, credential keyring.Credential) registry.Request {
	return registry.Request{
		Image:      ref,
		Credential: credential,
		Trust:      registry.Trust{CA: p.platform.TrustedCAs[ref.Host], Insecure: inAnyScope(p.platform.Insecure, ref)},
		Reuse:      p.reuse(),
	}
}
