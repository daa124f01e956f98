package pull

import (
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
)

// mirrors returns where nodes look for an image first, by raygate's config and by
// OpenShift's mirror sets, and whether they look nowhere else.
func (p *puller) mirrors(name image.Reference) (mirrors []image.Reference, only bool) {
	add := func(prefixes []string, rest string) {
		for _, prefix := range prefixes {
			mirror, err := name.In(strings.TrimSuffix(prefix, "/") + rest)
			if err == nil && !slices.Contains(mirrors, mirror) && !p.openShift.IsBlocked(mirror) {
				mirrors = append(mirrors, mirror)
			}
		}
	}
	for _, entry := range p.snap.Config().Registries {
		if len(entry.Mirrors) == 0 {
			continue
		}
		if pattern, ok := keyring.ParsePattern(entry.Host); ok && pattern.Matches(name.Repository()) {
			// Only whole path segments can be replaced.
			if rest := strings.TrimPrefix("/"+name.Path, strings.TrimSuffix(pattern.Path(), "/")); rest == "" || rest[0] == '/' {
				add(entry.Mirrors, rest)
			}
		}
	}
	sets, rest, only := p.openShift.MirrorsFor(name)
	for _, set := range sets {
		add(set.Mirrors, rest)
	}
	return mirrors, only
}
