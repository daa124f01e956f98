package manifest

import (
	"fmt"
	"slices"
	"strings"
)

// Note says what was left out. Notes of one topic are printed as one.
type Note struct{ Topic, Place, Text string }

// Merge gives the first note of each topic in full, and the places of the others.
func Merge(notes []Note) (merged []string) {
	var topics []string
	byTopic, seen := map[string][]Note{}, map[[2]string]bool{}
	for _, note := range notes {
		if byTopic[note.Topic] == nil {
			topics = append(topics, note.Topic)
		}
		if id := [2]string{note.Topic, note.Place}; !seen[id] {
			seen[id], byTopic[note.Topic] = true, append(byTopic[note.Topic], note)
		}
	}
	const named = 3
	for _, topic := range topics {
		text, others := byTopic[topic][0].Text, byTopic[topic][1:]
		var places []string
		for note := range slices.Values(others[:min(len(others), named)]) {
			places = append(places, note.Place)
		}
		if len(others) > named {
			places[named-1] += fmt.Sprintf(" and %d more", len(others)-named)
		}
		if len(places) > 0 {
			text += " The same goes for " + strings.Join(places, ", ") + "."
		}
		merged = append(merged, text)
	}
	return merged
}
