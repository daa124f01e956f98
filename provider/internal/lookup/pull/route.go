package pull

import (
	"cmp"
	"context"
	"slices"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
	"github.com/raygate/raygate/provider/internal/registry"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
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
	// notFoundBy are the requests that got a 404, and unanswered says that another got no clear answer.
	notFoundBy []registry.Request
	unanswered bool
	// unchecked is a mirror or a search registry that may serve a node, and that could not be checked.
	unchecked facts.NodeAccess
	// ownLogin says that request holds raygate's own login, so the repository's tags must not be shown.
	ownLogin bool
	// notAsked and mirrorsOnly are those of facts.Pull.
	notAsked, mirrorsOnly bool
}

// withoutRequest is an outcome that no registry gave.
func withoutRequest(outcome facts.Outcome, detail string) attempt {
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
		return withoutRequest(facts.PullUnknown, "containerRuntimeSearchRegistries holds no valid host")
	}
	if unchecked == "" && mayBeAlias(p.image.ShortName) {
		unchecked = facts.NodeShortName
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
			return withoutRequest(facts.PullUnknown, reason+", but nodes may pull it from a mirror")
		}
		return withoutRequest(facts.PullBlocked, reason)
	}
	if p.registry == nil {
		result = withoutRequest(facts.PullUnknown, "registries were not asked")
		result.notAsked = true
		return result
	}

	unchecked := p.openShift.Incomplete
	atMirrors := withoutRequest(facts.PullBlocked, "")
	for _, mirror := range mirrors {
		var passed []keyring.Match
		if mirror.Host == name.Host {
			passed = matches
		}
		tried := p.tryRepository(ctx, mirror, name, passed)
		if tried.Outcome == facts.PullWorks {
			return tried
		}
		unchecked = unchecked || p.mayServeNodes(ctx, mirror, name, tried)
		if atMirrors.Outcome != facts.PullUnknown {
			atMirrors = tried
		}
	}
	switch {
	case !onlyMirrors:
		result = p.tryRepository(ctx, name, name, matches)
	case len(mirrors) == 0:
		result = withoutRequest(facts.PullBlocked, name.Host+" may be pulled from mirrors only, and none of them may serve this reference")
		result.mirrorsOnly = true
	default:
		result = atMirrors
	}
	if unchecked {
		result.unchecked = facts.NodeMirror
	}
	return result
}

// mayServeNodes says whether a mirror that did not serve raygate may serve a node. Only on OpenShift can
// raygate know the nodes' login to a mirror. Elsewhere containerd also gives it the pod's, which raygate holds back.
func (p *puller) mayServeNodes(ctx context.Context, mirror, source image.Reference, tried attempt) bool {
	if tried.Outcome == facts.PullUnknown {
		return true
	}
	wantsLogin := tried.Outcome == facts.PullUnauthorized || tried.Challenged && !p.tags(ctx, tried).Listed
	return wantsLogin && (!p.openShift.Detected || tried.unanswered || p.uncheckedLogin(ctx, mirror) != "" ||
		openshift.MayOpenMirrors(ctx, p.snap, source.Repository()))
}
