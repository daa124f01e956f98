package property

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/raygate/raygate/provider/internal/engine"
	gen "github.com/raygate/raygate/test/property"
	"github.com/raygate/raygate/test/stack"
)

func isUnverified(f engine.Finding) bool { return f.Code == "pull-unverified" }

func isReferral(f engine.Finding) bool { return strings.Contains(f.Message, " judges.") }

func mayBeReferred(f engine.Finding) bool {
	return strings.HasPrefix(f.Code, "imagestream-") || f.Code == "secret-undecodable"
}

func TestRayGateGivesTheUnionOfTheFive(t *testing.T) {
	kinds, err := gen.Kinds(t.Context())
	must(t, err)
	combined, split := newEngine(t, stack.Policy{}), newEngine(t, stack.Policy{Layout: stack.Split})
	var compared uint64
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		kind, d := kinds[seed%uint64(len(kinds))], dice{rand.New(rand.NewPCG(seed, 2))}
		object, err := kind.Stored(kind.Generate(seed, 0))
		if err != nil {
			continue
		}
		request := engine.Request{Object: object, DryRun: d.oneIn(4)}
		if edited, err := kind.Stored(kind.Generate(seed, 1)); err == nil && d.oneIn(2) {
			request.OldObject = edited
		}
		ctx := world{seed: seed}.in(t.Context())
		got, err := combined.Review(ctx, request)
		must(t, err)
		union, err := split.Review(ctx, request)
		must(t, err)
		for i := range got {
			got[i].Message = stack.AsTheFiveSayIt(got[i].Code, got[i].Message)
		}
		got = slices.DeleteFunc(got, func(f engine.Finding) bool { return f.Message == "" })
		// RayGate also judges an edit that changes no pull, and then warns of what was wrong before.
		if request.OldObject != nil && len(union) == 0 {
			got = slices.DeleteFunc(got, func(f engine.Finding) bool { return f.Severity != engine.Error })
		}
		// RayImagePull refers a pull to the templates on streams and secrets with a pull-unverified, which
		// shares its message with any other about that image. So that code compares only where there is no such referral.
		if slices.ContainsFunc(got, mayBeReferred) || slices.ContainsFunc(union, isReferral) {
			got, union = slices.DeleteFunc(got, isUnverified), slices.DeleteFunc(union, isUnverified)
		}
		// Nor does it show there which fields it was for.
		for _, findings := range [][]engine.Finding{got, union} {
			for i := range findings {
				if isUnverified(findings[i]) {
					findings[i].Message, _, _ = strings.Cut(strings.TrimSuffix(findings[i].Message, " ["+findings[i].Field+"]"), " The same goes for ")
				}
			}
		}
		if diff := cmp.Diff(union, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(engine.Finding{}, "Constraint")); diff != "" {
			t.Errorf("-seed=%d -seeds=1: (-the five +RayGate)\n%s", seed, diff)
		}
		compared += uint64(len(got))
	}
	if compared < *seeds/2 {
		t.Errorf("only %d findings were compared", compared)
	}
}
