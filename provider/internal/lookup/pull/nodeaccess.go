package pull

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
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
	someCRIO, _ := p.runsCRIO(ctx)
	switch {
	case tried.unchecked != "":
		return tried.unchecked
	case p.image.Short() && !p.openShift.Detected && someCRIO:
		return facts.NodeShortName
	case tried.Outcome == facts.PullNotFound && p.isPullThrough(tried.name):
		return facts.NodePullThrough
	}
	return ""
}

// uncheckedLogin says why nodes may hold a credential for a repository that raygate did not try.
func (p *puller) uncheckedLogin(ctx context.Context, ref image.Reference) facts.NodeAccess {
	switch {
	case p.nodesLogIn(ref):
		return facts.NodeDeclared
	case isCloudRegistry(ref.Host):
		return facts.NodeCloud
	case slices.ContainsFunc(openshift.NodeSecrets(ctx, p.snap), func(s keyring.Secret) bool { return s.State == facts.SecretUnknown }):
		return facts.NodeGlobalSecret
	}
	return ""
}

// describeLoaded says where an image that is never pulled is absent. CRI-O may find a short name under any registry's name.
func (p *puller) describeLoaded(ctx context.Context, pull *facts.Pull) {
	if someCRIO, _ := p.runsCRIO(ctx); someCRIO && p.image.Short() {
		return
	}
	nodes := p.nodes(ctx)
	count := nodes.Count(p.key.Image)
	pull.OnNoNode, pull.OnSomeNodes = count.Holding == 0 && nodes.Lack(p.key.Image), count.Holding > 0 && count.Lacking > 0
}

// nodesLogIn says whether the config states that nodes log in to the repository.
func (p *puller) nodesLogIn(ref image.Reference) bool {
	return p.declares(ref, func(entry config.Registry) bool { return entry.NodeAuthenticated })
}

// isPullThrough knows ECR's caches by the prefixes that AWS proposes for them. Nothing in a registry's answers shows one.
func (p *puller) isPullThrough(ref image.Reference) bool {
	prefix, _, nested := strings.Cut(ref.Path, "/")
	usual := []string{"docker-hub", "dockerhub", "ecr", "ecr-public", "quay", "k8s", "github", "ghcr", "gitlab", "azure"}
	return p.declares(ref, func(entry config.Registry) bool { return entry.PullThrough }) ||
		nested && isCloudRegistry(ref.Host) && strings.Contains(ref.Host, ".dkr") && slices.Contains(usual, prefix)
}

func (p *puller) declares(ref image.Reference, says func(config.Registry) bool) bool {
	return slices.ContainsFunc(p.snap.Config().Registries, func(entry config.Registry) bool {
		if !says(entry) {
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
		"*.dkr.ecr.*.amazonaws.eu", "*.dkr-ecr.*.on.amazonwebservices.com.cn", "*.dkr.ecr.*.cloud.adc-e.uk", "*.dkr.ecr.*.csp.hci.ic.gov",
		"public.ecr.aws", "ecr-public.aws.com",
		"gcr.io", "*.gcr.io", "*.pkg.dev",
		"*.azurecr.io", "*.azurecr.cn", "*.azurecr.de", "*.azurecr.us",
	}, func(glob string) bool {
		matched, _ := path.Match(glob, host)
		return matched
	})
}

// aliasFamilies start the short names that the containers project's alias file sends elsewhere than to Docker Hub.
var aliasFamilies = regexp.MustCompile(`^(almalinux|amazonlinux|archlinux|bci|buildah|centos|fedora|hello|leap|opensuse|oraclelinux|podman|rhel|rockylinux|skopeo|sles|suse|tumbleweed|ubi)(\d|[-/]|$)`)

// mayBeAlias says whether a node may have an alias for a short name, which wins over the search list.
func mayBeAlias(shortName string) bool { return aliasFamilies.MatchString(shortName) }
