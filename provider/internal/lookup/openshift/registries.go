package openshift

import (
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/registry/image"
)

// MirrorsFor returns the mirrors that nodes use for an image: those of its most specific
// source. rest is the part of the repository below that source. only says that the source itself is
// never asked, which a set for digests says of tags too, and the other way round.
func (s Settings) MirrorsFor(name image.Reference) (sets []Mirror, rest string, only bool) {
	var source string
	for _, set := range s.Mirrors {
		if below, ok := inScope(set.Source, name); ok && len(set.Mirrors) > 0 && specificity(set.Source) > specificity(source) {
			source, rest = set.Source, below
		}
	}
	for _, set := range s.Mirrors {
		if set.Source != source || len(set.Mirrors) == 0 {
			continue
		}
		only = only || set.NeverContactSource
		if set.ByDigest == (name.Digest != "") {
			sets = append(sets, set)
		}
	}
	return sets, rest, only
}

// WhyForbidden says which of the registry lists rules an image out, or is "".
func (s Settings) WhyForbidden(name image.Reference) string {
	switch {
	case s.IsBlocked(name):
		return "it is in blockedRegistries"
	case len(s.Allowed) > 0 && !inAnyScope(s.Allowed, name):
		return "it is not in allowedRegistries"
	}
	return ""
}

// IsBlocked says whether blockedRegistries covers an image.
func (s Settings) IsBlocked(name image.Reference) bool { return inAnyScope(s.Blocked, name) }

// IsInsecure says whether insecureRegistries covers an image.
func (s Settings) IsInsecure(name image.Reference) bool { return inAnyScope(s.Insecure, name) }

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
