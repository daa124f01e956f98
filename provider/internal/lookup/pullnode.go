package lookup

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/image"
	"github.com/raygate/raygate/provider/internal/keyring"
)

// globalSecret is what OpenShift writes to every node. Elsewhere it is empty.
func (s *scope) globalSecret(ctx context.Context) keyring.Secret {
	if !s.openShift(ctx).Detected {
		return keyring.Secret{}
	}
	return s.decodeSecret(ctx, "openshift-config", "pull-secret")
}

// nodeAccess returns the way in that could overturn a refusal. Of several it is the one
// that could overturn most, except that a declared login silences a refusal.
func (p *puller) nodeAccess(ctx context.Context, tried attempt) facts.NodeAccess {
	if p.declared(tried.name) {
		return facts.NodeDeclared
	}
	if access := p.otherRoute(ctx, tried); access != "" {
		return access
	}
	return p.nodeLogin(ctx, tried.name)
}

// otherRoute says why nodes may get the image from somewhere that was not asked.
func (p *puller) otherRoute(ctx context.Context, tried attempt) facts.NodeAccess {
	isCRIO := func(runtime string) bool { return strings.HasPrefix(runtime, "cri-o:") }
	if tried.unseen == "" && p.image.Short() && !p.platform.Detected && slices.ContainsFunc(p.nodes(ctx).Runtimes, isCRIO) {
		return facts.NodeShortName
	}
	return tried.unseen
}

// nodeLogin says why nodes may hold a credential for a repository that raygate did not try.
func (p *puller) nodeLogin(ctx context.Context, ref image.Reference) facts.NodeAccess {
	switch {
	case p.declared(ref):
		return facts.NodeDeclared
	case isCloudRegistry(ref.Host):
		return facts.NodeCloud
	case p.globalSecret(ctx).State == facts.SecretUnknown:
		return facts.NodeGlobalSecret
	}
	return ""
}

func (p *puller) declared(ref image.Reference) bool {
	return slices.ContainsFunc(p.service.config.Registries, func(entry config.Registry) bool {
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
