package lookup

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/image"
)

// pinDeadline leaves half of the second that Gatekeeper has for mutation.
const pinDeadline = 500 * time.Millisecond

// Pin replaces the tag of each internal-registry reference by its digest. A mutator cannot say who
// asks, so only the configured namespaces' streams are pinned. Anything else comes back unchanged.
func (s *Service) Pin(ctx context.Context, images []string) []externaldata.Item {
	ctx, cancel := context.WithTimeout(ctx, min(pinDeadline, s.config.Deadline.Duration))
	defer cancel()
	// One scope reads each stream once, so that two of its tags cannot come from different moments.
	scope := s.newScope(facts.Key{})
	items := make([]externaldata.Item, len(images))
	var group sync.WaitGroup
	for i, written := range images {
		group.Go(func() { items[i] = externaldata.Item{Key: written, Value: scope.pin(ctx, written)} })
	}
	group.Wait()
	return items
}

func (s *scope) pin(ctx context.Context, written string) string {
	ref, err := image.Parse(written)
	if err != nil || ref.Short() || ref.Digest != "" {
		return written
	}
	namespace, name, _ := strings.Cut(ref.Path, "/")
	if !slices.Contains(s.service.config.Mutators.StreamNamespaces, namespace) {
		return written
	}
	if settings := s.openShift(ctx); !settings.IsInternal(ref.Host) || settings.NoInternalRegistry() {
		return written
	}
	read := s.readStream(ctx, namespace, name)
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
