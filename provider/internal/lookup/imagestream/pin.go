package imagestream

import (
	"context"
	"slices"
	"strings"

	imagev1 "github.com/openshift/api/image/v1"

	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/openshift"
	"github.com/raygate/raygate/provider/internal/registry/image"
)

// Pin replaces the tag of an internal-registry reference by its digest. A mutator cannot say who
// asks, so only the configured namespaces' streams are pinned. Anything else comes back unchanged.
func Pin(ctx context.Context, snap *snapshot.Snapshot, written string) string {
	ref, err := image.Parse(written)
	if err != nil || ref.Short() || ref.Digest != "" {
		return written
	}
	namespace, name, _ := strings.Cut(ref.Path, "/")
	if !slices.Contains(snap.Config().Mutators.StreamNamespaces, namespace) {
		return written
	}
	if settings := openshift.Cached(ctx, snap); !settings.IsInternal(ref.Host) || settings.NoInternalRegistry() {
		return written
	}
	read := snapshot.Get[imagev1.ImageStream](ctx, snap, namespace, name)
	if read.State != facts.Present {
		return written
	}
	items := statusTag(read.Object, ref.Identifier()).Items
	if len(items) == 0 {
		return written
	}
	// The host stays, whatever the reference policy: another would need other credentials.
	pinned := ref.Repository() + "@" + items[0].Image
	if _, err := image.Parse(pinned); err != nil {
		return written
	}
	return pinned
}
