package manifest

import (
	"fmt"
	"slices"
	"strings"
)

// Note says what was left out. Notes of one topic are printed as one.
type Note struct{ Topic, Place, Text string }

// The topics of notes on Ray objects that were not checked.
const (
	topicChart     = "helm"
	topicOtherFile = "other file"
	topicHidden    = "hidden"
)

// Merge gives the first note of each topic in full, and the places of the others: of all where they hold Ray objects, and otherwise of a few.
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
	for _, topic := range topics {
		text, others := byTopic[topic][0].Text, byTopic[topic][1:]
		named := 3
		if slices.Contains([]string{topicChart, topicOtherFile, topicHidden}, topic) {
			named = len(others)
		}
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
