package image

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// armSuffix ends the tags of Ray's arm64 builds.
const armSuffix = "-aarch64"

// ValidTag says whether text can be a tag.
func ValidTag(text string) bool {
	const longest = 128
	invalid := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '.' && r != '-'
	}
	return text != "" && len(text) <= longest && text[0] != '.' && text[0] != '-' && !strings.ContainsFunc(text, invalid)
}

// LikelyTags guesses a few tags that the writer of a missing one may have meant, for
// repositories with too many tags to list.
func LikelyTags(missing string) []string {
	tag := strings.TrimPrefix(strings.ToLower(missing), "v")
	version, _, _ := strings.Cut(tag, "-")
	variant := tag[len(version):]
	guesses := append(swappedDigits(missing), tag, version)
	if dash := strings.LastIndexByte(tag, '-'); dash > 0 {
		guesses = append(guesses, tag[:dash])
	}
	if parts := strings.Split(version, "."); len(parts) >= 2 {
		if minor, err := strconv.Atoi(parts[1]); err == nil {
			for _, release := range []int{minor, max(minor-1, 0)} {
				guesses = append(guesses, fmt.Sprintf("%s.%d.0%s", parts[0], release, variant))
			}
		}
	}
	slices.Sort(guesses)
	return slices.DeleteFunc(slices.Compact(guesses), func(guess string) bool { return guess == missing || !ValidTag(guess) })
}

// swappedDigits swaps each of a version's first digits with the next. Those tags sort far from this one, on other pages of the list.
func swappedDigits(tag string) (swapped []string) {
	const digitsInAVersion = 4
	version, _, _ := strings.Cut(tag, "-")
	var at []int
	for i, r := range version {
		if '0' <= r && r <= '9' && len(at) < digitsInAVersion {
			at = append(at, i)
		}
	}
	for i := 1; i < len(at); i++ {
		guess := []byte(tag)
		guess[at[i-1]], guess[at[i]] = guess[at[i]], guess[at[i-1]]
		swapped = append(swapped, string(guess))
	}
	return swapped
}

// Sibling returns the tag under which Ray's naming puts the same image for an architecture,
// "amd64" or "arm64", or "" if that is this tag.
func Sibling(tag, architecture string) string {
	base, isArm := strings.CutSuffix(tag, armSuffix)
	switch {
	case architecture == "amd64" && isArm:
		return base
	case architecture == "arm64" && !isArm && ValidTag(tag+armSuffix):
		return tag + armSuffix
	}
	return ""
}
