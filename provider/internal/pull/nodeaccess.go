package pull

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/image"
	"github.com/raygate/raygate/provider/internal/keyring"
	"github.com/raygate/raygate/provider/internal/openshift"
)

// nodeAccess says why a node may pull what raygate was refused. An answer has room for one reason: a login
// that the config declares, else another source, which might also have a missing image, else a likely login.
func (p *puller) nodeAccess(ctx context.Context, tried attempt) facts.NodeAccess {
	if p.nodesLogIn(tried.name) {
		return facts.NodeDeclared
	}
	if access := p.uncheckedSource(ctx, tried); access != "" {
		return access
	}
	return p.uncheckedLogin(ctx, tried.name)
}

// uncheckedSource says why nodes may get the image from somewhere that was not asked.
func (p *puller) uncheckedSource(ctx context.Context, tried attempt) facts.NodeAccess {
	isCRIO := func(runtime string) bool { return strings.HasPrefix(runtime, "cri-o:") }
	if tried.unchecked == "" && p.image.Short() && !p.openShift.Detected && slices.ContainsFunc(p.nodes(ctx).Runtimes, isCRIO) {
		return facts.NodeShortName
	}
	return tried.unchecked
}

// uncheckedLogin says why nodes may hold a credential for a repository that raygate did not try.
func (p *puller) uncheckedLogin(ctx context.Context, ref image.Reference) facts.NodeAccess {
	switch {
	case p.nodesLogIn(ref):
		return facts.NodeDeclared
	case isCloudRegistry(ref.Host):
		return facts.NodeCloud
	case openshift.GlobalPullSecret(ctx, p.snap).State == facts.SecretUnknown:
		return facts.NodeGlobalSecret
	}
	return ""
}

// nodesLogIn says whether the config states that nodes log in to the repository.
func (p *puller) nodesLogIn(ref image.Reference) bool {
	return slices.ContainsFunc(p.snap.Config().Registries, func(entry config.Registry) bool {
		if !entry.NodeAuthenticated {
			return false
		}
		pattern, ok := keyring.ParsePattern(entry.Host)
		return ok && pattern.Matches(ref.Repository())
	})
}

// isCloudRegistry lists the hosts that the clouds' kubelet credential providers cover.
func isCloudRegistry(host string) bool {
	return slices.ContainsFunc([]string{
		"*.dkr.ecr.*.amazonaws.com", "*.dkr.ecr.*.amazonaws.com.cn", "*.dkr.ecr-fips.*.amazonaws.com",
		"*.dkr-ecr.*.on.aws", "*.dkr-ecr-fips.*.on.aws", "*.dkr.ecr.*.c2s.ic.gov", "*.dkr.ecr.*.sc2s.sgov.gov",
		"gcr.io", "*.gcr.io", "*.pkg.dev",
		"*.azurecr.io", "*.azurecr.cn", "*.azurecr.de", "*.azurecr.us",
	}, func(glob string) bool {
		matched, _ := path.Match(glob, host)
		return matched
	})
}
