package lookup

import (
	"cmp"
	"context"
	"fmt"

	"github.com/raygate/raygate/provider/internal/facts"
)

// fromStream judges a reference to the internal registry, which is never dialled. secret
// is the one whose identity the stream's access was checked for.
func (p *puller) fromStream(ctx context.Context, pull *facts.Pull, secret string) {
	pull.Outcome, pull.Detail = streamOutcome(pull.Stream)
	switch pull.Outcome {
	case facts.PullWorks:
		// The API promises that the lists spare the internal registry; the nodes' policy does not.
		if reason := p.forbidden(p.image); reason != "" {
			pull.Outcome, pull.Detail = facts.PullUnknown, reason+", which may or may not bind the internal registry"
			return
		}
		pull.Digest, pull.Secret = pull.Stream.Digest, secret
	case facts.PullNotFound:
		pull.NearTags = pull.Stream.NearTags
	case facts.PullUnauthorized:
		if doubt := p.pod.doubt(); doubt != "" {
			pull.Outcome, pull.Detail = facts.PullUnknown, doubt
			return
		}
		pull.Refused = distinctNames([]string{secret})
		if p.declared(p.image) {
			pull.NodeAccess = facts.NodeDeclared
		}
		ctx, cancel := p.forExtras(ctx)
		defer cancel()
		for _, candidate := range p.spares(ctx) {
			key := p.key
			key.Secrets = []string{candidate.Secret}
			if stream, judged := p.stream(ctx, key); stream != nil && judged == candidate.Secret {
				if outcome, _ := streamOutcome(stream); outcome == facts.PullWorks {
					pull.WouldWork = append(pull.WouldWork, candidate.Spare)
				}
			}
		}
	}
}

func streamOutcome(stream *facts.ImageStream) (outcome facts.Outcome, detail string) {
	if stream.Access == facts.AccessNoRegistry || stream.State == facts.Missing {
		return facts.PullNotFound, ""
	}
	switch stream.TagState {
	case facts.TagMissing, facts.TagImportFailed, facts.TagNotServed:
		return facts.PullNotFound, ""
	}
	name := stream.Namespace + "/" + stream.Name
	switch {
	case stream.Access == facts.AccessForbidden, stream.Access == facts.AccessNoCredential:
		return facts.PullUnauthorized, ""
	case stream.State != facts.Present:
		return facts.PullUnknown, unreadable("ImageStream", name, stream.Detail)
	case stream.TagState == facts.TagPending:
		return facts.PullUnknown, fmt.Sprintf("ImageStream %q is still importing tag %q", name, stream.Tag)
	case stream.TagState == facts.TagUnlisted:
		return facts.PullUnknown, fmt.Sprintf("ImageStream %q does not list that digest, though an index in it may", name)
	case stream.Access != facts.AccessAllowed:
		return facts.PullUnknown, fmt.Sprintf("access to ImageStream %q is unknown: %s", name, cmp.Or(stream.Detail, "it could not be checked"))
	}
	return facts.PullWorks, ""
}
