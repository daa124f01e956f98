package judge

import (
	"slices"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// Notes say what the run has not checked, since no finding does.
func (j *Judge) Notes() []string {
	notes := slices.Concat(manifest.Merge(j.Files.Notes), j.skippedKinds(), j.gaps, j.unknownNamespaces())
	answers := j.Answers()
	if len(answers) == 0 {
		return notes
	}
	if j.options.NoRegistry {
		notes = append(notes, "No registry was asked (--no-registry), so images may be missing or private.")
	}
	notes = append(notes, skippedRehearsals(answers)...)
	if j.options.Live != nil || j.options.Complete {
		return notes
	}
	var noOperator, noNodes bool
	for _, item := range answers {
		switch answer := item.Value.(type) {
		case facts.FinalizerRBAC:
			noOperator = noOperator || answer.Discovery == facts.OperatorNotGiven
		case facts.Cluster:
			noNodes = noNodes || len(answer.Platforms) == 0
		}
	}
	unchecked := []string{"any ServiceAccount, Secret or ImageStream that they lack"}
	if noOperator {
		unchecked = append(unchecked, "the operator's finalizer rights")
	}
	if noNodes {
		unchecked = append(unchecked, "the nodes' platforms")
	}
	return append(notes, "The files are only part of a cluster. Not checked: "+strings.Join(unchecked, "; ")+". Use --live or --assume-complete.")
}

func skippedRehearsals(answers []externaldata.Item) (notes []string) {
	for _, item := range answers {
		rehearsal, _ := item.Value.(facts.Rehearsal)
		for _, pod := range rehearsal.Pods {
			if pod.Outcome == facts.DryRunSkipped {
				notes = append(notes, "Some pods were not rehearsed: "+pod.Detail+".")
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(notes)))
}
