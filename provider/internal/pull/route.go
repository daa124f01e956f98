package pull

import (
	"cmp"
	"context"
	"slices"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/image"
	"github.com/raygate/raygate/provider/internal/keyring"
	"github.com/raygate/raygate/provider/internal/openshift"
	"github.com/raygate/raygate/provider/internal/pullsecret"
	"github.com/raygate/raygate/provider/internal/registry"
)

// redHatRegistry comes first in OpenShift's default search list. It has no logins.
const redHatRegistry = "registry.access.redhat.com"

// attempt is the result of asking for an image where a node would: search registries, mirrors, and its own registry.
type attempt struct {
	registry.Manifest
	// name is the image after short-name resolution, and request is what gave the outcome, at a mirror perhaps.
	name    image.Reference
	request registry.Request
	// secret and refused are the pod's secrets that worked and that were turned down.
	secret  string
	refused []string
	// unchecked is a mirror or a search registry that may serve a node, and that could not be checked.
	unchecked facts.NodeAccess
	// ownLogin says that request holds raygate's own login, so the repository's tags must not be shown.
	ownLogin bool
}

// notAsked is an outcome that no registry gave.
func notAsked(outcome facts.Outcome, detail string) attempt {
	return attempt{Manifest: registry.Manifest{Outcome: outcome, Detail: detail}}
}

// resolve tries each full name that the image may stand for, with the credentials that the kubelet found in the pod's secrets.
func (p *puller) resolve(ctx context.Context, matches []keyring.Match) attempt {
	if !p.image.Short() || !p.openShift.Detected {
		return p.tryName(ctx, p.image, matches)
	}
	search := p.openShift.Search
	if len(search) == 0 {
		search = []string{redHatRegistry, image.DockerHub}
	}
	var result, unknown attempt
	var unchecked facts.NodeAccess
	for _, host := range search {
		name, err := p.image.In(host + "/" + p.image.ShortName)
		if err != nil {
			continue
		}
		sendable := p.credentialsFor(name, matches)
		tried := p.tryName(ctx, name, sendable)
		switch {
		case tried.Outcome == facts.PullWorks:
			return tried
		case tried.Outcome == facts.PullUnknown && unknown.Outcome == "":
			unknown = tried
		case tried.Outcome == facts.PullUnauthorized && name.Host != image.DockerHub && name.Host != redHatRegistry:
			// A node may get in with a login of its own, or with the pod's for Docker Hub.
			if len(sendable) < len(matches) || p.uncheckedLogin(ctx, name) != "" {
				unchecked = facts.NodeShortName
			}
		}
		unchecked = cmp.Or(unchecked, tried.unchecked)
		if result.Outcome == "" || result.Outcome == facts.PullBlocked && result.name.Host != image.DockerHub || name.Host == image.DockerHub {
			result = tried
		}
	}
	switch {
	case unknown.Outcome != "":
		return unknown
	case result.Outcome == "":
		return notAsked(facts.PullUnknown, "containerRuntimeSearchRegistries holds no valid host")
	}
	result.unchecked = unchecked
	return result
}

// credentialsFor keeps the credentials that the pod also holds for another name. The kubelet
// looks a short name up as Docker Hub's, and raygate sends a credential only where it matches.
func (p *puller) credentialsFor(name image.Reference, matches []keyring.Match) []keyring.Match {
	if name.Repository() == p.image.Repository() {
		return matches
	}
	own := keyring.Lookup(name.Repository(), p.pod.Secrets...)
	return slices.DeleteFunc(slices.Clone(matches), func(m keyring.Match) bool {
		return !slices.ContainsFunc(own, func(o keyring.Match) bool { return o.Credential.ID() == m.Credential.ID() })
	})
}

// tryName asks a full name's mirrors, and then its own registry.
func (p *puller) tryName(ctx context.Context, name image.Reference, matches []keyring.Match) (result attempt) {
	defer func() { result.name = name }()
	mirrors, onlyMirrors := p.mirrors(name)
	if reason := p.openShift.WhyForbidden(name); reason != "" {
		if len(mirrors) > 0 || p.openShift.Incomplete {
			return notAsked(facts.PullUnknown, reason+", but nodes may pull it from a mirror")
		}
		return notAsked(facts.PullBlocked, reason)
	}
	if p.registry == nil {
		return notAsked(facts.PullUnknown, "registries were not asked")
	}

	unchecked := p.openShift.Incomplete
	atMirrors := notAsked(facts.PullBlocked, "")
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
		unchecked = unchecked || tried.Outcome == facts.PullUnknown ||
			tried.Outcome == facts.PullUnauthorized && (!p.openShift.Detected || p.uncheckedLogin(ctx, mirror) != "")
		if atMirrors.Outcome != facts.PullUnknown {
			atMirrors = tried
		}
	}
	switch {
	case !onlyMirrors:
		result = p.tryRepository(ctx, name, matches)
	case len(mirrors) == 0:
		result = notAsked(facts.PullBlocked, name.Host+" may be pulled from mirrors only, and all of them are in blockedRegistries")
	default:
		result = atMirrors
	}
	if unchecked {
		result.unchecked = facts.NodeMirror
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
		manifest := p.registry.Manifest(ctx, request)
		if manifest.Outcome == facts.PullUnauthorized {
			refused = append(refused, match.Secret)
		}
		if precedence(manifest.Outcome) > precedence(best.Outcome) {
			best = attempt{Manifest: manifest, request: request, secret: match.Secret}
		}
		return manifest.Outcome == facts.PullWorks
	}
	if !slices.ContainsFunc(matches, works) {
		ofNode := keyring.Lookup(ref.Repository(), openshift.GlobalPullSecret(ctx, p.snap))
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
	best.refused = slices.DeleteFunc(pullsecret.Distinct(refused), func(name string) bool {
		return name == best.secret && best.Outcome != facts.PullUnauthorized
	})
	return best
}

// precedence picks among the outcomes of several credentials; the highest wins. A 404 shows that
// a credential was accepted, and the pull is unauthorized only if all of them were refused.
func precedence(outcome facts.Outcome) int {
	return slices.Index([]facts.Outcome{facts.PullUnauthorized, facts.PullUnknown, facts.PullNotFound, facts.PullWorks}, outcome)
}

func (p *puller) request(ref image.Reference, credential keyring.Credential) registry.Request {
	return registry.Request{
		Image:      ref,
		Credential: credential,
		Trust:      registry.Trust{CA: p.openShift.TrustedCAs[ref.Host], Insecure: p.openShift.IsInsecure(ref)},
		Reuse:      p.reuse(),
	}
}
