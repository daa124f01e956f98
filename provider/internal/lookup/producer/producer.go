// Package producer finds the object that asks a controller to create a Secret.
package producer

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
)

// OfPullSecret is OfSecret without the kinds that give only a certificate, which no registry takes for a login.
func OfPullSecret(ctx context.Context, snap *snapshot.Snapshot, namespace, name string) *facts.Producer {
	return find(ctx, snap, namespace, name, kindsForAnyContent())
}

// OfSecret returns what will create a Secret, or nil. One that works counts
// before a kind that could not be listed, and that before one that fails.
func OfSecret(ctx context.Context, snap *snapshot.Snapshot, namespace, name string) *facts.Producer {
	return find(ctx, snap, namespace, name, slices.Concat(kindsForAnyContent(), kindsForCertificates()))
}

func find(ctx context.Context, snap *snapshot.Snapshot, namespace, name string, kinds []kind) *facts.Producer {
	found := slices.Concat(iter.Mapper[kind, []facts.Producer]{MaxGoroutines: len(kinds)}.Map(kinds, func(list *kind) []facts.Producer {
		return (*list)(ctx, snap, namespace, name)
	})...)
	if len(found) == 0 {
		return nil
	}
	return new(slices.MinFunc(found, func(a, b facts.Producer) int { return doubt(a) - doubt(b) }))
}

func doubt(producer facts.Producer) int {
	switch {
	case producer.Failing:
		return 2
	case producer.Name == "":
		return 1
	}
	return 0
}

// kind gives the objects of one kind that ask for a Secret, or one with no name if they could not be listed.
type kind func(ctx context.Context, snap *snapshot.Snapshot, namespace, secret string) []facts.Producer

// listing names a list in the snapshot's cache.
type listing struct{ kind, namespace string }

// newKind takes a function that names the Secret that an object asks for, or "", and says whether its controller fails.
func newKind[T any, P cluster.Pointer[T]](name string, asksFor func(P) (secret string, failing bool)) kind {
	return func(ctx context.Context, snap *snapshot.Snapshot, namespace, wanted string) []facts.Producer {
		bySecret, err := snapshot.Once(ctx, snap, listing{name, namespace}, func(ctx context.Context) (map[string][]facts.Producer, error) {
			bySecret := map[string][]facts.Producer{}
			err := cluster.EachIn(ctx, snap.State(), namespace, func(object P) {
				if secret, failing := asksFor(object); secret != "" {
					bySecret[secret] = append(bySecret[secret], facts.Producer{Kind: name, Name: object.GetName(), Failing: failing})
				}
			})
			return bySecret, cluster.IgnorePartial(err)
		})
		if err != nil {
			return slices.Concat(bySecret[wanted], []facts.Producer{{Kind: name}})
		}
		return bySecret[wanted]
	}
}
