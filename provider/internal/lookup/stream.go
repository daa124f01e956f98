package lookup

import (
	"cmp"
	"context"
	"strings"

	imagev1 "github.com/openshift/api/image/v1"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/image"
)

// imageStream answers for any reference. One that cannot name a stream is missing.
func (s *scope) imageStream(ctx context.Context, key facts.Key) facts.ImageStream {
	ref, stream, ok := s.streamNamed(ctx, key)
	if !ok {
		if settings := s.openShift(ctx); settings.Incomplete && !settings.Detected {
			return facts.ImageStream{State: facts.Unknown, Detail: "raygate could not tell whether this is OpenShift"}
		}
		return facts.ImageStream{State: facts.Missing}
	}
	s.judgeStream(ctx, key, ref, &stream)
	s.resolveStream(ctx, key, &stream)
	return stream
}

// resolveStream tries the pull that a bare name stands for.
func (s *scope) resolveStream(ctx context.Context, key facts.Key, stream *facts.ImageStream) {
	if stream == nil || stream.Internal || stream.PullSpec == "" {
		return
	}
	ctx, cancel := s.forExtras(ctx)
	defer cancel()
	key.Image = stream.PullSpec
	resolved := s.pullAsWritten(ctx, key)
	stream.Resolved, stream.ResolvedWith = resolved.Outcome, resolved.WouldWork
}

// stream returns nil unless the key's image is in the internal registry, or is the bare name
// of a stream that the pod may know to exist. secret is the one whose identity was judged.
func (s *scope) stream(ctx context.Context, key facts.Key) (stream *facts.ImageStream, secret string) {
	ref, named, ok := s.streamNamed(ctx, key)
	if !ok || !named.Internal && s.readStream(ctx, named.Namespace, named.Name).State != facts.Present {
		return nil, ""
	}
	secret = s.judgeStream(ctx, key, ref, &named)
	if !named.Internal && named.State != facts.Present {
		return nil, ""
	}
	return &named, secret
}

// streamNamed says which stream the key's image would name, if any.
func (s *scope) streamNamed(ctx context.Context, key facts.Key) (image.Reference, facts.ImageStream, bool) {
	ref, err := image.Parse(key.Image)
	if err != nil {
		return ref, facts.ImageStream{}, false
	}
	settings := s.openShift(ctx)
	stream := facts.ImageStream{Tag: ref.Identifier()}
	switch {
	case !settings.Detected:
		return ref, stream, false
	case ref.Short():
		var qualified bool
		if stream.Namespace, stream.Name, qualified = strings.Cut(ref.ShortName, "/"); !qualified {
			stream.Namespace, stream.Name = key.Namespace, ref.ShortName
		}
		// OpenShift never takes a name with a digest for a stream tag.
		return ref, stream, ref.Digest == "" && !strings.Contains(stream.Name, "/")
	}
	stream.Namespace, stream.Name, _ = strings.Cut(ref.Path, "/")
	stream.Internal = true
	return ref, stream, settings.IsInternal(ref.Host) || s.isRegistryAddress(ctx, key, ref)
}

// judgeStream fills in the stream's state, its tag and the pod's access, and returns the secret that the access rests on.
func (s *scope) judgeStream(ctx context.Context, key facts.Key, ref image.Reference, stream *facts.ImageStream) string {
	// The registry serves only paths of the form namespace/stream, whoever asks.
	if stream.Name == "" || strings.Contains(stream.Name, "/") {
		stream.State, stream.Access = facts.Missing, facts.AccessAllowed
		return ""
	}
	host := ref.Host
	if !stream.Internal {
		host = cmp.Or(s.openShift(ctx).InternalHost, cluster.DefaultInternalHost)
	}
	var access streamAccess
	var read cluster.Read[imagev1.ImageStream]
	together(
		func() { access = s.streamAccess(ctx, key, host, stream) },
		func() { read = s.readStream(ctx, stream.Namespace, stream.Name) },
	)
	stream.Access, stream.Identity, stream.Detail = access.access, access.identity, access.detail

	// Files are the user's own, so a doubt need not hide them.
	mayKnow := stream.Namespace == key.Namespace || access.access == facts.AccessAllowed ||
		access.access == facts.AccessUnknown && s.service.files != nil
	if !mayKnow {
		stream.State = facts.Unknown
		return access.secret
	}
	stream.State, stream.Detail = read.State, cmp.Or(read.Detail, stream.Detail)
	if read.State == facts.Present {
		describeTag(read.Object, stream)
		if s.isBlueprint(read.Object) {
			stream.TagState, stream.NearTags = facts.TagPending, nil
		}
	}
	return access.secret
}

// isBlueprint says that a stream comes from a manifest, which cannot show what has been imported or pushed.
func (s *scope) isBlueprint(stream *imagev1.ImageStream) bool {
	files := s.service.files
	return files != nil && stream.UID == "" && len(stream.Status.Tags) == 0 && (len(stream.Spec.Tags) > 0 || !files.Complete())
}
