package pullsecret

import (
	"cmp"
	"context"
	"slices"

	"github.com/sourcegraph/conc"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
)

// FindProducer returns what will create a missing Secret, or nil. One that works counts
// before a kind that could not be listed, and that before one that fails.
func FindProducer(ctx context.Context, snap *snapshot.Snapshot, namespace, name string) *facts.Producer {
	var (
		sealed    []*cluster.SealedSecret
		sealedErr error
		listing   conc.WaitGroup
	)
	listing.Go(func() { sealed, sealedErr = snapshot.List[cluster.SealedSecret](ctx, snap, namespace) })
	external, externalErr := snapshot.List[cluster.ExternalSecret](ctx, snap, namespace)
	listing.Wait()

	var found []*facts.Producer
	for _, e := range external {
		// With the other policies it only edits a Secret that exists.
		creates := slices.Contains([]string{"", "Owner", "Orphan"}, e.Spec.Target.CreationPolicy)
		if creates && cmp.Or(e.Spec.Target.Name, e.Name) == name {
			found = append(found, &facts.Producer{Kind: "ExternalSecret", Name: e.Name, Failing: e.Status.IsFalse("Ready")})
		}
	}
	for _, s := range sealed {
		if s.Name == name {
			found = append(found, &facts.Producer{Kind: "SealedSecret", Name: s.Name, Failing: s.Status.IsFalse("Synced")})
		}
	}
	if externalErr != nil {
		found = append(found, &facts.Producer{Kind: "ExternalSecret"})
	}
	if sealedErr != nil {
		found = append(found, &facts.Producer{Kind: "SealedSecret"})
	}
	if len(found) == 0 {
		return nil
	}
	return found[max(0, slices.IndexFunc(found, func(p *facts.Producer) bool { return !p.Failing }))]
}
