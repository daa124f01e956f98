// Package imagestream says what an OpenShift ImageStream holds for a tag, and whether a pod may pull it.
package imagestream

import (
	"cmp"
	"context"
	"strings"

	imagev1 "github.com/openshift/api/image/v1"
	"github.com/sourcegraph/conc"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
	"github.com/raygate/raygate/provider/internal/registry/image"
)

// Describe answers for any reference. One that cannot name a stream is missing.
// It leaves out Resolved, which takes a pull.
func Describe(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) facts.ImageStream {
	ref, stream, ok := parseName(ctx, snap, key)
	if !ok {
		if settings := openshift.Cached(ctx, snap); settings.Incomplete && !settings.Detected {
			return facts.ImageStream{State: facts.Unknown, Detail: "raygate could not tell whether this is OpenShift"}
		}
		return facts.ImageStream{State: facts.Missing}
	}
	fillIn(ctx, snap, key, ref, &stream)
	return stream
}

// Unknown is Describe's answer when nothing was found out.
func Unknown(_ facts.Key, detail string) facts.ImageStream {
	return facts.ImageStream{State: facts.Unknown, Detail: detail}
}

// NeedsRecheck says that OpenShift's settings name no internal registry to pull the stream from.
func NeedsRecheck(stream facts.ImageStream) bool { return stream.Access == facts.AccessNoRegistry }

// Find returns nil unless the key's image is in the internal registry, or is the bare name
// of a stream that the pod may know to exist. secret is the pull secret that the access was checked for.
func Find(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) (stream *facts.ImageStream, secret string) {
	ref, named, ok := parseName(ctx, snap, key)
	if !ok || !named.Internal && snapshot.Get[imagev1.ImageStream](ctx, snap, named.Namespace, named.Name).State != facts.Present {
		return nil, ""
	}
	secret = fillIn(ctx, snap, key, ref, &named)
	if !named.Internal && named.State != facts.Present {
		return nil, ""
	}
	return &named, secret
}

// parseName says which stream the key's image would name, if any.
func parseName(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) (image.Reference, facts.ImageStream, bool) {
	ref, err := image.Parse(key.Image)
	if err != nil {
		return ref, facts.ImageStream{}, false
	}
	settings := openshift.Cached(ctx, snap)
	stream := facts.ImageStream{Tag: ref.Identifier()}
	switch {
	case !settings.Detected:
		return ref, stream, false
	case ref.Short():
		var qualified bool
		stream.Namespace, stream.Name, qualified = strings.Cut(ref.ShortName, "/")
		if !qualified {
			stream.Namespace, stream.Name = key.Namespace, ref.ShortName
		}
		// OpenShift never takes a name with a digest for a stream tag.
		return ref, stream, ref.Digest == "" && !strings.Contains(stream.Name, "/")
	}
	stream.Namespace, stream.Name, _ = strings.Cut(ref.Path, "/")
	stream.Internal = true
	return ref, stream, settings.IsInternal(ref.Host) || isRegistryAddress(ctx, snap, key, ref)
}

// fillIn fills in the stream's state, its tag and the pod's access, and returns the pull secret that the access was checked for.
func fillIn(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, ref image.Reference, stream *facts.ImageStream) string {
	// The registry serves only paths of the form namespace/stream, whoever asks.
	if stream.Name == "" || strings.Contains(stream.Name, "/") {
		stream.State, stream.Access = facts.Missing, facts.AccessAllowed
		return ""
	}
	host := ref.Host
	if !stream.Internal {
		host = cmp.Or(openshift.Cached(ctx, snap).InternalHost, cluster.DefaultInternalHost)
	}
	var read cluster.Read[imagev1.ImageStream]
	var reading conc.WaitGroup
	reading.Go(func() { read = snapshot.Get[imagev1.ImageStream](ctx, snap, stream.Namespace, stream.Name) })
	access := checkAccess(ctx, snap, key, host, stream)
	reading.Wait()
	stream.Access, stream.Identity, stream.Detail = access.access, access.identity, access.detail

	// A stream in another namespace is described only to a pod that may pull it. Files are
	// the user's own, so there it is also described if the access is unknown.
	visible := stream.Namespace == key.Namespace || access.access == facts.AccessAllowed ||
		access.access == facts.AccessUnknown && snap.Files() != nil
	if !visible {
		stream.State = facts.Unknown
		return access.secret
	}
	stream.State, stream.Detail = read.State, cmp.Or(read.Detail, stream.Detail)
	stream.NotInFiles = read.NotInFiles()
	if read.State == facts.Present {
		describeTag(read.Object, stream)
		if isUnappliedManifest(snap.Files(), read.Object) {
			stream.TagState, stream.NearTags = facts.TagPending, nil
		}
	}
	return access.secret
}

// isUnappliedManifest says that a stream comes from a manifest, which cannot show what has been imported or pushed.
func isUnappliedManifest(files *cluster.Files, stream *imagev1.ImageStream) bool {
	return files != nil && stream.UID == "" && len(stream.Status.Tags) == 0 && (len(stream.Spec.Tags) > 0 || !files.Complete())
}
