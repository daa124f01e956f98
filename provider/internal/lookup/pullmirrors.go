package lookup

import (
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/image"
	"github.com/raygate/raygate/provider/internal/keyring"
)

// mirrors returns where nodes look for an image first, and whether they look nowhere else.
func (p *puller) mirrors(name image.Reference) (mirrors []image.Reference, only bool) {
	add := func(prefixes []string, rest string) {
		for _, prefix := range prefixes {
			mirror, err := name.In(strings.TrimSuffix(prefix, "/") + rest)
			if err == nil && !slices.Contains(mirrors, mirror) && !inAnyScope(p.platform.Blocked, mirror) {
				mirrors = append(mirrors, mirror)
			}
		}
	}
	for _, entry := range p.service.config.Registries {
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

	var source, rest string
	for _, set := range p.platform.Mirrors {
		if below, ok := inScope(set.Source, name); ok && len(set.Mirrors) > 0 && specificity(set.Source) > specificity(source) {
			source, rest = set.Source, below
		}
	}
	for _, set := range p.platform.Mirrors {
		if set.Source == source && len(set.Mirrors) > 0 && set.ByDigest == (name.Digest != "") {
			add(set.Mirrors, rest)
			only = only || set.NeverContactSource
		}
	}
	return mirrors, only
}

// forbidden says why OpenShift's registry lists rule an image out, or is "".
func (p *puller) forbidden(name image.Reference) string {
	switch {
	case inAnyScope(p.platform.Blocked, name):
		return "it is in blockedRegistries"
	case len(p.platform.Allowed) > 0 && !inAnyScope(p.platform.Allowed, name):
		return "it is not in allowedRegistries"
	}
	return ""
}

// inScope matches as CRI-O does, unlike the kubelet: a scope is whole path segments, or
// "*.domain" at any depth. rest is the part of the repository below it.
func inScope(scope string, ref image.Reference) (rest string, ok bool) {
	if domain, wild := strings.CutPrefix(scope, "*"); wild {
		host, _, _ := strings.Cut(ref.Host, ":")
		return "/" + ref.Path, strings.HasSuffix(host, domain)
	}
	if scope == ref.String() {
		return "", true
	}
	rest, ok = strings.CutPrefix(ref.Repository(), scope)
	return rest, ok && (rest == "" || rest[0] == '/')
}

func inAnyScope(scopes []string, ref image.Reference) bool {
	return slices.ContainsFunc(scopes, func(scope string) bool {
		_, ok := inScope(scope, ref)
		return ok
	})
}

// specificity orders scopes that match the same image.
func specificity(scope string) int {
	if strings.HasPrefix(scope, "*") {
		return len(scope) - 1 // "*.b.c" must lose to "a.b.c".
	}
	return len(scope)
}
