package image

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// MaxNearTags is how many tags NearTags suggests.
const MaxNearTags = 3

// NearTags returns the tags closest to a missing one, best first, as far as they resemble it.
func NearTags(missing string, tags []string) []string {
	type candidate struct {
		tag              string
		distance, shared int
	}
	var candidates []candidate
	for _, tag := range tags {
		// Signatures and attestations are stored under tags too.
		if tag == missing || strings.HasPrefix(tag, "sha256-") {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(missing), strings.ToLower(tag))
		if isSwap(missing, tag) {
			// Among versions every neighbour is one edit away, and a swap is two, so it would never be offered.
			distance = 0
		}
		candidates = append(candidates, candidate{tag, distance, sharedPrefix(missing, tag)})
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		// Among equals the later tag is commonly the newer version.
		return cmp.Or(a.distance-b.distance, b.shared-a.shared, strings.Compare(b.tag, a.tag))
	})
	var near []string
	for _, c := range slices.Compact(candidates) {
		if len(near) == MaxNearTags {
			break
		}
		if c.distance <= len(missing)/2 || c.shared > len(missing)/2 {
			near = append(near, c.tag)
		}
	}
	return near
}

// isSwap says that a and b are the same but for two characters that have changed places.
func isSwap(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	var at []int
	for i := range len(a) {
		if a[i] != b[i] {
			at = append(at, i)
		}
	}
	return len(at) == 2 && a[at[0]] == b[at[1]] && a[at[1]] == b[at[0]]
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
